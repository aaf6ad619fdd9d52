"""How closely labellers agree: the ceiling for any detector that is scored on their marks."""

import statistics
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from analysis.frames import TIME_EPSILON_S
from analysis.scoring import Protocol, Tally, match

# One video's onset times, by labeller.
Onsets = Mapping[str, Sequence[float]]


@dataclass
class Pair:
    """Each side is scored once as if it were the detector, since the protocols are lopsided."""

    first: str
    second: str
    videos: int = 0
    first_as_detector: Tally = field(default_factory=Tally)
    second_as_detector: Tally = field(default_factory=Tally)
    distances_s: list[float] = field(default_factory=list)
    only_first: int = 0
    only_second: int = 0

    def add(self, first_s: Sequence[float], second_s: Sequence[float], protocol: Protocol) -> None:
        shared = shared_onsets(first_s, second_s, protocol)
        self.videos += 1
        self.first_as_detector += match(first_s, second_s, protocol).tally
        self.second_as_detector += match(second_s, first_s, protocol).tally
        self.distances_s += [abs(one_s - other_s) for one_s, other_s in shared]
        self.only_first += len(first_s) - len(shared)
        self.only_second += len(second_s) - len(shared)

    @property
    def tally(self) -> Tally:
        return self.first_as_detector + self.second_as_detector

    @property
    def median_distance_s(self) -> float | None:
        return statistics.median(self.distances_s) if self.distances_s else None

    @property
    def largest_distance_s(self) -> float | None:
        return max(self.distances_s, default=None)


def compare_labellers(videos: Iterable[Onsets], protocol: Protocol) -> list[Pair]:
    """Each pair of labellers, pooled over the videos that both have labelled."""
    pairs: dict[tuple[str, str], Pair] = {}
    for onsets in videos:
        for first, second in combinations(sorted(onsets), 2):
            pair = pairs.setdefault((first, second), Pair(first, second))
            pair.add(onsets[first], onsets[second], protocol)
    return [pairs[names] for names in sorted(pairs)]


def pooled_f1(pairs: Iterable[Pair]) -> float | None:
    return sum((pair.tally for pair in pairs), Tally()).f1


def shared_onsets(
    first_s: Sequence[float], second_s: Sequence[float], protocol: Protocol
) -> list[tuple[float, float]]:
    """Couples onsets where either lies in the other's window, the closest first.

    Scoring takes the earliest alarm in a window instead, which would overstate the distances.
    """
    reach_s = max(protocol.before_s, protocol.after_s) + TIME_EPSILON_S
    first_s, others_s = sorted(first_s), sorted(second_s)
    candidates = sorted(
        (abs(time_s - others_s[other]), one, other)
        for one, time_s in enumerate(first_s)
        for other in range(
            bisect_left(others_s, time_s - reach_s), bisect_right(others_s, time_s + reach_s)
        )
    )
    partner_of: dict[int, int] = {}
    taken = set()
    for _, one, other in candidates:
        if one not in partner_of and other not in taken:
            partner_of[one] = other
            taken.add(other)
    return sorted((first_s[one], others_s[other]) for one, other in partner_of.items())
