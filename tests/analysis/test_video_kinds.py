"""Further files of the awkward kinds, made here with other codecs, containers and faults."""

import random
from fractions import Fraction

import av
import numpy as np
import pytest

from analysis.video.browser_copy import keeps_packets
from analysis.video.probe import probe
from analysis.video.reader import read_grey
from tests.analysis.test_video_awkward import assert_copies_as, assert_reads_as, barcodes
from tests.reference.barcode import draw
from tests.support import public_data

FRAMES = 160
STEADY = np.arange(FRAMES)
X264 = "b-adapt=0:keyint=20:scenecut=0"
CODECS = {
    "h264": ("libx264", {"x264-params": X264}),
    "no-b": ("libx264", {"x264-params": X264 + ":bframes=0"}),
    "open-gop": ("libx264", {"x264-params": X264 + ":open-gop=1"}),
    "refresh": ("libx264", {"x264-params": X264 + ":intra-refresh=1"}),
    "hevc": ("libx265", {"preset": "ultrafast", "x265-params": "keyint=20:log-level=none"}),
    "mpeg2": ("mpeg2video", {"bf": "2", "qmax": "4"}),
    "mpeg4": ("mpeg4", {"bf": "2", "qmax": "4"}),
    "vp8": ("libvpx", {"g": "20", "cpu-used": "8"}),
}


def make(path, codec="h264", *, ticks=STEADY, pixels="yuv420p", picture=None, turn=None, **muxing):
    """A barcode video whose frames start at `ticks`, of which there are 25 a second."""
    pictures = [(picture or (lambda number: draw(number, 80, 60)))(n) for n in range(len(ticks))]
    with av.open(str(path), "w", container_options=muxing) as output:
        name, options = CODECS[codec]
        stream = output.add_stream(name, 25, dict(options), pix_fmt=pixels)
        stream.height, stream.width = pictures[0].shape
        if turn:
            stream.set_display_rotation(*turn)
        for tick, grey in zip(ticks, pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(grey), "gray")
            frame.pts, frame.time_base = int(tick), Fraction(1, 25)
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return path


def check(path, *warnings, shown=STEADY, ticks=STEADY):
    info = probe(path)
    assert [notice.code for notice in info.warnings] == list(warnings)
    assert info.table.times_s == pytest.approx(ticks / 25, abs=0.001)
    assert_reads_as(path, info, shown)
    assert_copies_as(path, info, shown, path.with_name("copy.mp4"))
    return info


def packet_places(path):
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux() if packet.size]


@pytest.mark.parametrize(
    "name",
    [
        *("h264.avi", "h264.flv", "h264.h264", "h264.mpg", "no-b.avi", "no-b.h264", "refresh.ts"),
        *("open-gop.mp4", "open-gop.ts", "hevc.ts", "hevc.mkv", "hevc.hevc"),
        *("mpeg2.vob", "mpeg2.ts", "mpeg4.avi", "vp8.webm"),
    ],
)
def test_codecs_and_containers(name, tmp_path):
    check(make(tmp_path / name, name.partition(".")[0]))


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj420p", "yuv420p10le", "yuv422p10le"])
def test_grey_is_full_range(pixels, tmp_path):
    steps = np.repeat(np.array([[0, 60, 200, 255]], np.uint8), 16, axis=1).repeat(32, axis=0)
    path = tmp_path / "steps.mkv"
    with av.open(str(path), "w") as output:
        stream = output.add_stream("libx264", 25, {"qp": "0"}, pix_fmt=pixels, width=64, height=32)
        frame = av.VideoFrame.from_ndarray(np.dstack([steps] * 3), "rgb24")
        output.mux([*stream.encode(frame), *stream.encode(None)])
    (grey,) = read_grey(path, probe(path), np.array([0]), max_side=640)
    assert grey.astype(int) == pytest.approx(steps, abs=2)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_turned_and_mirrored(quarter_turns, mirrored, tmp_path):
    def stored(number):
        upright = draw(number, 80, 60)
        return np.rot90(upright[:, ::-1] if mirrored else upright, -quarter_turns)

    turn = 90 * quarter_turns, mirrored
    path = make(tmp_path / "turned.mp4", ticks=STEADY[:5], picture=stored, turn=turn)
    info = check(path, shown=STEADY[:5], ticks=STEADY[:5])
    assert (info.width, info.height) == (80, 60)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_several_gaps(suffix, tmp_path):
    ticks = STEADY + 100 * (STEADY >= 40) + 750 * (STEADY >= 93)
    info = check(make(tmp_path / f"gaps.{suffix}", ticks=ticks), "recording_gap", ticks=ticks)
    assert "4.0 s after frame 39 (0:01.56), 30.0 s after frame 92" in info.warnings[0].message


