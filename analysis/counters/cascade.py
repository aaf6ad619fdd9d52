"""The paper's CD: boxes from OpenCV's multi-scale cascade detector."""

import threading
from collections.abc import Iterable, Iterator
from importlib.resources import files

import cv2

from analysis.counters.common import counted, on_all_cores, resized
from analysis.meters import Reading, Sample

PIXELS = 480 * 270
MODEL = files("cv2.data") / "haarcascade_fullbody.xml"


def count_bodies(samples: Iterable[Sample]) -> Iterator[Reading]:
    # A classifier keeps the picture that it is working on, so each thread needs its own.
    own = threading.local()

    def detect(sample: Sample) -> Reading:
        if not hasattr(own, "classifier"):
            own.classifier = cv2.CascadeClassifier(str(MODEL))
        grey = resized(sample.grey, PIXELS)
        return counted(own.classifier.detectMultiScale(grey, 1.1, 1), grey.shape)

    return on_all_cores(detect, samples)
