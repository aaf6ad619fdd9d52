"""Decodes a video once and hands its samples to every meter that was asked for."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, tee
from operator import itemgetter
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Bools, Grey, Ints
from analysis.black_bars import Window, with_windows
from analysis.frames import FrameTable
from analysis.masks import Mask
from analysis.meters import Reading, Sample
from analysis.sampling import Sampling
from analysis.signals import Signals
from analysis.sources import meter_named
from analysis.video.info import Progress, VideoInfo
from analysis.video.reader import read_grey

LEAST_SIDE_PX = 400
MASK_LEVEL = 128


def measure(
    path: Path,
    info: VideoInfo,
    names: Sequence[str],
    sampling: Sampling,
    *,
    mask: Mask | None = None,
    progress: Progress | None = None,
) -> dict[str, Signals]:
    """`progress` gets the share done after each sample, and may raise to cancel."""
    meters = {name: meter_named(name) for name in names}
    table = info.timed()
    frames = sampling.frames(table)
    logs = {name: _Log(len(frames)) for name in meters}
    # Whole samples are spread over the cores, which pays better than splitting small pictures.
    cv2.setNumThreads(1)
    with closing(read_grey(path, info, frames, max_side=_decoded_side_px(info))) as pictures:
        done = 0
        for (_, window), run in groupby(_samples(table, frames, pictures, mask), itemgetter(0)):
            feeds = tee((sample for _, sample in run), len(meters))
            readers = [meter.read(feed) for meter, feed in zip(meters.values(), feeds, strict=True)]
            # Meters advance in step, so only the few samples that one reads ahead are held.
            for readings in zip(*readers, strict=True):
                for log, reading in zip(logs.values(), readings, strict=True):
                    log.add(done, reading, window)
                done += 1
                if progress:
                    progress(done / len(frames))
    return {name: log.signals(table, frames) for name, log in logs.items()}


def _decoded_side_px(info: VideoInfo) -> int:
    """One size for all meters, so that a reading never depends on which others run beside it."""
    side_px = max(info.width, info.height)
    # Halving is many times faster than shrinking by any other ratio.
    while side_px >= 2 * LEAST_SIDE_PX:
        side_px //= 2
    return side_px


def _samples(
    table: FrameTable, frames: Ints, pictures: Iterable[Grey], mask: Mask | None
) -> Iterator[tuple[tuple[int, Window], Sample]]:
    """Each sample, after its stretch and window: a change in either restarts the meters."""
    stretches = np.searchsorted(table.frames_after_gaps, frames, side="right").tolist()
    times_s = table.times_s[frames].tolist()
    masked = None
    for stretch, time_s, (window, grey) in zip(
        stretches, times_s, with_windows(pictures), strict=True
    ):
        if mask:
            masked = _masked_pixels(mask, grey) if masked is None else masked
            grey = np.where(masked, np.uint8(MASK_LEVEL), grey)
        yield (stretch, window), Sample(time_s, np.ascontiguousarray(window.cut(grey)))


def _masked_pixels(mask: Mask, grey: Grey) -> Bools:
    covered = np.zeros_like(grey)
    for corners in mask.polygons:
        # One call for all regions would leave holes where they overlap.
        cv2.fillPoly(covered, [np.multiply(corners, grey.shape[::-1]).astype(np.int32)], (1,))
    # Shrinking the frame smeared what is masked over the next pixel.
    return cv2.dilate(covered, np.ones((3, 3), np.uint8)).astype(bool)


class _Log:
    """One meter's readings so far, packed: a long video has millions of boxes."""

    def __init__(self, samples: int) -> None:
        self._samples = samples
        self._channels: dict[str, NDArray[Any]] = {}
        self._boxes = array("f")

    def add(self, position: int, reading: Reading, window: Window) -> None:
        for name, value in reading.channels.items():
            if name not in self._channels:
                first = np.asarray(value)
                self._channels[name] = np.zeros((self._samples, *first.shape), first.dtype)
            self._channels[name][position] = value
        for box in reading.boxes:
            self._boxes.extend((position, *window.in_frame(box)))

    def signals(self, table: FrameTable, frames: Ints) -> Signals:
        boxes = np.array(self._boxes, np.float32).reshape(-1, 5)
        return Signals.on(table, frames, self._channels, boxes)
