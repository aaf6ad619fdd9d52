"""Paints the simulated plaza and the people on it."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from analysis.synthetic.crowd import Pose, nearness

Colour: TypeAlias = NDArray[np.uint8]
Rgb: TypeAlias = tuple[int, int, int]

SHIRTS = (
    (176, 48, 48), (34, 84, 150), (30, 110, 84), (190, 104, 24), (92, 56, 132),
    (40, 44, 54), (20, 112, 130), (150, 44, 92), (84, 96, 44),
)  # fmt: skip
TROUSERS = ((30, 36, 58), (44, 44, 48), (46, 64, 100), (72, 56, 44))
SKINS = ((214, 160, 124), (176, 122, 86), (120, 80, 56))
HAIR = ((34, 26, 22), (78, 50, 30), (20, 20, 24))
GRASS = (112, 146, 88)
SHADOW = (158, 152, 146)
PERSON_HEIGHT = 0.145
PLAZA_TOP = 0.17
_SUBPIXEL_BITS = 4


class Outfit(NamedTuple):
    shirt: Rgb
    trousers: Rgb
    skin: Rgb
    hair: Rgb


class Painter:
    def __init__(self, width: int, height: int, people: int, random: np.random.Generator) -> None:
        self._outfits = [
            Outfit(*(kind[random.integers(len(kind))] for kind in (SHIRTS, TROUSERS, SKINS, HAIR)))
            for _ in range(people)
        ]
        plaza = cv2.resize(_plaza(random), (width, height), interpolation=cv2.INTER_AREA)
        self._plaza = np.asarray(plaza, np.uint8)

    def paint(self, poses: Sequence[Pose]) -> Colour:
        picture = self._plaza.copy()
        for pose in poses:
            _draw_person(picture, pose, self._outfits[pose.person])
        return picture


def _draw_person(picture: Colour, pose: Pose, outfit: Outfit) -> None:
    height, width = picture.shape[:2]
    # Sized by the frame's area, as the counters' settings are.
    tall_px = PERSON_HEIGHT * float(nearness(pose.y)) * 0.75 * (width * height) ** 0.5
    unit = tall_px * 2**_SUBPIXEL_BITS
    feet_x, feet_y = pose.x * width * 2**_SUBPIXEL_BITS, pose.y * height * 2**_SUBPIXEL_BITS

    def stroke(x0: float, y0: float, x1: float, y1: float, girth: float, colour: Rgb) -> None:
        """Measured in body heights, right and up from the feet."""
        start = int(feet_x + x0 * unit), int(feet_y - y0 * unit)
        end = int(feet_x + x1 * unit), int(feet_y - y1 * unit)
        thickness = max(1, round(girth * tall_px))
        cv2.line(picture, start, end, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    step, lean = 0.13 * pose.leg_swing, 0.025 * pose.pace
    stroke(-0.04, 0, 0.3, 0.04, 0.09, SHADOW)
    stroke(lean, 0.74, step, 0.48, 0.05, outfit.shirt)
    stroke(-0.02, 0.46, -step - 0.02, 0.03, 0.07, outfit.trousers)
    stroke(0.02, 0.46, step + 0.02, 0.03, 0.07, outfit.trousers)
    stroke(lean, 0.7, 0, 0.52, 0.2, outfit.shirt)
    stroke(lean - 0.4 * step, 0.62, -step, 0.48, 0.03, outfit.skin)
    stroke(1.3 * lean, 0.93, 1.3 * lean, 0.92, 0.12, outfit.hair)
    stroke(1.7 * lean, 0.9, 1.7 * lean, 0.88, 0.08, outfit.skin)


def _plaza(random: np.random.Generator, width: int = 1280, height: int = 720) -> Colour:
    top = int(PLAZA_TOP * height)
    y, x = np.mgrid[:height, :width].astype(np.float32)
    near = nearness(y / height)
    across, along = (x - width / 2) / near / 72, np.log(near) * 36
    row = np.floor(along).astype(int)
    across += row % 2 / 2
    slab_tones = random.normal(0, 3.5, (64, 64))
    tone = slab_tones[row % 64, np.floor(across).astype(int) % 64]
    tone -= 16 * ((across % 1 < 0.03) | (along % 1 < 0.07))
    tone += cv2.resize(random.normal(0, 4, (5, 8)), (width, height), None, 0, 0, cv2.INTER_CUBIC)
    tone += random.normal(0, 3, (height, width))
    stone = np.where((row % 6 == 0)[..., None], (200, 186, 170), (208, 202, 190))
    picture: Colour = np.clip(stone + tone[..., None], 0, 255).astype(np.uint8)

    picture[:top] = np.clip(random.normal(0, 8, (top, width, 1)) + GRASS, 0, 255)
    cv2.rectangle(picture, (0, top - 6), (width, top), (228, 224, 214), cv2.FILLED)
    cv2.rectangle(picture, (0, top), (width, top + 4), SHADOW, cv2.FILLED)
    for tree_x in range(70, width, 190):
        cv2.ellipse(picture, (tree_x + 26, top - 24), (52, 10), 0, 0, 360, (84, 116, 70), -1)
        cv2.line(picture, (tree_x, top - 26), (tree_x, 50), (88, 68, 50), 7, cv2.LINE_AA)
        for right, down in np.clip(random.normal(0, (24, 14), (70, 2)), -44, 44).tolist():
            light = random.uniform(-8, 8) - 0.3 * right - 0.6 * down
            leaves = (66 + light, 110 + light, 60 + light / 2)
            cv2.circle(picture, (int(tree_x + right), int(34 + down)), 12, leaves, -1, cv2.LINE_AA)
    return picture
