"""Regions of the frame to ignore, such as a burnt-in clock or a road."""

import hashlib
import json
from dataclasses import dataclass
from typing import TypeAlias

from analysis.errors import InputError

MAX_REGIONS = 50
MAX_CORNERS = 200
# A hundredth of a pixel at 8K: rounding keeps float noise out of the key.
_DECIMALS = 6

Point: TypeAlias = tuple[float, float]
Polygon: TypeAlias = tuple[Point, ...]


@dataclass(frozen=True)
class Mask:
    """Corners are (x, y) from the top left, in shares of the displayed frame."""

    polygons: tuple[Polygon, ...]

    @classmethod
    def parse(cls, value: object) -> "Mask":
        """From JSON's `[[[x, y], ...], ...]`, which is also how `polygons` is written out."""
        if not isinstance(value, list | tuple) or not value:
            raise InputError("A mask must be a list of one or more regions.")
        if len(value) > MAX_REGIONS:
            raise InputError(f"A mask can have at most {MAX_REGIONS} regions, not {len(value)}.")
        return cls(tuple(_polygon(region, number) for number, region in enumerate(value, 1)))

    @property
    def key(self) -> str:
        """The same for the same regions, in whatever order they were drawn."""
        regions = sorted([[float(x), float(y)] for x, y in corners] for corners in self.polygons)
        return hashlib.sha256(json.dumps(regions).encode()).hexdigest()[:12]


def _polygon(region: object, number: int) -> Polygon:
    if not isinstance(region, list | tuple) or not 3 <= len(region) <= MAX_CORNERS:
        raise InputError(f"Region {number} of the mask must have 3 to {MAX_CORNERS} corners.")
    corners = tuple(_point(corner, number) for corner in region)
    if _in_line(corners):
        raise InputError(f"Region {number} of the mask covers nothing: its corners are in a line.")
    return corners


def _point(corner: object, number: int) -> Point:
    match corner:
        case [int() | float() as x, int() | float() as y] if 0 <= x <= 1 and 0 <= y <= 1:
            return round(float(x), _DECIMALS), round(float(y), _DECIMALS)
    raise InputError(f"Each corner of region {number} must be [x, y], both from 0 to 1.")


def _in_line(corners: Polygon) -> bool:
    left, top = corners[0]
    offsets = [(x - left, y - top) for x, y in corners]
    far_x, far_y = max(offsets, key=lambda offset: abs(offset[0]) + abs(offset[1]))
    return all(abs(x * far_y - y * far_x) < 1e-9 for x, y in offsets)
