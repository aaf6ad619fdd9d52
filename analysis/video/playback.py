"""When each frame starts in the browser's copy of a video."""

import numpy as np

from analysis.arrays import Ints
from analysis.frames import FrameTable

TICKS_PER_S = 90_000
# MP4 holds a frame's length in 31 bits, which is under 7 hours of ticks.
LONGEST_FRAME_S = 3600
SHORTEST_FRAME_S = 0.001


def frame_edges(table: FrameTable) -> Ints:
    """The tick at which each frame starts, and that at which the last ends.

    Frames that share a time are moved apart, so that the browser can seek to each.
    """
    edges_s = np.append(table.times_s, table.duration_s)
    cut_s = np.cumsum(np.maximum(0, np.diff(edges_s, prepend=0) - LONGEST_FRAME_S))
    ticks = np.rint((edges_s - cut_s) * TICKS_PER_S).astype(np.int64)
    shortest = round(max(SHORTEST_FRAME_S, min(table.step_s / 4, 0.01)) * TICKS_PER_S)
    earliest = np.arange(len(ticks)) * shortest
    edges: Ints = np.maximum.accumulate(ticks - earliest) + earliest
    return edges
