import pytest

from analysis.errors import UnansweredError
from analysis.events import Event
from analysis.frames import FrameTable
from analysis.label_formats.names import match_names
from analysis.label_formats.placing import place
from tests.analysis import label_samples as samples
from tests.analysis.label_samples import read

TEN_SECONDS = FrameTable.at_rate(250, 25)


def placed(text, table=TEN_SECONDS, **options):
    return place(read(text, **options), {"gate.mp4": table})


def test_each_video_ends_up_in_one_place():
    text = "video,time_s\ngate,2\nGATE.MP4,1\ngate,2.01\nyard,\nhall,1\nhall,99\nnew,1\nlost,1"
    videos = dict.fromkeys(["gate.mp4", "yard.mp4", "hall.mp4", "unnamed.mp4"], TEN_SECONDS)
    placement = place(read(text), videos | {"new.mp4": None})
    assert placement.events == {"gate.mp4": [Event(25), Event(50)], "yard.mp4": []}
    assert placement.problems == {
        "hall.mp4": ["Line 7: 99 s is outside 'hall.mp4' (10.00 s, frames 0 to 249)."]
    }
    assert (placement.unmatched, placement.untimed) == (["lost"], ["new.mp4"])
    assert placement.matches["GATE.MP4"] == "gate.mp4"


def test_the_frame_after_the_last_is_outside():
    assert placed("video,frame\ngate,249").events == {"gate.mp4": [Event(249)]}
    assert "frame 250 is outside" in placed("video,frame\ngate,250").problems["gate.mp4"][0]


@pytest.mark.parametrize(
    ("column", "near", "far"), [("end_frame", 251, 400), ("end_time_s", 10.4, 16)]
)
def test_an_end_is_cut_only_if_it_is_slightly_past(column, near, far):
    cut, refused = (placed(f"video,frame,{column}\ngate,5,{end}") for end in (near, far))
    assert cut.events == {"gate.mp4": [Event(5, 249)]}
    assert "cut to the last frame" in cut.notices[0]
    assert not refused.events
    assert str(far) in refused.problems["gate.mp4"][0]


def test_a_frame_and_a_time_must_agree_unless_one_is_chosen():
    text = "video,frame,time_s\ngate,60,2"
    assert "frame 60 is not at 2 s" in placed(text).problems["gate.mp4"][0]
    assert placed(text, unit="frames").events == {"gate.mp4": [Event(60)]}
    assert placed(text, unit="seconds").events == {"gate.mp4": [Event(50)]}
    assert placed("video,frame,time_s\ngate,51,2.03").events == {"gate.mp4": [Event(51)]}


def test_frames_counted_at_another_rate_go_through_time():
    assert placed("video,frame\ngate,100", fps=50).events == {"gate.mp4": [Event(50)]}


def test_a_different_frame_count_asks_for_the_rate():
    videos = {"001.mp4": FrameTable.at_rate(20, 2)}
    with pytest.raises(UnansweredError, match=r"100 frames .* '001.mp4' has 20") as caught:
        place(read(samples.MED), videos)
    assert caught.value.needs == "fps"
    placement = place(read(samples.MED, fps=10), videos)
    assert (placement.events["001.mp4"][0], placement.notices) == (Event(2, 5, "obstacle"), [])
    assert "made on 4.00 s" in place(read(samples.MED, fps=25), videos).notices[0]


@pytest.mark.parametrize("fps", [None, 30])
def test_the_same_frame_count_means_the_same_frames(fps):
    placement = place(read(samples.MED, fps=fps), {"001.mp4": FrameTable.at_rate(100, 10)})
    assert placement.events["001.mp4"][0] == Event(10, 29, "obstacle")


def test_label_studios_rate_is_never_assumed():
    with pytest.raises(UnansweredError, match="rate"):
        placed(samples.LABEL_STUDIO)
    assert placed(samples.LABEL_STUDIO, fps=24).events == {"gate.mp4": [Event(50, 75, "Run")]}


