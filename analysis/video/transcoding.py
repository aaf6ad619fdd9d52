"""The two ways of making the browser's copy."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

import av
import numpy as np

from analysis.arrays import Ints
from analysis.video.container import Container, Packet
from analysis.video.decoder import ROUGH, Decoder
from analysis.video.info import Progress, VideoInfo
from analysis.video.pictures import to_yuv420
from analysis.video.playback import TICKS_PER_S, frame_edges
from analysis.video.reader import read_pictures
from analysis.video.writer import TICK_S, encode, new_mp4

MAX_SIDE = 960
_X264 = {"preset": "ultrafast", "crf": "24", "g": "24", "bf": "0"}
_HEADERS_ONLY = {"skip_frame": "all", "err_detect": "explode"}
_PIXELS_QUICK_TO_DECODE = 5e8


class UnplayableError(Exception):
    """A browser stops for good at a packet that its decoder refuses."""


def reencode(path: Path, info: VideoInfo, target: Path, progress: Progress) -> None:
    table = info.timed()
    edges = frame_edges(table)
    size = info.size_within(MAX_SIDE)
    convert = partial(to_yuv420, size=size, orientation=info.orientation)
    pictures = read_pictures(
        path, info, np.arange(info.frames), convert, picture_bytes=size[0] * size[1] * 3 // 2
    )

    def frames() -> Iterator[av.VideoFrame]:
        for number, frame in enumerate(pictures):
            progress(number / info.frames)
            frame.time_base = TICK_S
            frame.pts, frame.duration = int(edges[number]), int(edges[number + 1] - edges[number])
            yield frame

    with closing(pictures):
        encode(target, frames(), 1 / max(table.step_s, 0.001), _X264)


def remux(path: Path, info: VideoInfo, target: Path, progress: Progress) -> None:
    """Copies the packets as they are, under new timestamps."""
    pts, lengths = _packet_times(info)
    # With one delay for all, a key frame's decoding time tells a seeking browser when it shows.
    dts = np.sort(pts)
    dts -= (dts - pts).max()
    # Room for the index at the front spares a second pass over the file. Its tables take 5 bytes
    # for each packet, 4 for each key frame, 8 for each change of step or delay and 20 per chunk.
    changes = np.count_nonzero(np.diff(dts, 2)) + np.count_nonzero(np.diff(pts - dts))
    chunks = min(len(pts), path.stat().st_size // 2**18)
    keys = len(info.index.key_frames)
    index_bytes = 8192 + 5 * len(pts) + 4 * keys + 8 * changes + 20 * chunks
    key_packets = set(info.index.key_packets.tolist())
    with Container(path) as source, new_mp4(target, {"moov_size": str(index_bytes)}) as output:
        stream = output.add_stream_from_template(source.stream, opaque=True)
        stream.time_base = TICK_S
        packets = source.between(info.index, 0, int(info.index.packet_of_frame.max()))
        for row, (number, packet) in enumerate(_checked(packets, source, info)):
            if row % 64 == 0:
                progress(row / len(pts))
            packet.stream, packet.time_base = stream, TICK_S
            packet.pts, packet.dts = pts.item(row), dts.item(row)
            packet.duration, packet.is_keyframe = lengths.item(row), number in key_packets
            output.mux_one(packet)


def _checked(
    packets: Iterator[tuple[int, Packet]], source: Container, info: VideoInfo
) -> Iterator[tuple[int, Packet]]:
    """A short video is decoded in full, and a long one as far as each picture's header."""
    is_short = info.frames * info.width * info.height <= _PIXELS_QUICK_TO_DECODE
    decoder = Decoder(source, options=ROUGH if is_short else _HEADERS_ONLY)
    first = next(packets)
    # Probing decoded the first packet. To refuse it is to object to a camera's harmless habit.
    is_fair = decoder.accepts(*first)
    yield first
    for number, packet in packets:
        if is_fair and not decoder.accepts(number, packet):
            raise UnplayableError
        yield number, packet


def _packet_times(info: VideoInfo) -> tuple[Ints, Ints]:
    """Each stored packet's start and length in ticks. Those that an edit hides come before 0."""
    edges = frame_edges(info.timed())
    rows = info.index.packet_of_frame - info.index.key_packets[0]
    starts, lengths = np.full((2, rows.max() + 1), -1)
    starts[rows], lengths[rows] = edges[:-1], np.diff(edges)
    hidden = np.flatnonzero(starts < 0)
    lengths[hidden] = min(edges[1], TICKS_PER_S)
    starts[hidden] = np.arange(-len(hidden), 0) * lengths[hidden]
    return starts, lengths