def test_clock_reset_after_a_gap(tmp_path):
    ticks = STEADY + 100 * (STEADY >= 40)
    path = make(tmp_path / "joined.ts", ticks=ticks)
    path.write_bytes(path.read_bytes() * 2)
    both = np.append(ticks, ticks + ticks[-1] + 1)
    check(path, "recording_gap", "clock_reset", shown=np.tile(STEADY, 2), ticks=both)


def test_33_bit_clock_wraps_unnoticed(tmp_path):
    check(make(tmp_path / "wrap.ts", ticks=STEADY + 2**33 // 3600 - 80))


@pytest.mark.parametrize("codec", ["h264", "open-gop", "hevc"])
def test_starting_between_key_frames(codec, tmp_path):
    path = make(tmp_path / "late.ts", codec)
    path.write_bytes(path.read_bytes()[packet_places(path)[30][0] :])
    check(path, shown=STEADY[40:], ticks=STEADY[:-40])


@pytest.mark.parametrize("name", ["h264.mp4", "hevc.mp4", "no-b.avi", "mpeg4.avi"])
@pytest.mark.parametrize("junk", [bytes, random.Random(1).randbytes], ids=["zeros", "noise"])
def test_a_damaged_packet_moves_no_later_frame_in_time(name, junk, tmp_path):
    path = make(tmp_path / name, name.partition(".")[0])
    position, size = packet_places(path)[50]
    content = bytearray(path.read_bytes())
    content[position : position + size] = junk(size)
    path.write_bytes(content)

    info = probe(path)
    assert [notice.code for notice in info.warnings] == ["damaged_frames"]
    assert info.frames < FRAMES
    assert not keeps_packets(info)
    later = np.flatnonzero(info.table.times_s > 2.9)
    assert barcodes(path, info, later) == np.rint(info.table.times_s[later] * 25).tolist()


def test_damage_that_probing_missed_shifts_nothing(tmp_path):
    path = make(tmp_path / "clip.mp4", "no-b")
    info = probe(path)
    position, size = packet_places(path)[59]
    with path.open("r+b") as file:
        file.seek(position)
        file.write(bytes(size))
    shown = [*range(59), 58, *range(60, FRAMES)]
    assert barcodes(path, info, STEADY) == shown
    assert_copies_as(path, info, shown, tmp_path / "copy.mp4")


@pytest.mark.parametrize("name", ["no-b.mkv", "no-b.avi", "no-b.flv", "no-b.mp4"])
def test_cut_short(name, tmp_path):
    path = make(tmp_path / name, "no-b", movflags="frag_keyframe+empty_moov")
    content = path.read_bytes()
    # In the MP4, this is inside the index of the next fragment.
    path.write_bytes(content[: packet_places(path)[100][0] - (40 if "mp4" in name else 0)])
    check(path, "truncated", shown=STEADY[:100], ticks=STEADY[:100])


def test_only_plain_h264_is_copied_without_encoding(tmp_path):
    def is_kept(codec, **options):
        return keeps_packets(probe(make(tmp_path / "clip.mp4", codec, **options)))

    assert is_kept("h264")
    assert not is_kept("open-gop")
    assert not is_kept("h264", pixels="yuv420p10le")
    assert not is_kept("h264", turn=(180,))


@pytest.mark.parametrize("name", ["med-full-rate/013.mp4", "normal/campus.avi"])
def test_skipping_changes_no_pixel_of_real_footage(name):
    path = public_data(name)
    info = probe(path)
    every = read_grey(path, info, np.arange(400), max_side=200)
    sampled = read_grey(path, info, np.arange(0, 400, 19), max_side=200)
    assert np.array_equal(list(every)[::19], list(sampled))
