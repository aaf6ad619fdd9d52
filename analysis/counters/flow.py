"""The paper's COF: DBSCAN clusters of dense flow vectors that share place, speed and direction."""

from collections.abc import Iterable, Iterator
from threading import Lock

import cv2
import numpy as np
from sklearn.cluster import DBSCAN

from analysis.arrays import Grey
from analysis.counters.common import on_all_cores, resized, with_neighbours
from analysis.counters.selection import Find, counted
from analysis.meters import Reading, Sample

PIXELS = 256 * 144
CELL_PX = 4
LEAST_STEP_PX = 1
# Dense flow invents motion on bare ground beside a walker, where nothing changed.
LEAST_CHANGE = 10
# Two steps that differ by this much are as far apart as two neighbouring cells.
STEP_SCALE_PX = 0.8
NEIGHBOUR_DISTANCE = 1.5
LEAST_NEIGHBOURS = 4
SURE_CELLS = 8

# scikit-learn swaps the process's warning filters while it works, which threads must not overlap.
_CLUSTERING = Lock()


def count_clusters(samples: Iterable[Sample]) -> Iterator[Reading]:
    pictures = (resized(sample.grey, PIXELS) for sample in samples)
    return counted(on_all_cores(_clusters, with_neighbours(pictures)), SURE_CELLS)


def _clusters(pair: tuple[Grey, Grey]) -> list[Find]:
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    finder.setFinestScale(1)
    steps = _by_cell(finder.calc(*pair, None))  # type: ignore[call-overload]
    change = _by_cell(cv2.absdiff(*pair))
    y, x = np.nonzero((np.linalg.norm(steps, axis=2) > LEAST_STEP_PX) & (change > LEAST_CHANGE))
    if len(x) < LEAST_NEIGHBOURS:
        return []
    places = np.column_stack([x, y]).astype(np.int32)
    # As a vector, a step holds speed and direction without the seam of an angle at 360 degrees.
    points = np.hstack([places, steps[y, x] / STEP_SCALE_PX])
    with _CLUSTERING:
        labels = DBSCAN(NEIGHBOUR_DISTANCE, min_samples=LEAST_NEIGHBOURS).fit_predict(points)
    clusters = (places[labels == label] for label in range(labels.max() + 1))
    return [Find.at(cv2.boundingRect(cells), change.shape, len(cells)) for cells in clusters]


def _by_cell(values: cv2.typing.MatLike) -> cv2.typing.MatLike:
    height, width = values.shape[:2]
    return cv2.resize(values, (width // CELL_PX, height // CELL_PX), interpolation=cv2.INTER_AREA)
