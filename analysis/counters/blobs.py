"""The paper's BD: contours after background removal, blur, threshold, dilation and opening."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import cv2
import numpy as np

from analysis.counters.common import resized
from analysis.counters.selection import Find, counted
from analysis.meters import Reading, Sample

PIXELS = 256 * 144
# Fewer than the shortest window of the paper's grid, so no alarm rests on later frames.
WARM_UP_SAMPLES = 9
LEARNING_RATE = 0.015
FOREGROUND_SIGMAS = 5
BLUR_PX = (5, 5)
DILATION = np.ones((3, 3), np.uint8)
OPENING = np.ones((5, 5), np.uint8)
SURE_AREA_PX = 50


def count_blobs(samples: Iterable[Sample]) -> Iterator[Reading]:
    return counted(map(_blobs, _foregrounds(samples)), SURE_AREA_PX)


def _foregrounds(samples: Iterable[Sample]) -> Iterator[cv2.typing.MatLike]:
    pictures = (resized(sample.grey, PIXELS) for sample in samples)
    opening = list(islice(pictures, WARM_UP_SAMPLES))
    if not opening:
        return
    background = cv2.createBackgroundSubtractorMOG2(
        varThreshold=FOREGROUND_SIGMAS**2, detectShadows=False
    )
    background.setNMixtures(3)
    # The median shows the ground without its walkers. A model begun on the first picture
    # would count each of them twice: where they are, and where they stood.
    for grey in np.median(opening, axis=0).astype(np.uint8), *opening:
        background.apply(grey, learningRate=LEARNING_RATE)
    for grey in chain(opening, pictures):
        yield background.apply(grey, learningRate=LEARNING_RATE)


def _blobs(foreground: cv2.typing.MatLike) -> list[Find]:
    _, shapes = cv2.threshold(cv2.GaussianBlur(foreground, BLUR_PX, 0), 128, 255, cv2.THRESH_BINARY)
    shapes = cv2.morphologyEx(cv2.dilate(shapes, DILATION), cv2.MORPH_OPEN, OPENING)
    contours, _ = cv2.findContours(shapes, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [
        Find.at(cv2.boundingRect(contour), shapes.shape, cv2.contourArea(contour))
        for contour in contours
    ]
