"""What the counters share: the working size, pairs of pictures, and the cores."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice, pairwise
from typing import TypeVar

import cv2
import numpy as np

from analysis.arrays import Grey
from analysis.cores import thread_count

MIN_SIDE_PX = 32

Item = TypeVar("Item")
Result = TypeVar("Result")


def resized(grey: Grey, pixels: int) -> Grey:
    """The same shape with about that many pixels, so that settings scale with the frame."""
    height, width = grey.shape
    scale = math.sqrt(pixels / grey.size)
    size = max(MIN_SIDE_PX, round(width * scale)), max(MIN_SIDE_PX, round(height * scale))
    return np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))


def with_neighbours(pictures: Iterator[Grey]) -> Iterator[tuple[Grey, Grey]]:
    """Each picture with the one before. The first has none and takes the next one instead."""
    opening = list(islice(pictures, 2))
    if opening:
        yield opening[0], opening[-1]
    for previous, current in pairwise(chain(opening, pictures)):
        yield current, previous


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`. Unlike `Executor.map` it reads only a little ahead, so memory stays bounded."""
    threads = thread_count()
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
