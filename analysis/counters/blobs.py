"""The paper's BD: contours after background removal, blur, threshold, dilation and opening."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import cv2
import numpy as np

from analysis.counters.common import counted, resized
from analysis.meters import Reading, Sample

PIXELS = 320 * 180
WARM_UP_SAMPLES = 9
KERNEL = np.ones((5, 5), np.uint8)


def count_blobs(samples: Iterable[Sample]) -> Iterator[Reading]:
    pictures = (resized(sample.grey, PIXELS) for sample in samples)
    opening = list(islice(pictures, WARM_UP_SAMPLES))
    if not opening:
        return
    background = np.median(opening, axis=0).astype(np.uint8)
    for grey in chain(opening, pictures):
        change = cv2.GaussianBlur(cv2.absdiff(grey, background), (5, 5), 0)
        _, moving = cv2.threshold(change, 25, 255, cv2.THRESH_BINARY)
        moving = cv2.morphologyEx(cv2.dilate(moving, KERNEL), cv2.MORPH_OPEN, KERNEL)
        contours, _ = cv2.findContours(moving, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        background = np.clip(grey, cv2.subtract(background, 1), cv2.add(background, 1))
        yield counted([cv2.boundingRect(contour) for contour in contours], grey.shape)
