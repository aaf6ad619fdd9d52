"""Every awkward file gives its expected result, through each thing that reads it."""

import json
import shutil

import av
import numpy as np
import pytest

from analysis.errors import InputError
from analysis.video.browser_copy import write_browser_copy
from analysis.video.playback import TICKS_PER_S, frame_edges
from analysis.video.probe import probe
from analysis.video.reader import read_grey
from analysis.video.thumbnails import write_thumbnails
from tests.reference.barcode import read_index
from tests.support import AWKWARD_VIDEOS

EXPECTED = json.loads((AWKWARD_VIDEOS / "expected.json").read_text(encoding="utf-8"))["files"]
ACCEPTED = [name for name, facts in EXPECTED.items() if facts["outcome"] == "accept"]
CAUSES = {
    "incomplete_file": "incomplete",
    "no_video_stream": "no video stream",
    "empty_file": "empty",
    "not_a_video": "not a video",
}


def barcodes(path, info, frames, max_side=160):
    return [read_index(grey) for grey in read_grey(path, info, frames, max_side=max_side)]


def assert_reads_as(path, info, expected):
    """All frames, sparse samples and single frames out of order."""
    everything = np.arange(len(expected))
    for frames in everything, everything[::17], everything[3::7], everything[::-31]:
        assert barcodes(path, info, frames) == [expected[frame] for frame in frames]


def assert_copies_as(path, info, expected, target):
    write_browser_copy(path, info, target)
    with av.open(str(target)) as copy:
        (stream,) = copy.streams
        assert (stream.codec_context.name, stream.format.name) == ("h264", "yuv420p")
        assert stream.width / stream.height == pytest.approx(info.width / info.height, rel=0.01)
        shown = [(frame.time, frame.to_ndarray(format="gray")) for frame in copy.decode(stream)]
    assert [read_index(grey) for _, grey in shown[: len(expected)]] == list(expected)
    times_s = frame_edges(info.timed())[:-1] / TICKS_PER_S
    assert [time_s for time_s, _ in shown] == pytest.approx(times_s, abs=1e-6)
    assert (np.diff(times_s) > 0).all()
    assert times_s == pytest.approx(info.table.times_s, abs=0.021)
    content = target.read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


@pytest.mark.parametrize("name", ACCEPTED)
def test_accepted_file(name, tmp_path):
    facts = EXPECTED[name]
    path = shutil.copy(AWKWARD_VIDEOS / name, tmp_path / "original")
    info = probe(path)

    assert facts["frames"] <= info.frames <= facts.get("frames_max", facts["frames"])
    assert (info.width, info.height) == (facts["display_width"], facts["display_height"])
    warnings = [facts["warning"]] if "warning" in facts else []
    assert [notice.code for notice in info.warnings] == warnings
    if facts["times_s"] is None:
        assert info.table is None
        info = info.with_rate(10)
    else:
        times_s = info.table.times_s[: facts["frames"]]
        assert times_s == pytest.approx(facts["times_s"], abs=facts["time_tolerance_s"])
        tolerance_s = facts["duration_tolerance_s"] + 1e-6
        assert info.table.duration_s == pytest.approx(facts["duration_s"], abs=tolerance_s)
    assert_reads_as(path, info, facts["barcodes"])
    assert_copies_as(path, info, facts["barcodes"], tmp_path / "copy.mp4")
    write_thumbnails(path, info, tmp_path)
    with av.open(str(tmp_path / "poster.jpg")) as poster:
        assert read_index(next(poster.decode()).to_ndarray(format="gray")) in facts["barcodes"]


@pytest.mark.parametrize("name", sorted(set(EXPECTED) - set(ACCEPTED)))
def test_refused_file(name):
    with pytest.raises(InputError, match=CAUSES[EXPECTED[name]["cause"]]) as refusal:
        probe(AWKWARD_VIDEOS / name)
    assert str(refusal.value).startswith(name)
