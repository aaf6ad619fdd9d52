"""Reads chosen frames, decoding no more than they need."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import av
import numpy as np

from analysis.arrays import Grey, Ints
from analysis.cores import in_order
from analysis.errors import InputError
from analysis.video.container import Container
from analysis.video.decoder import Decoder, threads_for
from analysis.video.frame_zip import ZIP_CODEC, FrameZip
from analysis.video.info import VideoInfo
from analysis.video.pictures import to_grey

Picture = TypeVar("Picture")

_LOOK_AHEAD_BYTES = 48 * 1024**2


def read_grey(
    path: Path, info: VideoInfo, frames: Ints, *, max_side: int
) -> Generator[Grey, None, None]:
    """Those frames, upright and in full-range grey, with no side longer than `max_side`."""
    size = info.size_within(max_side)
    convert = partial(to_grey, size=size, orientation=info.orientation)
    return read_pictures(path, info, frames, convert, picture_bytes=size[0] * size[1])


def read_pictures(
    path: Path,
    info: VideoInfo,
    frames: Ints,
    convert: Callable[[av.VideoFrame], Picture],
    *,
    picture_bytes: int,
) -> Generator[Picture, None, None]:
    """One picture for each of `frames`. A neighbour stands in for a frame that will not decode."""
    frames = np.asarray(frames, np.int64)
    if not len(frames):
        return
    if frames.min() < 0 or frames.max() >= info.frames:
        raise InputError(f"The video has only frames 0 to {info.frames - 1}.")
    runs = _runs(info, frames)
    cores = threads_for(info.width, info.height)
    look_ahead = _LOOK_AHEAD_BYTES // picture_bytes
    # A decoder for each core is the faster way, if each has work and room for its results.
    longest_run = max(len(run.frames) for run in runs)
    lanes = min(cores, len(runs)) if longest_run * cores <= look_ahead else 1
    look_ahead = min(look_ahead // lanes, 4 * longest_run + 16)
    if info.codec == ZIP_CODEC:
        with closing(FrameZip(Path(path))) as archive:
            unzip = partial(_unzip_runs, archive, convert)
            yield from in_order(runs, unzip, threads=lanes, look_ahead=look_ahead)
    else:
        # FFmpeg's own threads lose good frames along with a bad one.
        faulty = any(notice.code in ("damaged_frames", "truncated") for notice in info.warnings)
        decode = partial(_decode_runs, Path(path), info, convert, 1 if faulty else cores // lanes)
        yield from in_order(runs, decode, threads=lanes, look_ahead=look_ahead)


class _Run(NamedTuple):
    """Wanted frames, ascending, that are all decoded from one key frame."""

    key: int
    frames: Ints


def _runs(info: VideoInfo, frames: Ints) -> list[_Run]:
    keys = np.searchsorted(info.index.key_frames, frames, side="right") - 1
    starts = np.flatnonzero((np.diff(keys) != 0) | (np.diff(frames) <= 0)) + 1
    return list(map(_Run, keys[np.append(0, starts)].tolist(), np.split(frames, starts)))


def _decode_runs(
    path: Path,
    info: VideoInfo,
    convert: Callable[[av.VideoFrame], Picture],
    threads: int,
    runs: Sequence[_Run],
) -> Generator[Iterable[Picture], None, None]:
    with Container(path) as container:
        decoder = Decoder(container, threads)
        for run in runs:
            yield map(convert, _decode_run(container, decoder, info, run))


def _decode_run(
    container: Container, decoder: Decoder, info: VideoInfo, run: _Run
) -> Iterator[av.VideoFrame]:
    index = info.index
    awaited = deque(index.packet_of_frame[run.frames].tolist())
    unseen = set(awaited)
    wanted = frozenset(awaited)
    # One more, in case the last holds only the first of two fields.
    last = max(awaited) + (not info.playable)
    packets = (
        (number, packet)
        for number, packet in container.between(index, run.key, last)
        if number in wanted or not index.droppable[number]
    )
    previous = None
    for number, frame in decoder.frames(packets):
        while number in unseen:
            packet = awaited.popleft()
            unseen.remove(packet)
            yield frame if packet == number else previous or frame
        previous = frame
    for _ in awaited:
        yield previous or _black()


def _unzip_runs(
    archive: FrameZip, convert: Callable[[av.VideoFrame], Picture], runs: Sequence[_Run]
) -> Generator[Iterable[Picture], None, None]:
    for run in runs:
        nearest = map(archive.picture, range(run.key, max(-1, run.key - 8), -1))
        yield [convert(next(filter(None, nearest), None) or _black())]


def _black() -> av.VideoFrame:
    return av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), "rgb24")
