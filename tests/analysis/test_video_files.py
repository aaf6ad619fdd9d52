from analysis.video_files import videos_in


def test_a_folder_lists_rarer_formats_and_labelled_files_too(tmp_path):
    videos = ["a.MP4", "b.y4m", "c.mjpeg", "d.dv", "e.ivf", "f.m2v", "labelled.bin"]
    for name in *videos, "labels.csv", "._a.mp4":
        (tmp_path / name).touch()
    assert videos_in(tmp_path, {"labelled.bin"}) == videos
