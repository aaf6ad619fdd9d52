"""Finds where each moving patch came from.

Between two samples a runner moves several body widths, which optical flow cannot follow.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from analysis.arrays import Bools
from analysis.motion.view import Pair, Plane

# A patch is every second pixel of a square that is about as wide as two people.
PATCH_RADIUS_PX = 6
# A step of this length costs as much as a mean difference in tone of 1 across the patch.
COSTLY_STEP_PX = 290
MOST_PATCHES = 250
# In a frame full of people fewer patches are followed, so that the cost stays bounded.
MOST_COMPARISONS = 1_000_000


class Steps(NamedTuple):
    """Where some of the moving pixels are now, and how far each came; both as (x, y) rows."""

    places: NDArray[np.intp]
    steps_px: NDArray[np.intp]


def find_steps(pair: Pair, arrived: Bools, left: Bools) -> Steps:
    """For patches spread over `arrived`, the likest patch among `left`. Neither may be empty."""
    ends, starts = _places_of(arrived), _places_of(left)
    patches = min(len(ends), MOST_PATCHES, MOST_COMPARISONS // len(starts))
    ends = ends[np.linspace(0, len(ends) - 1, patches).astype(np.intp)]
    # Without the background, a patch does not prefer the ground that it stands on.
    wanted = _describe(pair.now - pair.background, ends)
    offered = _describe(pair.before - pair.background, starts)
    # The nearest neighbour, by one matrix product: |a - b|² is least where a·b - |b|²/2 is most.
    offered[:, -1] = -np.einsum("ij,ij->i", offered, offered) / 2
    wanted[:, -1] = 1
    return Steps(ends, ends - starts[(wanted @ offered.T).argmax(axis=1)])


def _places_of(pixels: Bools) -> NDArray[np.intp]:
    return cv2.findNonZero(pixels.view(np.uint8)).reshape(-1, 2).astype(np.intp)


def _describe(tones: Plane, places: NDArray[np.intp]) -> Plane:
    """A row for each place: its patch, its position (which favours short steps) and a spare 0."""
    side = PATCH_RADIUS_PX + 1
    padded = np.pad(cv2.blur(tones, (3, 3)) / side, PATCH_RADIUS_PX, "edge")
    patches = sliding_window_view(padded, (2 * side - 1, 2 * side - 1))[:, :, ::2, ::2]
    rows = np.zeros((len(places), side * side + 3), np.float32)
    rows[:, :-3] = patches[places[:, 1], places[:, 0]].reshape(len(places), -1)
    rows[:, -3:-1] = places / COSTLY_STEP_PX
    return rows
