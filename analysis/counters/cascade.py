"""The paper's CD: boxes from OpenCV's multi-scale cascade detector."""

import threading
from collections.abc import Iterable, Iterator
from importlib.resources import files

import cv2

from analysis.counters.common import on_all_cores, resized
from analysis.counters.selection import Find, counted
from analysis.meters import Reading, Sample

PIXELS = 400 * 225
MODEL = files("cv2.data") / "haarcascade_fullbody.xml"
SURE_VOTES = 3


def count_bodies(samples: Iterable[Sample]) -> Iterator[Reading]:
    # A classifier keeps the picture that it is working on, so each thread needs its own.
    own = threading.local()

    def bodies(sample: Sample) -> list[Find]:
        if not hasattr(own, "classifier"):
            own.classifier = cv2.CascadeClassifier(str(MODEL))
        grey = resized(sample.grey, PIXELS)
        boxes, votes = own.classifier.detectMultiScale2(grey, 1.1, 1)
        return [Find.at(box, grey.shape, vote) for box, vote in zip(boxes, votes, strict=True)]

    return counted(on_all_cores(bodies, samples), SURE_VOTES)
