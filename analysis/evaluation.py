"""Scores pooled over videos, broken down, and compared."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from analysis.chance import SIGNIFICANCE, Chance, chance_levels, f1_interval
from analysis.outcomes import Onset, Outcome
from analysis.scoring import Match, Protocol, Tally, ratio

WINDOW_WIDTHS_S = (1, 2, 4, 7, 10, 15, 20, 27, 40)


@dataclass(frozen=True)
class Totals:
    tp: int
    fp: int
    fn: int
    precision: float | None
    recall: float | None
    f1: float | None
    false_alarms_per_hour: float | None
    time_in_alarm: float | None
    median_delay_s: float | None

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Summary:
    """`verdict` is a plain sentence when the result is not better than chance."""

    totals: Totals
    chance: Chance
    f1_interval: tuple[float, float] | None
    verdict: str | None

    def to_json(self) -> dict[str, Any]:
        return {
            "total": self.totals.to_json(),
            "chance": asdict(self.chance),
            "f1_interval": self.f1_interval and list(self.f1_interval),
            "verdict": self.verdict,
        }


class ClassScore(NamedTuple):
    """A false alarm has no class, so a class has no precision."""

    found: int
    missed: int
    recall: float | None
    median_delay_s: float | None


class WidthScore(NamedTuple):
    width_s: float
    f1: float | None
    shifted_f1: float | None
    midpoint_f1: float | None


class OnsetChanges(NamedTuple):
    """Each entry is (video, onset)."""

    gained: list[tuple[str, Onset]]
    lost: list[tuple[str, Onset]]


def totals(outcomes: Sequence[Outcome], protocol: Protocol) -> Totals:
    return _pool(outcomes, [outcome.match(protocol) for outcome in outcomes])


def summarise(outcomes: Sequence[Outcome], protocol: Protocol) -> Summary:
    matches = [outcome.match(protocol) for outcome in outcomes]
    pooled = _pool(outcomes, matches)
    chance = chance_levels(outcomes, protocol, pooled.f1)
    interval = f1_interval([match.tally for match in matches])
    return Summary(pooled, chance, interval, _verdict(pooled, chance))


def by_tag(outcomes: Sequence[Outcome], protocol: Protocol) -> dict[str, Summary]:
    tagged = defaultdict(list)
    for outcome in outcomes:
        for tag in set(outcome.tags):
            tagged[tag].append(outcome)
    return {tag: summarise(tagged[tag], protocol) for tag in sorted(tagged)}


def by_class(outcomes: Sequence[Outcome], protocol: Protocol) -> dict[str, ClassScore]:
    delays_s: dict[str, list[float | None]] = defaultdict(list)
    for (_, onset), delay_s in _delays(outcomes, protocol):
        delays_s[onset.label].append(delay_s)
    scores = {}
    for label, of_class in sorted(delays_s.items()):
        found = [delay_s for delay_s in of_class if delay_s is not None]
        recall = ratio(len(found), len(of_class))
        scores[label] = ClassScore(len(found), len(of_class) - len(found), recall, _median(found))
    return scores


def f1_by_window_width(outcomes: Sequence[Outcome], protocol: Protocol) -> list[WidthScore]:
    """Each window keeps the protocol's proportion of time before and after the onset."""
    share_before = protocol.before_s / protocol.width_s if protocol.width_s else 0.5
    windows = {
        float(width_s): protocol.with_window(width_s * share_before, width_s * (1 - share_before))
        for width_s in WINDOW_WIDTHS_S
    } | {protocol.width_s: protocol}
    scores = []
    for width_s, scaled in sorted(windows.items()):
        f1 = totals(outcomes, scaled).f1
        chance = chance_levels(outcomes, scaled, f1)
        scores.append(WidthScore(width_s, f1, chance.shifted_f1, chance.midpoint_f1))
    return scores


def onset_changes(
    outcomes_a: Sequence[Outcome],
    outcomes_b: Sequence[Outcome],
    protocol_a: Protocol,
    protocol_b: Protocol | None = None,
) -> OnsetChanges:
    """What B found that A missed, and the reverse, among the onsets that both were scored on."""

    def found(delays: list[tuple[tuple[str, Onset], float | None]]) -> dict[Any, bool]:
        return {(video, onset.time_s): delay_s is not None for (video, onset), delay_s in delays}

    delays_b = _delays(outcomes_b, protocol_b or protocol_a)
    by_a, by_b = found(_delays(outcomes_a, protocol_a)), found(delays_b)
    changes = OnsetChanges([], [])
    for (video, onset), _ in delays_b:
        key = video, onset.time_s
        if key in by_a and by_a.pop(key) != by_b[key]:
            (changes.gained if by_b[key] else changes.lost).append((video, onset))
    return changes


def _pool(outcomes: Sequence[Outcome], matches: Sequence[Match]) -> Totals:
    tally = sum((match.tally for match in matches), Tally())
    return Totals(
        **vars(tally),
        precision=tally.precision,
        recall=tally.recall,
        f1=tally.f1,
        false_alarms_per_hour=ratio(3600 * tally.fp, math.fsum(o.footage_s for o in outcomes)),
        time_in_alarm=ratio(
            sum(outcome.alarm_samples for outcome in outcomes),
            sum(outcome.judged_samples for outcome in outcomes),
        ),
        median_delay_s=_median([delay_s for match in matches for delay_s in match.delays_s]),
    )


def _delays(
    outcomes: Sequence[Outcome], protocol: Protocol
) -> list[tuple[tuple[str, Onset], float | None]]:
    """Every (video, onset) with its delay, or None if it was missed."""
    return [
        ((outcome.video, onset), None if alarm is None else outcome.alarms_s[alarm] - onset.time_s)
        for outcome in outcomes
        for onset, alarm in zip(outcome.onsets, outcome.match(protocol).alarm_of_onset, strict=True)
    ]


def _median(values: Sequence[float]) -> float | None:
    return statistics.median(values) if values else None


def _verdict(pooled: Totals, chance: Chance) -> str | None:
    if chance.better_than_chance:
        return None
    if not pooled.tp + pooled.fn:
        return "There are no onsets to find, so F1 cannot be held against chance."
    if not pooled.tp:
        return "Not better than chance: no onset was found."
    reasons = []
    if (chance.midpoint_f1 or 0) >= (pooled.f1 or 0):
        reasons.append(f"one alarm in the middle of each video scores F1 {chance.midpoint_f1:.2f}")
    if (chance.p_value or 0) >= SIGNIFICANCE:
        reasons.append(
            f"the same alarms, shifted at random, do as well {chance.p_value:.0%} of the time"
        )
    return f"Not better than chance: {', and '.join(reasons)}."