def test_a_boris_observation_of_another_length_is_not_placed():
    assert len(placed(samples.BORIS_TABULAR).events["gate.mp4"]) == 3
    shorter = placed(samples.BORIS_TABULAR, FrameTable.at_rate(150, 25))
    assert "made on 10.00 s" in shorter.problems["gate.mp4"][0]


@pytest.mark.parametrize(
    ("name", "videos", "match"),
    [
        ("gate.mp4", ["gate.mp4", "Gate.mp4", "gate.avi"], "gate.mp4"),
        ("C:\\films\\GATE.avi", ["gate.mp4"], "gate.mp4"),
        ("cafe\u0301", ["café.mp4"], "café.mp4"),
        ("b/gate", ["a/gate.mp4", "b/gate.mp4"], "b/gate.mp4"),
        ("A.Film.1999", ["A.Film.1999.mp4", "A.Film.2000.mp4"], "A.Film.1999.mp4"),
        ("north_gate.mp4", ["north gate.mp4"], "north gate.mp4"),
        ("gate.mp4", ["0a1b2c3d-gate.mp4"], "0a1b2c3d-gate.mp4"),
        ("video01", ["001.mp4", "010.mp4"], "001.mp4"),
        ("Test001", ["Train001.zip", "Test001.zip"], "Test001.zip"),
        ("gate", ["gate.mp4", "gate.avi"], None),
        ("video01", ["1.mp4", "001.mp4"], None),
        ("video01", ["test1.mp4"], None),
        ("video1.mp4", ["1.mp4"], None),
        ("20240101-gate.mp4", ["20240102-gate.mp4"], None),
        ("20240101-gate.mp4", ["gate.mp4"], None),
        ("Maße.mp4", ["Masse.mp4"], None),
        ("north\xa0gate.mp4", ["north gate.mp4"], "north gate.mp4"),
    ],
)
def test_name_matching(name, videos, match):
    assert match_names([name], videos)[0].get(name) == match


def test_two_files_do_not_share_one_video():
    matches, doubts = match_names(["a/gate.mp4", "b/gate.mp4"], ["gate.mp4"])
    assert (matches, len(doubts)) == ({}, 1)
    assert match_names(["gate.avi", "gate.mp4"], ["gate.mp4"])[0] == {"gate.mp4": "gate.mp4"}


@pytest.mark.parametrize(
    ("name", "videos", "match"),
    [
        ("train/001.mp4", ["test/001.mp4"], None),
        ("data\\day1\\cam.mp4", ["day1/cam.mp4", "day2/cam.mp4"], "day1/cam.mp4"),
        ("./day1/cam.mp4", ["site/day1/cam.mp4"], "site/day1/cam.mp4"),
        ("C:\\films\\cam.mp4", ["day1/cam.mp4"], "day1/cam.mp4"),
        ("/films/day2/cam.mp4", ["day1/cam.mp4", "day2/cam.mp4"], "day2/cam.mp4"),
        ("été\\cam.mp4", ["été/cam.mp4"], "été/cam.mp4"),
        ("C:\\動画\\cam.mp4", ["cam.mp4"], "cam.mp4"),
    ],
)
def test_a_namesake_in_another_folder_is_another_video(name, videos, match):
    assert match_names([name], videos)[0].get(name) == match


@pytest.mark.parametrize(
    ("name", "code_page"),
    [
        ("表1.mp4", "shift_jis"),
        ("カメラ表1.mp4", "cp932"),
        ("功1.mp4", "big5"),
        ("№1.mp4", "cp1251"),
    ],
)
def test_a_garbled_name_is_not_another_videos(name, code_page):
    labels = read(f"video,frame\n{name},1\n".encode(code_page))
    placement = place(labels, dict.fromkeys([name, "1.mp4", "11.mp4"], TEN_SECONDS))
    assert (placement.events, placement.unmatched) == ({}, labels.videos)


def test_a_folder_that_could_be_half_a_letter_is_pointed_out():
    matches, notices = match_names(["C:\\José\\1.mp4", "\u2022\\2.mp4"], ["1.mp4", "2.mp4"])
    assert list(matches.values()) == ["1.mp4"]
    assert "was taken for '1.mp4'" in notices[0]
    assert "Save the file as CSV UTF-8" in notices[1]
