import hashlib
import random
import uuid

import pytest
from playwright.sync_api import expect

CHUNK_BYTES = 16 * 1024**2


@pytest.fixture
def project_page(page):
    page.get_by_label("Name of a new project").fill(f"Uploads {uuid.uuid4().hex[:6]}")
    page.get_by_role("button", name="Create project").click()
    expect(page.get_by_text("Drop videos here")).to_be_visible()
    return page


def test_an_upload_survives_a_dropped_connection_and_a_reload(site, project_page, clips, tmp_path):
    page, padded = project_page, tmp_path / "long.mp4"
    padding = random.Random(0).randbytes(2 * CHUNK_BYTES)
    free_box = (len(padding) + 8).to_bytes(4) + b"free" + padding
    padded.write_bytes(clips["quiet"].read_bytes() + free_box)
    offsets = []

    def drop_the_second_chunk_once_and_the_third_until_reloaded(route):
        if route.request.method != "PATCH":
            return route.continue_()
        offsets.append(int(route.request.headers["upload-offset"]) // CHUNK_BYTES)
        return route.abort() if offsets == [0, 1] or offsets[-1] == 2 else route.continue_()

    page.route("**/uploads/*/", drop_the_second_chunk_once_and_the_third_until_reloaded)
    page.on("dialog", lambda dialog: dialog.accept())
    with page.expect_request(
        lambda sent: sent.headers.get("upload-offset") == str(2 * CHUNK_BYTES)
    ):
        page.locator("#chooser").set_input_files(padded)
    page.reload()
    page.unroute("**/uploads/*/")
    assert offsets[:3] == [0, 1, 1]

    expect(page.locator("#uploads")).to_contain_text("Interrupted")
    with page.expect_request(lambda sent: sent.method == "PATCH") as resumed:
        page.locator("#chooser").set_input_files(padded)
    assert resumed.value.headers["upload-offset"] == str(2 * CHUNK_BYTES)
    expect(page.locator("tr[data-state=ready]")).to_contain_text("long.mp4")
    sha256 = hashlib.sha256(padded.read_bytes()).hexdigest()
    assert (
        site.data_dir / "media/footage" / sha256 / "original"
    ).read_bytes() == padded.read_bytes()


def test_duplicates_and_bad_files_are_named_and_the_rest_is_tagged(project_page, clips, tmp_path):
    page, copy, empty = project_page, tmp_path / "copy.mp4", tmp_path / "empty.mp4"
    copy.write_bytes(clips["quiet"].read_bytes())
    empty.touch()
    page.locator("#chooser").set_input_files([empty, clips["quiet"], copy])
    expect(page.locator("#uploads")).to_contain_text("empty.mp4 is empty")
    expect(page.locator("#uploads")).to_contain_text("Already here as quiet.mp4")
    page.get_by_label("Select all on this page").check()
    expect(page.locator("tr[data-state=ready]")).to_have_count(1)
    page.get_by_label("Tags, with commas between").fill("Lateral")
    page.get_by_role("button", name="Add tag").click()
    expect(page.locator(".facts .badge")).to_have_text("lateral")

    page.get_by_label("Select quiet.mp4").check()
    page.get_by_role("button", name="Delete").click()
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("Drop videos here")).to_be_visible()


def test_a_file_chosen_before_the_script_arrives_is_uploaded(project_page, clips):
    page, held = project_page, []
    page.route("**/library/intake*.js", lambda route: held.append(route))
    with page.expect_request("**/library/intake*.js"):
        page.reload(wait_until="commit")
    page.locator("#chooser").set_input_files(clips["quiet"])
    held[0].continue_()
    expect(page.locator("#videos tbody")).to_contain_text("quiet.mp4")


def test_a_table_of_views_tags_the_listed_videos(project_page, clips, tmp_path):
    page, views = project_page, tmp_path / "views.csv"
    views.write_text("video,view\nquiet.mp4,lateral\n")
    page.locator("[data-chooses]").set_input_files([views, clips["quiet"]])
    expect(page.get_by_role("list", name="Uploads")).to_contain_text("Tagged 1 video: 1 lateral.")
    expect(page.locator("#videos tbody")).to_contain_text("lateral")


def test_a_changed_answer_is_previewed_before_it_is_imported(project_page, clips, tmp_path):
    page, labels = project_page, tmp_path / "labels.csv"
    labels.write_text("video,start\nquiet.mp4,5\n")
    page.locator("[data-chooses]").set_input_files([clips["quiet"], labels])
    for unit in "frames", "seconds":
        page.get_by_label("Its positions are in").select_option(unit)
        expect(page.locator("[value=import]:enabled")).to_have_count(0)
        with page.expect_navigation():
            page.get_by_role("button", name="Show what would change").click()
        expect(page.get_by_role("button", name="Import labels")).to_be_enabled()
