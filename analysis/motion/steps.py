"""Finds where each moving patch came from.

Between two samples a runner moves several body widths, which optical flow cannot follow.
"""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Bools
from analysis.motion.view import Pair, Plane

# A patch is every second pixel of a square that is about as wide as two people.
PATCH_RADIUS_PX = 6
# A step of this length costs as much as a mean difference in tone of 1 across the patch.
COSTLY_STEP_PX = 290
MOST_PATCHES = 250
# In a frame full of people fewer patches are followed, so that the cost stays bounded.
MOST_COMPARISONS = 500_000


class Steps(NamedTuple):
    """Where some of the moving pixels are now, and how far each came; both as (x, y) rows."""

    places: NDArray[np.intp]
    steps_px: NDArray[np.intp]


def find_steps(pair: Pair, arrived: Bools, left: Bools) -> Steps | None:
    """For patches spread over `arrived`, the likest patch among `left`. None if either is bare."""
    # Neighbouring patches are much alike, so the search skips one colour of a chessboard.
    searched = left.copy()
    searched[::2, 1::2] = searched[1::2, ::2] = False
    if not (arrived.any() and searched.any()):
        return None
    ends, starts = _places_of(arrived), _places_of(searched)
    patches = min(len(ends), MOST_PATCHES, MOST_COMPARISONS // len(starts))
    ends = ends[np.arange(patches) * len(ends) // patches]
    # Without the background, a patch does not prefer the ground that it stands on.
    wanted = _describe(pair.now - pair.background, ends)
    offered = _describe(pair.before - pair.background, starts)
    # The nearest neighbour, by one matrix product: |a - b|² is least where a·b - |b|²/2 is most.
    offered[-1] = -np.einsum("ij,ij->j", offered, offered) / 2
    wanted[-1] = 1
    likeness = np.ascontiguousarray(wanted.T) @ offered
    return Steps(ends, ends - starts[likeness.argmax(axis=1)])


def _places_of(pixels: Bools) -> NDArray[np.intp]:
    return cv2.findNonZero(pixels.view(np.uint8)).reshape(-1, 2).astype(np.intp)


def _describe(tones: Plane, places: NDArray[np.intp]) -> Plane:
    """A column for each place: its patch, its position (which favours short steps) and a 0."""
    lattice = np.arange(0, 2 * PATCH_RADIUS_PX + 1, 2)
    smooth = cv2.blur(tones, (3, 3)) / len(lattice)
    rim = PATCH_RADIUS_PX
    padded = cv2.copyMakeBorder(smooth, rim, rim, rim, rim, cv2.BORDER_REPLICATE)
    width = padded.shape[1]
    offsets = (lattice[:, None] * width + lattice).reshape(-1, 1)
    columns = np.empty((len(offsets) + 3, len(places)), np.float32)
    # Every index is in range; "clip" only spares `take` a buffered copy.
    padded.take(offsets + (places[:, 1] * width + places[:, 0]), out=columns[:-3], mode="clip")
    columns[-3:-1] = places.T / COSTLY_STEP_PX
    columns[-1] = 0
    return columns
