"""The paper's CD: boxes from OpenCV's multi-scale cascade detector."""

import threading
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from xml.etree import ElementTree

import cv2
import numpy as np

from analysis.arrays import Grey
from analysis.counters.common import on_all_cores, resized, with_neighbours
from analysis.counters.selection import Find, counted
from analysis.meters import Reading, Sample

PIXELS = 300 * 169
# Of the model's 30. The later ones, trained on people at eye level, reject most seen from above.
STAGES = 14
SCALE_STEP = 1.15
# From twice the model's 28 px on, OpenCV tries four times as many places.
TALLEST_PX = 55
# A box has one vote for each hit that was merged into it.
SURE_VOTES = 2
# So few stages also pass posts and window frames, so a box in which nothing moves needs more.
STILL_VOTES = 8
LEAST_CHANGE = 20
MOVING_SHARE = 0.1


def count_bodies(samples: Iterable[Sample]) -> Iterator[Reading]:
    # A classifier keeps the picture that it is working on, so each thread needs its own.
    own = threading.local()

    def bodies(pair: tuple[Grey, Grey]) -> list[Find]:
        if not hasattr(own, "classifier"):
            own.classifier = _classifier()
        return _bodies(own.classifier, *pair)

    pictures = (resized(sample.grey, PIXELS) for sample in samples)
    return counted(on_all_cores(bodies, with_neighbours(pictures)), SURE_VOTES)


def _bodies(classifier: cv2.CascadeClassifier, grey: Grey, neighbour: Grey) -> list[Find]:
    hits = classifier.detectMultiScale(grey, SCALE_STEP, 0, maxSize=(TALLEST_PX, TALLEST_PX))
    # OpenCV's grouping drops a hit that stands alone, unless it is listed twice.
    boxes, double_votes = cv2.groupRectangles(2 * list(hits), groupThreshold=1)
    changed = cv2.absdiff(grey, neighbour) > LEAST_CHANGE
    return [
        Find.at((x, y, width, height), grey.shape, votes)
        for (x, y, width, height), votes in zip(boxes, np.divide(double_votes, 2), strict=True)
        if votes >= STILL_VOTES or changed[y : y + height, x : x + width].mean() >= MOVING_SHARE
    ]


def _classifier() -> cv2.CascadeClassifier:
    storage = cv2.FileStorage(_model_xml(), cv2.FILE_STORAGE_MEMORY)
    classifier = cv2.CascadeClassifier()
    classifier.read(storage.getFirstTopLevelNode())
    return classifier


@cache
def _model_xml() -> str:
    model = ElementTree.fromstring((files("cv2.data") / "haarcascade_fullbody.xml").read_bytes())
    for stages in model.iter("stages"):
        del stages[STAGES:]
    return ElementTree.tostring(model, "unicode", xml_declaration=True)
