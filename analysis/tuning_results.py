"""What an evaluation found, in a form that can be stored as JSON and read back."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from analysis.grid import GridScores
from analysis.outcomes import Outcome
from analysis.scoring import Protocol


class Spread(NamedTuple):
    mean: float
    deviation: float


@dataclass(frozen=True)
class Group:
    """Videos that were tuned together; `tag` is empty when that is all of them.

    `best` is tuned on the whole group. `folds` has each axis's values over leave-one-out's folds.
    """

    tag: str
    videos: Sequence[str]
    best: Mapping[str, Any]
    folds: Mapping[str, Spread]

    def to_json(self) -> dict[str, Any]:
        return {
            "tag": self.tag,
            "videos": list(self.videos),
            "best": dict(self.best),
            "folds": {name: spread._asdict() for name, spread in self.folds.items()},
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Group":
        folds = {name: Spread(**spread) for name, spread in stored["folds"].items()}
        return cls(stored["tag"], stored["videos"], stored["best"], folds)


@dataclass(frozen=True)
class Evaluation:
    """`outcomes` are the headline, in the order of the cases, each with the settings it used.

    Leave-one-out also gives `optimistic_outcomes`, tuned on all videos by the same search.
    `settings` are those that were not tuned.
    """

    detector: str
    settings: Mapping[str, Any]
    protocol: Protocol
    tune: str
    outcomes: Sequence[Outcome]
    optimistic_outcomes: Sequence[Outcome] = ()
    groups: Sequence[Group] = ()
    grid: GridScores | None = None

    @property
    def is_optimistic(self) -> bool:
        """Whether the headline was tuned on the very videos that it is scored on."""
        return self.tune == "all"

    def to_json(self) -> dict[str, Any]:
        return {
            "detector": self.detector,
            "settings": dict(self.settings),
            "protocol": asdict(self.protocol),
            "tune": self.tune,
            "outcomes": [outcome.to_json() for outcome in self.outcomes],
            "optimistic_outcomes": [outcome.to_json() for outcome in self.optimistic_outcomes],
            "groups": [group.to_json() for group in self.groups],
            "grid": self.grid and self.grid.to_json(),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Evaluation":
        return cls(
            detector=stored["detector"],
            settings=stored["settings"],
            protocol=Protocol(**stored["protocol"]),
            tune=stored["tune"],
            outcomes=tuple(map(Outcome.from_json, stored["outcomes"])),
            optimistic_outcomes=tuple(map(Outcome.from_json, stored["optimistic_outcomes"])),
            groups=tuple(map(Group.from_json, stored["groups"])),
            grid=stored["grid"] and GridScores.from_json(stored["grid"]),
        )
