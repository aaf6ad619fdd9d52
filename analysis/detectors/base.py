"""What every detector offers, so that tuning, pages and commands need to know none of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.errors import InputError
from analysis.meters import Box
from analysis.signals import Signals

# Plain JSON values, keyed by parameter name.
Settings: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    """A numeric setting. `slider` is the range worth offering; `grid` is what tuning tries."""

    name: str
    title: str
    default: float
    allowed: tuple[float, float]
    slider: tuple[float, float]
    step: float
    whole: bool = False
    symbol: str = ""
    grid: tuple[float, ...] = ()
    detail: bool = False

    @property
    def caption(self) -> str:
        return f"{self.title}, {self.symbol}" if self.symbol else self.title

    def parse(self, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError):
            raise InputError(f"{self.caption} must be a number, not {value!r}.") from None
        low, high = self.allowed
        if not low <= number <= high:
            raise InputError(f"{self.caption} must be from {low:g} to {high:g}, not {number:g}.")
        if self.whole and not number.is_integer():
            raise InputError(f"{self.caption} must be a whole number, not {number:g}.")
        return int(number) if number.is_integer() else number


@dataclass(frozen=True, eq=False)
class Detection:
    """A detector's verdict on each sample of one video.

    `level` is the number that is held against `threshold`; it is NaN where the detector cannot
    judge yet. `in_alarm` is where its condition holds, and `alarms` are sample numbers.
    """

    alarms: Ints
    level: Floats
    threshold: float
    in_alarm: Bools
    judged_samples: int
    warnings: tuple[str, ...] = ()

    @property
    def time_in_alarm(self) -> float | None:
        return int(self.in_alarm.sum()) / self.judged_samples if self.judged_samples else None


@dataclass(frozen=True)
class Explanation:
    """Why a sample was judged as it was. `details` holds the detector's own figures, as JSON."""

    sentence: str
    boxes: Sequence[Box] = ()
    details: Mapping[str, Any] = field(default_factory=dict)


class Detector(ABC):
    name: str
    title: str
    level_title: str
    parameters: tuple[Parameter, ...]

    @abstractmethod
    def source(self, counter: str) -> str:
        """The name of the signals that it reads, given the counter that the user chose."""

    @abstractmethod
    def detect(self, signals: Signals, settings: Settings) -> Detection: ...

    @abstractmethod
    def explain(self, signals: Signals, settings: Settings, sample: int) -> Explanation: ...

    def settings(self, given: Settings | None = None) -> dict[str, Any]:
        """The defaults, overridden by `given` and checked."""
        given = given or {}
        if unknown := given.keys() - {parameter.name for parameter in self.parameters}:
            raise InputError(f"The {self.name} detector has no setting {min(unknown)!r}.")
        return {p.name: p.parse(given.get(p.name, p.default)) for p in self.parameters}

    def alarms_for_grid(self, signals: Signals, grid: Sequence[Settings]) -> tuple[Ints, Ints]:
        """Every alarm of every grid point, as (point numbers, sample numbers), in that order.

        Detectors override this where grid points can share work.
        """
        found = [self.detect(signals, settings).alarms for settings in grid]
        points = np.repeat(np.arange(len(grid)), [len(alarms) for alarms in found])
        return points, np.concatenate(found)
