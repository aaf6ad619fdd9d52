"""Which alarms hit which onsets."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.errors import InputError
from analysis.frames import TIME_EPSILON_S
from analysis.limits import MAX_DURATION_S

AlarmKind: TypeAlias = Literal["hit", "repeat", "false"]


@dataclass(frozen=True)
class Protocol:
    """An alarm hits an onset from `before_s` before it to `after_s` after it, both included."""

    name: str
    before_s: float
    after_s: float
    repeats_are_false: bool

    def __str__(self) -> str:
        return f"{self.name} ({self.before_s:g} s before to {self.after_s:g} s after)"

    @property
    def width_s(self) -> float:
        return self.before_s + self.after_s

    def with_window(self, before_s: float | None, after_s: float | None) -> "Protocol":
        """None keeps that end as it is."""
        before_s = self.before_s if before_s is None else before_s
        after_s = self.after_s if after_s is None else after_s
        for side, seconds in ("before", before_s), ("after", after_s):
            if not 0 <= seconds <= MAX_DURATION_S:
                raise InputError(
                    f"The time {side} an onset must be from 0 to {MAX_DURATION_S} s, "
                    f"not {seconds:g}."
                )
        return replace(self, before_s=before_s, after_s=after_s)

    def window(self, onset_s: float) -> tuple[float, float]:
        return onset_s - self.before_s - TIME_EPSILON_S, onset_s + self.after_s + TIME_EPSILON_S


PROTOCOLS = {
    "paper": Protocol("paper", 13.5, 13.5, repeats_are_false=False),
    "strict": Protocol("strict", 2, 5, repeats_are_false=True),
}
DEFAULT_PROTOCOL = "paper"


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


@dataclass(frozen=True)
class Tally:
    tp: int = 0
    fp: int = 0
    fn: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float | None:
        return ratio(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return ratio(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


@dataclass(frozen=True)
class Match:
    """Lists follow the order of the alarms and onsets as they were given.

    `delays_s` has one entry for each onset that was hit. A "repeat" is a further alarm in a
    window that the protocol ignores; where the protocol counts it, it is "false".
    """

    tally: Tally
    alarm_of_onset: list[int | None]
    alarm_kinds: list[AlarmKind]
    delays_s: list[float]


def match(alarms_s: Sequence[float], onsets_s: Sequence[float], protocol: Protocol) -> Match:
    """Onsets, in time order, each take the earliest unused alarm in their window."""
    order = sorted(range(len(alarms_s)), key=alarms_s.__getitem__)
    sorted_s = sorted(alarms_s)
    alarm_of_onset: list[int | None] = [None] * len(onsets_s)
    kinds: list[AlarmKind] = ["false"] * len(alarms_s)
    unused = seen = 0
    for onset in sorted(range(len(onsets_s)), key=onsets_s.__getitem__):
        opens_s, closes_s = protocol.window(onsets_s[onset])
        first, stop = bisect_left(sorted_s, opens_s, unused), bisect_right(sorted_s, closes_s)
        if not protocol.repeats_are_false:
            for alarm in order[max(first, seen) : stop]:
                kinds[alarm] = "repeat"
        if first < stop:
            alarm_of_onset[onset] = order[first]
            kinds[order[first]] = "hit"
            unused = first + 1
        seen = stop
    delays_s = [
        alarms_s[alarm] - onset_s
        for alarm, onset_s in zip(alarm_of_onset, onsets_s, strict=True)
        if alarm is not None
    ]
    tally = Tally(len(delays_s), kinds.count("false"), len(onsets_s) - len(delays_s))
    return Match(tally, alarm_of_onset, kinds, delays_s)


def match_many(
    windows: Iterable[tuple[Ints, Ints]], alarm_totals: Ints, protocol: Protocol
) -> tuple[Ints, Ints]:
    """The (TP, FP) that `match` would give for many sets of alarms at once.

    For each onset in time order, `windows` gives the positions in every set's sorted alarms at
    which its window opens and closes.
    """
    hits = inside = unused = seen = np.zeros_like(alarm_totals)
    for first, stop in windows:
        earliest = np.maximum(first, unused)
        hit = earliest < stop
        hits, unused = hits + hit, earliest + hit
        if not protocol.repeats_are_false:
            inside, seen = inside + stop - np.maximum(first, seen), stop
    return hits, alarm_totals - (hits if protocol.repeats_are_false else inside)


def f1_scores(tp: Ints, fp: Ints, onsets: int | Ints) -> Floats:
    """For ranking many tallies at once: 0/0 counts as 0."""
    return 2 * tp / np.maximum(tp + fp + onsets, 1)
