import json
from dataclasses import replace

import numpy as np
import pytest

from analysis import evaluation
from analysis.counter_agreement import counter_agreement
from analysis.evaluation import summarise
from analysis.outcomes import Onset, Outcome
from analysis.scoring import PROTOCOLS
from tests.analysis.series import signals_of
from tests.reference import textbook

PAPER, STRICT = PROTOCOLS["paper"], PROTOCOLS["strict"]


def outcome(onsets_s, alarms_s, seconds=100.0, video="gate", **more):
    return Outcome(video, tuple(map(Onset, onsets_s)), tuple(alarms_s), seconds, seconds, **more)


def random_outcomes(videos):
    random = np.random.default_rng(1)

    def times_s(most, seconds):
        return random.uniform(0, seconds, random.integers(most + 1)).tolist()

    lengths_s = random.uniform(20, 120, videos).tolist()
    return [outcome(times_s(3, s), times_s(5, s), s, video=f"{s}") for s in lengths_s]


def test_totals_pool_the_videos():
    outcomes = [
        outcome([10, 50], [11, 53, 90], 1200, alarm_samples=30, judged_samples=40),
        outcome([10], [], 600, judged_samples=60),
    ]
    assert evaluation.totals(outcomes, STRICT).to_json() == {
        "tp": 2,
        "fp": 1,
        "fn": 1,
        "precision": 2 / 3,
        "recall": 2 / 3,
        "f1": 2 / 3,
        "false_alarms_per_hour": 2,
        "time_in_alarm": 0.3,
        "median_delay_s": 2,
    }


@pytest.mark.parametrize("name", PROTOCOLS)
def test_shifted_chance_equals_rotating_the_alarms_the_plain_way(name):
    outcomes, random = random_outcomes(8), np.random.default_rng(2)

    def rotated(o):
        alarms_s = (np.array(o.alarms_s) + random.uniform(0, o.footage_s)) % o.footage_s
        return textbook.score(alarms_s.tolist(), o.onsets_s, textbook.PROTOCOLS[name])

    draws = np.array([textbook.pool(list(map(rotated, outcomes))).f1 for _ in range(2000)])
    summary = summarise(outcomes, PROTOCOLS[name])
    assert summary.chance.shifted_f1 == pytest.approx(draws.mean(), abs=0.01)
    assert summary.chance.p_value == pytest.approx((draws >= summary.totals.f1).mean(), abs=0.05)


def test_the_interval_equals_resampling_the_videos_the_plain_way():
    outcomes, random = random_outcomes(30), np.random.default_rng(2)
    tallies = [
        textbook.score(o.alarms_s, o.onsets_s, textbook.PROTOCOLS["paper"]) for o in outcomes
    ]
    draws = [
        textbook.pool([tallies[n] for n in row]).f1 for row in random.integers(30, size=(2000, 30))
    ]
    expected = np.quantile(draws, [0.025, 0.975])
    assert summarise(outcomes, PAPER).f1_interval == pytest.approx(expected, abs=0.02)
    assert summarise(outcomes[:1], PAPER).f1_interval is None


def test_neither_order_nor_names_change_a_summary():
    outcomes = random_outcomes(20)
    renamed = [replace(o, video=str(number)) for number, o in enumerate(reversed(outcomes))]
    assert summarise(renamed, PAPER) == summarise(outcomes, PAPER)


def test_well_placed_alarms_beat_chance():
    summary = summarise([outcome([s], [s + 1]) for s in (10, 20, 70, 80, 90)], STRICT)
    assert (summary.chance.p_value, summary.chance.midpoint_f1) == (1 / 1001, 0)
    assert summary.chance.better_than_chance
    assert summary.verdict is None


@pytest.mark.parametrize(
    ("outcomes", "says"),
    [
        ([outcome([50], [51])] * 9, "middle of each video scores F1 1.00."),
        ([outcome([10], range(0, 100, 2))] * 9, "shifted at random, do as well 100% of the time"),
        ([outcome([10], [])], "no onset was found"),
        ([outcome([], [5])], "no onsets to find"),
        ([outcome([], [])], "no onsets to find"),
        ([], "no onsets to find"),
    ],
)
def test_a_result_no_better_than_chance_says_so(outcomes, says):
    summary = summarise(outcomes, STRICT)
    assert not summary.chance.better_than_chance
    assert says in summary.verdict
    assert json.loads(json.dumps(summary.to_json(), allow_nan=False)) == summary.to_json()


def test_chance_puts_no_alarm_in_a_gap():
    gapped = replace(outcome([1070], [1071], 1100), footage_s=100, gaps_s=((50, 1050),))
    assert summarise([gapped], STRICT).chance.shifted_f1 == pytest.approx(0.07, abs=0.002)


def test_an_outcome_survives_json():
    stored = outcome([5], [6.5], tags=("lateral",), gaps_s=((1, 4),), settings={"length": 9})
    assert Outcome.from_json(json.loads(json.dumps(stored.to_json()))) == stored


def test_scores_by_tag_and_by_class():
    onsets = Onset(10, "panic"), Onset(40, "fight"), Onset(80, "panic")
    outcomes = [
        Outcome("gate", onsets, (13, 60), 100, 100, tags=("night", "wet")),
        outcome([10], [10], tags=("wet",)),
    ]
    by_tag = evaluation.by_tag(outcomes, STRICT)
    assert {tag: summary.totals.tp for tag, summary in by_tag.items()} == {"night": 1, "wet": 2}
    assert evaluation.by_class(outcomes, STRICT) == {
        "": (1, 0, 1, 0),
        "fight": (0, 1, 0, None),
        "panic": (1, 1, 0.5, 3),
    }


def test_wider_windows_flatter_the_detector_and_chance_alike():
    scores = evaluation.f1_by_window_width([outcome([40], [44])], PAPER.with_window(6, 6))
    by_width = {score.width_s: score for score in scores}
    assert [by_width[width_s].f1 for width_s in (7, 10, 12)] == [0, 1, 1]
    assert [by_width[width_s].midpoint_f1 for width_s in (15, 20)] == [0, 1]
    for score in scores:
        assert score.shifted_f1 == pytest.approx(score.width_s / 100, abs=0.002)


def test_changes_cover_only_the_onsets_that_both_sides_scored():
    before = [outcome([10, 40, 70], [10, 70]), outcome([10], [10], video="removed")]
    after = [outcome([10, 40, 70, 90], [40, 70, 90]), outcome([10], [10], video="added")]
    changes = evaluation.onset_changes(before, after, STRICT)
    assert changes == ([("gate", Onset(40))], [("gate", Onset(10))])


def test_counters_are_compared_on_the_frames_that_both_counted():
    sparse = replace(signals_of([3, 5, 7]), frames=np.array([0, 2, 4]))
    agreement = counter_agreement([(signals_of([1, 99, 2, 99, 3, 99]), sparse)])
    assert agreement == (3, pytest.approx(1), 3)
    assert counter_agreement([(signals_of([2, 2]), signals_of([1, 3]))]) == (2, None, 1)
    assert counter_agreement([]) == (0, None, None)
