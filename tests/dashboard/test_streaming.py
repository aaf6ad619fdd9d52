from dashboard.videos.streaming import MAX_RANGE_BYTES


def get(client, video, name="copy.mp4", **headers):
    response = client.get(f"/videos/{video.pk}/files/{name}", headers=headers)
    return response, response.getvalue()


def test_a_player_can_ask_for_any_range(owner, video):
    copy = (video.folder / "copy.mp4").read_bytes()
    response, body = get(owner, video, Range="bytes=100-199", **{"Accept-Encoding": "gzip"})
    assert (response.status_code, body) == (206, copy[100:200])
    assert response["Content-Range"] == f"bytes 100-199/{len(copy)}"
    assert get(owner, video)[1] == copy
    assert get(owner, video, Range=f"bytes={len(copy)}-")[0].status_code == 416


def test_an_open_range_is_capped(owner, video):
    (video.folder / "copy.mp4").write_bytes(bytes(2 * MAX_RANGE_BYTES))
    assert len(get(owner, video, Range="bytes=5-")[1]) == MAX_RANGE_BYTES


def test_an_unchanged_picture_is_not_sent_again(owner, video):
    first, _ = get(owner, video, "poster.jpg")
    again, body = get(owner, video, "poster.jpg", **{"If-None-Match": first["ETag"]})
    assert (again.status_code, body) == (304, b"")


def test_only_the_files_meant_for_browsers_are_served(owner, video):
    assert get(owner, video, "info.npz")[0].status_code == 404
