"""The settings that tuning tries, and how each scored."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from analysis.detectors.base import Detector, Settings
from analysis.errors import InputError
from analysis.limits import MAX_GRID_POINTS
from analysis.scoring import Tally

# The values to try, by parameter name. They may still be text, as typed.
Axes: TypeAlias = Mapping[str, Iterable[Any]]


def default_axes(detector: Detector) -> dict[str, list[float]]:
    return {p.name: list(p.grid) for p in detector.parameters if p.grid}


def checked_axes(detector: Detector, axes: Axes | None) -> dict[str, list[float]]:
    """In the order of the detector's parameters, each ascending and without repeats."""
    axes = default_axes(detector) if axes is None else axes
    if unknown := axes.keys() - {parameter.name for parameter in detector.parameters}:
        raise InputError(f"The {detector.name} detector has no setting {min(unknown)!r} to tune.")
    checked = {}
    for parameter in detector.parameters:
        if parameter.name in axes:
            checked[parameter.name] = sorted(set(map(parameter.parse, axes[parameter.name])))
            if not checked[parameter.name]:
                raise InputError(f"The grid has no values for {parameter.caption}.")
    points = math.prod(map(len, checked.values()))
    if points > MAX_GRID_POINTS:
        raise InputError(f"The grid has {points:,} points; the limit is {MAX_GRID_POINTS:,}.")
    return checked


def build_grid(
    detector: Detector, base_settings: Settings, axes: Axes | None = None
) -> list[Settings]:
    """Every combination of `axes` (by default the detector's own), in the order that breaks ties.

    Settings with no axis keep their base value. A combination of values that cannot go together,
    such as L <= 2W, is dropped; if none is left, the grid is refused.
    """
    checked = checked_axes(detector, axes)
    grid: list[Settings] = []
    refusal = None
    for values in product(*checked.values()):
        point = dict(zip(checked, values, strict=True))
        try:
            grid.append(detector.settings({**base_settings, **point}))
        except InputError as error:
            refusal = error
    if not grid:
        raise InputError(f"No point of the grid is possible. {refusal}")
    return grid


class GridPoint(NamedTuple):
    values: Mapping[str, float]
    tally: Tally


@dataclass(frozen=True)
class GridScores:
    """The pooled tally of every point, in the order that breaks ties."""

    axes: Mapping[str, Sequence[float]]
    points: Sequence[GridPoint]

    def heat_map(self, across: str, down: str) -> list[list[float | None]]:
        """A row for each value of `down`: the best F1 over the other axes, or None if dropped."""
        best: dict[tuple[float, float], float] = {}
        for values, tally in self.points:
            cell = values[across], values[down]
            best[cell] = max(best.get(cell, 0.0), tally.f1 or 0.0)
        return [[best.get((x, y)) for x in self.axes[across]] for y in self.axes[down]]

    def to_json(self) -> dict[str, Any]:
        return {
            "axes": {name: list(values) for name, values in self.axes.items()},
            "points": [{"values": dict(values), **vars(tally)} for values, tally in self.points],
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "GridScores":
        points = [
            GridPoint(point["values"], Tally(point["tp"], point["fp"], point["fn"]))
            for point in stored["points"]
        ]
        return cls(stored["axes"], points)
