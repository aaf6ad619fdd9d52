"""A method is a detector, the signals that it reads, and its settings."""

from dataclasses import dataclass, replace

from analysis.detectors import DETECTORS
from analysis.detectors.base import Detection, Detector, Settings
from analysis.errors import InputError
from analysis.signals import Signals
from analysis.sources import COUNTERS

MANUAL = "manual"
COUNTER_TITLES = {name: meter.title for name, meter in COUNTERS.items()} | {MANUAL: "Manual counts"}


@dataclass(frozen=True)
class Method:
    detector: Detector
    counter: str
    settings: Settings

    @classmethod
    def named(cls, detector: str, counter: str) -> "Method":
        for kind, name, known in (
            ("detector", detector, DETECTORS),
            ("counter", counter, COUNTER_TITLES),
        ):
            if name not in known:
                raise InputError(f"There is no {kind} {name!r}. Choose {', '.join(known)}.")
        return cls(DETECTORS[detector], counter, DETECTORS[detector].settings())

    @property
    def source(self) -> str:
        return self.detector.source(self.counter)

    @property
    def uses_counter(self) -> bool:
        return self.source == self.counter

    @property
    def key(self) -> str:
        return f"{self.detector.name}-{self.counter}" if self.uses_counter else self.detector.name

    @property
    def title(self) -> str:
        name = self.detector.name.capitalize()
        return f"{name} on {self.counter}" if self.uses_counter else name

    @property
    def settings_in_words(self) -> str:
        return self.in_words(self.settings)

    def in_words(self, settings: Settings) -> str:
        """Such as "T = 3, L = 15". An option that is no parameter shows only if it is in use."""
        names = {p.name: p.symbol or p.title.lower() for p in self.detector.parameters}
        defaults = self.detector.settings()
        return ", ".join(
            f"{names.get(name, name.replace('_', ' '))} = {value}"
            for name, value in settings.items()
            if name in names or value != defaults[name]
        )

    def with_settings(self, changes: Settings) -> "Method":
        return replace(self, settings=self.detector.settings({**self.settings, **changes}))

    def detect(self, signals: Signals) -> Detection:
        return self.detector.detect(signals, self.settings)
