"""Turns a view's pairs of pictures into the signals, on a grid of cells about a person wide."""

import math
from collections import deque

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from analysis.arrays import Bools
from analysis.meters import Box, Reading
from analysis.motion.steps import Steps, find_steps
from analysis.motion.view import Pair, Plane

CELL_PX = 10
# A cell has a full vote once this share of it moves, so that near people do not outvote far ones.
FULL_VOTE_SHARE = 0.15
# Steps are given as the pixels covered in this time, whatever the sampling.
STEP_S = 0.5
LEAST_SHAPES = 3
LEAST_SHAPE_PX = 8
LEAST_CROWD_WIDTH_PX = 40
PLACE_MEMORY_S = 30.0
PLACE_LAG_S = 1.3
CROWDING_MEMORY_S = 1.5
INFLOW_MEMORY_S = 3.0


class Crowd:
    """The moving people of one view."""

    def __init__(self) -> None:
        self._places = _UsualPaces()
        self._crowding = _FadingMean(CROWDING_MEMORY_S)
        self._inflow = _FadingMean(INFLOW_MEMORY_S)
        self._changed_before: Plane | None = None

    def read(self, pair: Pair) -> Reading | None:
        """None unless a crowd moves. The boxes are of the rush, the dash and the gathering.

        Each signal has a small amount added, which keeps it from being a large multiple of nothing.
        """
        arrived = pair.changed & pair.differs(pair.now, pair.background)
        left = pair.changed & pair.differs(pair.before, pair.background)
        changed_cells = _cells(pair.changed)
        changed_before, self._changed_before = self._changed_before, changed_cells
        steps = find_steps(pair, arrived, left) if _is_crowd(arrived) else None
        if steps is None:
            self._changed_before = None
            return None
        # The first step after stillness may be a frozen picture catching up.
        if changed_before is None:
            return None

        per_step = STEP_S / pair.elapsed_s
        votes, pace, heading = _per_cell(steps, arrived, per_step)
        haste = votes * self._places.excess(pace, votes, pair.elapsed_s)
        local_haste = _blurred(haste, 2)
        lasting_change = np.minimum(changed_cells, changed_before)
        crowding = self._crowding.add(_blurred(lasting_change, 2), pair.elapsed_s)
        inflow = self._inflow.add(_convergence(heading * votes[..., None]), pair.elapsed_s)
        signals = {
            "speed": math.exp(haste.sum() / (votes.sum() + 3)),
            "flow": _flow_px(pair, changed_cells) * per_step + 0.2,
            "erratic": 100 * np.minimum(_cells(pair.unexplained()), 0.2).mean() + 0.5,
            "fastest": max(local_haste.max(), 0) + 0.4,
            "crowding": 100 * crowding.max() + 2,
            "inflow": 100 * max(inflow.max(), 0) + 2,
        }
        rush = _box(local_haste >= min(local_haste.max(), local_haste.max() / 3))
        return Reading(signals, [rush, _box(_summit(local_haste)), _box(_summit(crowding))])


class _FadingMean:
    """A mean in which a reading's weight falls by e every `memory_s`."""

    def __init__(self, memory_s: float) -> None:
        self._memory_s = memory_s
        self._total: Plane | float = 0.0
        self._weight = 0.0

    def add(self, values: Plane, elapsed_s: float) -> Plane:
        kept = math.exp(-elapsed_s / self._memory_s)
        self._total = kept * self._total + values
        self._weight = kept * self._weight + 1
        return self._total / self._weight


class _UsualPaces:
    """How fast people usually cross each part of the picture: this is what undoes perspective."""

    def __init__(self) -> None:
        self._mean = _FadingMean(PLACE_MEMORY_S)
        self._waiting: deque[Plane] = deque()

    def excess(self, pace: Plane, votes: Plane, elapsed_s: float) -> Plane:
        """By cell, how far `pace` is above the usual. It joins the usual after a lag."""
        self._waiting.append(np.dstack([pace * votes, votes]))
        while len(self._waiting) > math.ceil(PLACE_LAG_S / elapsed_s) + 1:
            self._waiting.popleft()
        seen = self._mean.add(self._waiting[0], elapsed_s)
        # Distance from the camera changes up the picture far more than across it.
        nearby = cv2.GaussianBlur(seen, (0, 0), sigmaX=6, sigmaY=1.2)
        # Where few have walked, the whole picture's pace stands in.
        paces, weights = cv2.split(nearby + np.array(cv2.mean(seen)[:2], np.float32) / 10)
        return np.asarray(pace - paces / weights)


