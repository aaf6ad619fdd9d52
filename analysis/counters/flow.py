"""The paper's COF: DBSCAN clusters of dense flow vectors that share place, speed and direction."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import cv2
import numpy as np
from sklearn.cluster import DBSCAN

from analysis.arrays import Grey
from analysis.counters.common import counted, on_all_cores, resized
from analysis.meters import Reading, Sample

PIXELS = 320 * 180


def count_clusters(samples: Iterable[Sample]) -> Iterator[Reading]:
    return on_all_cores(_clusters, _pairs(resized(sample.grey, PIXELS) for sample in samples))


def _pairs(pictures: Iterator[Grey]) -> Iterator[tuple[Grey, Grey]]:
    """Each picture with the one before. The first has none and takes the next one instead."""
    opening = list(islice(pictures, 2))
    if opening:
        yield opening[0], opening[-1]
    for previous, current in pairwise(chain(opening, pictures)):
        yield current, previous


def _clusters(pair: tuple[Grey, Grey]) -> Reading:
    flow = cv2.DISOpticalFlow.create(0).calc(*pair, None)[::4, ::4]
    change = cv2.blur(cv2.absdiff(*pair), (5, 5))[::4, ::4]
    y, x = np.nonzero((np.hypot(flow[..., 0], flow[..., 1]) > 0.5) & (change > 15))
    if not len(x):
        return counted([], change.shape)
    places = np.column_stack([x, y]).astype(np.int32)
    labels = DBSCAN(eps=2.5, min_samples=5).fit_predict(np.hstack([places, flow[y, x] / 6]))
    boxes = [cv2.boundingRect(places[labels == label]) for label in range(labels.max() + 1)]
    return counted(boxes, change.shape)
