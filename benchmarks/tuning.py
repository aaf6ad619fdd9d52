"""Grid search, chance levels and the detector itself, on counts that are already there."""

import sys
import time
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.detectors.trit import Trit
from analysis.evaluation import summarise, totals
from analysis.frames import FrameTable
from analysis.outcomes import Onset
from analysis.sampling import DEFAULT_PERIOD_S
from analysis.scoring import PROTOCOLS
from analysis.signals import COUNT, Signals
from analysis.sources import DEFAULT_COUNTER
from analysis.tuning import Case, evaluate
from analysis.tuning_results import Evaluation
from benchmarks.harness import Figure, median_seconds, run_process

TRIT, PAPER = Trit(), PROTOCOLS["paper"]


def measure() -> Iterator[Figure]:
    what = "250 grid points with leave-one-out, 1,000 ten-minute series"
    # In a process of its own, so that the peak memory is its own.
    usage = run_process([sys.executable, "-m", __spec__.name])
    search_s, summary_s = map(float, usage.output.split())
    yield Figure(what, search_s, "s", at_most=10)
    yield Figure(f"{what}: peak memory", usage.peak_mb, "MB", at_most=1000)
    yield Figure("Scores, chance levels and interval, 1,000 videos", summary_s, "s", at_most=0.1)

    hour = _simulated(videos=1, seconds=3600)[0].signals
    detect_s = median_seconds(lambda: TRIT.detect(hour, {}), repeats=21)
    yield Figure("The trit detector on an hour of counts", 1000 * detect_s, "ms", at_most=5)
    yield from _against_the_textbook()


def _against_the_textbook() -> Iterator[Figure]:
    from benchmarks.med import med_cases
    from tests.reference import textbook

    cases = med_cases([DEFAULT_COUNTER])[DEFAULT_COUNTER]
    series = [(case.signals.counts.tolist(), case.signals.times_s.tolist()) for case in cases]
    started = time.perf_counter()
    expected = textbook.leave_one_out(
        [
            [
                textbook.score(
                    [times_s[alarm] for alarm in textbook.alarms(counts, *point)],
                    [onset.time_s for onset in case.onsets],
                    textbook.PROTOCOLS[PAPER.name],
                )
                for case, (counts, times_s) in zip(cases, series, strict=True)
            ]
            for point in textbook.GRID
        ]
    )
    textbook_s = time.perf_counter() - started
    found = totals(_search(cases).outcomes, PAPER)
    if (found.tp, found.fp, found.fn) != expected:
        raise AssertionError(f"The textbook gives {expected}, but tuning gives {found}.")
    ours_s = median_seconds(lambda: _search(cases), repeats=5)
    what = "250 grid points with leave-one-out, MED's 31 series"
    yield Figure(what, ours_s, "s", at_most=0.1)
    yield Figure(f"{what}, against the textbook", textbook_s / ours_s, "x", at_least=100)


def _search(cases: Sequence[Case]) -> Evaluation:
    return evaluate(cases, TRIT, {}, PAPER, tune="leave-one-out")


def _simulated(videos: int, seconds: float) -> list[Case]:
    """Noisy counts, with up to four onsets at each of which the mean count jumps."""
    random = np.random.default_rng(0)
    table = FrameTable.at_rate(round(seconds / DEFAULT_PERIOD_S), 1 / DEFAULT_PERIOD_S)
    cases = []
    for video in range(videos):
        onsets_s = np.sort(random.uniform(0, seconds, random.integers(5)))
        means = random.uniform(2, 14, len(onsets_s) + 1)[onsets_s.searchsorted(table.times_s)]
        signals = Signals.on(table, np.arange(len(table)), {COUNT: random.poisson(means)})
        cases.append(Case(str(video), signals, list(map(Onset, onsets_s.tolist()))))
    return cases


def _print_large_timings() -> None:
    cases = _simulated(videos=1000, seconds=600)
    outcomes = _search(cases).outcomes
    print(
        median_seconds(lambda: _search(cases)), median_seconds(lambda: summarise(outcomes, PAPER))
    )


if __name__ == "__main__":
    _print_large_timings()