def _is_crowd(arrived: Bools) -> bool:
    """Several separate shapes move, or they spread too wide to be one upright person."""
    joined = cv2.dilate(arrived.view(np.uint8), np.ones((7, 7), np.uint8))
    _, shapes = cv2.connectedComponents(joined)
    is_large = np.bincount(shapes[arrived]) >= LEAST_SHAPE_PX
    if is_large.sum() >= LEAST_SHAPES:
        return True
    # Specks are left out, or one far from a lone person would make the two a wide crowd.
    large = arrived & np.isin(shapes, np.flatnonzero(is_large))
    _, _, width, height = cv2.boundingRect(large.view(np.uint8))
    return bool(width > max(min(height, 0.6 * arrived.shape[1]), LEAST_CROWD_WIDTH_PX))


def _per_cell(found: Steps, arrived: Bools, per_step: float) -> tuple[Plane, Plane, Plane]:
    """Each cell's vote, its pace (the logarithm of a step) and its heading (at most 1 long)."""
    rows, columns = _grid(arrived)
    x, y = (found.places * (columns, rows) // arrived.shape[::-1]).T
    steps_px = found.steps_px * per_step
    # The logarithm keeps the few wrong matches, which are long, from setting the mean.
    figures = np.column_stack([np.ones(len(x)), np.log1p(np.hypot(*steps_px.T)), steps_px])
    sums = np.zeros((rows, columns, 4), np.float32)
    np.add.at(sums, (y, x), figures)
    patches = sums[..., 0]
    means = np.divide(sums[..., 1:], np.maximum(sums[..., :1], 1), dtype=np.float32)
    heading = means[..., 1:] / np.maximum(np.linalg.norm(means[..., 1:], axis=2, keepdims=True), 4)
    share_per_patch = int(np.count_nonzero(arrived)) / arrived.size * patches.size / len(x)
    return _votes(patches * share_per_patch), means[..., 0], heading


def _flow_px(pair: Pair, changed_cells: Plane) -> float:
    """The mean length of the changed pixels' flow, with each cell counting by its vote."""
    lengths = _cells(np.abs(pair.flow.view(np.complex64)[..., 0]) * pair.changed)
    votes = _votes(changed_cells)
    return float(np.vdot(votes, lengths / (changed_cells + 1e-6)) / votes.sum())


def _convergence(heading: Plane) -> Plane:
    """Minus the divergence, for the cells away from the edge."""
    x, y = cv2.split(_blurred(heading, 2.5))
    outflow = (cv2.Sobel(x, -1, 1, 0, ksize=1) + cv2.Sobel(y, -1, 0, 1, ksize=1)) / 2
    # People who come into view would seem to converge on the frame's edge.
    rows, columns = (side // 7 for side in outflow.shape)
    return np.asarray(-outflow[rows : -rows or None, columns : -columns or None])


def _grid(pixels: NDArray[np.generic]) -> tuple[int, int]:
    return round(pixels.shape[0] / CELL_PX), round(pixels.shape[1] / CELL_PX)


def _cells(pixels: ArrayLike) -> Plane:
    values = np.asarray(pixels, np.float32)
    return np.asarray(cv2.resize(values, _grid(values)[::-1], interpolation=cv2.INTER_AREA))


def _votes(moving_shares: Plane) -> Plane:
    return np.asarray(np.minimum(moving_shares / FULL_VOTE_SHARE, 1))


def _blurred(cells: Plane, radius_cells: float) -> Plane:
    return np.asarray(cv2.GaussianBlur(cells, (0, 0), radius_cells, borderType=cv2.BORDER_CONSTANT))


def _summit(cells: Plane) -> Bools:
    """The cells around the highest one that are nearly as high."""
    _, hills = cv2.connectedComponents(
        (cells >= min(cells.max(), 0.6 * cells.max())).view(np.uint8)
    )
    return np.asarray(hills == hills.flat[cells.argmax()])


def _box(chosen: Bools) -> Box:
    return Box(*np.divide(cv2.boundingRect(chosen.view(np.uint8)), chosen.shape[::-1] * 2).tolist())
