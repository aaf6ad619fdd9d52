"""One video's alarms beside its truth: all that scoring needs, from any detector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from analysis.detectors.base import Detection, Settings
from analysis.scoring import Match, Protocol, match
from analysis.signals import Signals


class Onset(NamedTuple):
    time_s: float
    label: str = ""


@dataclass(frozen=True)
class Outcome:
    """The detector's condition held on `alarm_samples` of `judged_samples`; 0 of 0 if unknown."""

    video: str
    onsets: Sequence[Onset]
    alarms_s: Sequence[float]
    footage_s: float
    last_frame_s: float
    alarm_samples: int = 0
    judged_samples: int = 0
    tags: Sequence[str] = ()
    gaps_s: Sequence[tuple[float, float]] = ()
    settings: Settings = field(default_factory=dict)
    warnings: Sequence[str] = ()

    @classmethod
    def of(
        cls,
        video: str,
        signals: Signals,
        detection: Detection,
        onsets: Sequence[Onset],
        tags: Sequence[str] = (),
        settings: Settings | None = None,
    ) -> "Outcome":
        times_s = signals.times_s
        return cls(
            video=video,
            onsets=tuple(sorted(onsets)),
            alarms_s=tuple(times_s[detection.alarms].tolist()),
            footage_s=float(signals.footage_s),
            last_frame_s=float(signals.last_frame_s),
            alarm_samples=int(detection.in_alarm.sum()),
            judged_samples=int(detection.judged_samples),
            tags=tuple(tags),
            gaps_s=tuple(
                (float(times_s[sample - 1]), float(times_s[sample]))
                for sample in signals.samples_after_gaps
            ),
            settings=settings or {},
            warnings=detection.warnings,
        )

    @property
    def onsets_s(self) -> list[float]:
        return [onset.time_s for onset in self.onsets]

    def match(self, protocol: Protocol) -> Match:
        return match(self.alarms_s, self.onsets_s, protocol)

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "onsets": [list(onset) for onset in self.onsets],
            "alarms_s": list(self.alarms_s),
            "tags": list(self.tags),
            "gaps_s": [list(gap) for gap in self.gaps_s],
            "settings": dict(self.settings),
            "warnings": list(self.warnings),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Outcome":
        sequences: dict[str, Any] = {
            "onsets": tuple(Onset(*onset) for onset in stored["onsets"]),
            "alarms_s": tuple(stored["alarms_s"]),
            "tags": tuple(stored["tags"]),
            "gaps_s": tuple(map(tuple, stored["gaps_s"])),
            "warnings": tuple(stored["warnings"]),
        }
        return cls(**{**stored, **sequences})
