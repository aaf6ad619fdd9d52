"""Measures how much of the picture moves, how fast, and how much of that flow cannot follow."""

import math
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from analysis.meters import Box, Reading, Sample

WORKING_PIXELS = 48_000
CHANGE_OF_CONTRAST = 0.35


def read_motion(samples: Iterable[Sample]) -> Iterator[Reading]:
    flow_finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow_finder.setFinestScale(1)
    before = None
    for time_s, grey in samples:
        scale = math.sqrt(WORKING_PIXELS / grey.size)
        width, height = (max(32, round(side * scale)) for side in grey.shape[::-1])
        now = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
        moving = speed = unexplained = math.nan
        boxes = []
        if before is not None and time_s > before[0]:
            least_change = max(6.0, CHANGE_OF_CONTRAST * float(now.std()))
            changed = cv2.absdiff(now, before[1]) > least_change
            flow = flow_finder.calc(now, before[1], None)
            places = np.indices((height, width), np.float32)[::-1].transpose(1, 2, 0)
            warped = cv2.remap(
                before[1], places + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
            moving = float(changed.mean())
            unexplained = float((cv2.absdiff(now, warped) > least_change).mean())
            speed = 0.0
            if moving:
                steps = np.hypot(*flow[changed].T)
                speed = float(steps.mean()) / math.sqrt(now.size) / (time_s - before[0])
                x, y, w, h = cv2.boundingRect(changed.view(np.uint8))
                boxes = [Box(x / width, y / height, w / width, h / height)]
        channels = {"moving": moving, "speed": speed, "unexplained": unexplained}
        yield Reading({name: np.float32(value) for name, value in channels.items()}, boxes)
        before = time_s, now
