import json
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.detectors.trit import Trit
from analysis.errors import InputError
from analysis.evaluation import totals
from analysis.grid import build_grid
from analysis.outcomes import Onset
from analysis.scoring import PROTOCOLS
from analysis.tuning import Case, Truth, check_tunable, evaluate
from analysis.tuning_results import Evaluation
from tests.analysis.series import count_series, signals_of, step
from tests.reference import textbook

TRIT, STRICT = Trit(), PROTOCOLS["strict"]
AXES = {"tolerance": [2, 4], "length": [10, 15], "threshold": [0.5, 0.7, 0.95]}
SMALL_GRID = [
    p for p in textbook.GRID if p[0] in (2, 4) and p[1] < 20 and p[2] * 100 in (50, 70, 95)
]


@st.composite
def videos(draw):
    counts = draw(count_series)
    onsets = draw(st.lists(st.integers(1, 2 * len(counts)), min_size=1, max_size=3))
    return Case("", signals_of(counts), [Onset(halves / 2) for halves in onsets])


def stepping(video, size, tags=()):
    """A change of `size` at the onset, and a later one half as large that is a false alarm."""
    counts = step(0, size) + [size + size // 2] * 20
    return Case(video, signals_of(counts), [Onset(20, "panic")], tags)


def point_of(chosen):
    return chosen["tolerance"], chosen["length"], chosen["threshold"]


def assert_equals_textbook(cases, name, grid, axes):
    table = [
        [
            textbook.score(
                textbook.alarms(case.signals.counts.tolist(), *point),
                [onset.time_s for onset in case.onsets],
                textbook.PROTOCOLS[name],
            )
            for case in cases
        ]
        for point in grid
    ]
    result = evaluate(cases, TRIT, {}, PROTOCOLS[name], tune="leave-one-out", axes=axes)
    points = [tuple(map(float, point)) for point in grid]
    assert [astuple(point.tally) for point in result.grid.points] == list(map(textbook.pool, table))
    assert point_of(result.groups[0].best) == points[textbook.best(table)]
    assert [point_of(outcome.settings) for outcome in result.outcomes] == [
        points[textbook.best(table, without)] for without in range(len(cases))
    ]
    assert astuple(totals(result.outcomes, result.protocol))[:3] == textbook.leave_one_out(table)
    assert astuple(totals(result.optimistic_outcomes, result.protocol))[:3] == textbook.pool(
        table[textbook.best(table)]
    )


@settings(max_examples=40)
@given(st.lists(videos(), min_size=2, max_size=4), st.sampled_from(sorted(PROTOCOLS)))
def test_tuning_equals_the_textbook(cases, name):
    assert_equals_textbook(cases, name, SMALL_GRID, AXES)


def test_the_default_grid_is_the_papers():
    random = np.random.default_rng(0)
    cases = [
        Case("", signals_of(random.poisson(mean, 45)), onsets)
        for mean, onsets in [(2, [Onset(30)]), (4, []), (6, [Onset(12), Onset(35)])]
    ]
    assert_equals_textbook(cases, "paper", textbook.GRID, None)


def test_each_group_is_tuned_on_its_own():
    cases = [
        stepping(f"{size}{n}", size, (tag,))
        for n in "ab"
        for tag, size in [("far", 3), ("near", 8)]
    ]
    together = evaluate(cases, TRIT, {}, STRICT, tune="all")
    apart = evaluate(cases, TRIT, {}, STRICT, tune="leave-one-out", group_tags=["near", "far"])
    assert together.is_optimistic
    assert not apart.is_optimistic
    assert totals(together.outcomes, STRICT).f1 < totals(apart.outcomes, STRICT).f1 == 1
    assert [(g.tag, g.videos, g.best["tolerance"], g.folds["tolerance"]) for g in apart.groups] == [
        ("near", ["8a", "8b"], 4, (4, 0)),
        ("far", ["3a", "3b"], 2, (2, 0)),
    ]
    assert [outcome.video for outcome in apart.outcomes] == ["3a", "8a", "3b", "8b"]


@pytest.mark.parametrize("tune", ["none", "all", "leave-one-out"])
def test_an_evaluation_survives_json_and_reports_progress(tune):
    shares, cases = [], [stepping("a", 3), stepping("b", 8)]
    base = {"direction": "break-up"}
    result = evaluate(cases, TRIT, base, STRICT, tune=tune, progress=shares.append)
    assert Evaluation.from_json(json.loads(json.dumps(result.to_json()))) == result
    assert {outcome.settings["direction"] for outcome in result.outcomes} == {"break-up"}
    assert shares == [0.5, 1]


def test_a_long_video_is_searched_in_parts_with_the_same_result():
    counts = step(0, 8, at=2100, samples=2200)
    axes = {"tolerance": [7, 8], "threshold": np.arange(1, 5001) / 5000}
    result = evaluate(
        [Case("", signals_of(counts), [Onset(2100)])], TRIT, {}, STRICT, tune="all", axes=axes
    )
    assert [point.tally.tp for point in result.grid.points] == [
        tolerance == 7 and threshold > 7 / 11
        for tolerance in (7, 8)
        for threshold in axes["threshold"]
    ]


def test_a_grid_is_ordered_for_ties_and_drops_impossible_points():
    axes = {"half_width": ["3", 1], "length": [10, 5, 10.0]}
    grid = build_grid(TRIT, {"tolerance": 1}, axes)
    assert [(p["tolerance"], p["length"], p["half_width"]) for p in grid] == [
        (1, 5, 1),
        (1, 10, 1),
        (1, 10, 3),
    ]
    result = evaluate([stepping("a", 6)], TRIT, {}, STRICT, tune="all", axes=axes)
    assert result.grid.heat_map("length", "half_width") == [[1, 1], [None, 1]]


@pytest.mark.parametrize(
    ("axes", "cause"),
    [
        ({"tolerance": range(5000), "length": range(5, 5005)}, "25,000,000 points.* is 10,000"),
        ({"length": [3, 4]}, "No point of the grid is possible. Window length"),
        ({"length": []}, "no values for Window length"),
        ({"threshold": [0.5, 2]}, "from 0 to 1, not 2"),
        ({"speed": [1]}, "no setting 'speed'"),
    ],
)
def test_a_bad_grid_is_refused(axes, cause):
    with pytest.raises(InputError, match=cause):
        build_grid(TRIT, {}, axes)


@pytest.mark.parametrize(
    ("tags_and_onsets", "tune", "group_tags", "cause"),
    [
        ([], "none", "", "no reviewed videos"),
        ([("", 1)], "best", "", "none, all, leave-one-out"),
        ([("", 1)], "leave-one-out", "", "at least 2 reviewed videos, not 1"),
        ([("", 0), ("", 0)], "all", "", "no reviewed video has one"),
        ([("a", 1), ("a", 1), ("b", 1)], "leave-one-out", "ab", "tagged 'b', not 1"),
        ([("a", 1), ("b", 0)], "all", "ab", "tagged 'b' has one"),
        ([("c", 1)], "all", "ab", "gate.mp4 has none"),
        ([("ab", 1)], "all", "ab", "gate.mp4 has a and b"),
    ],
)
def test_what_cannot_be_tuned_is_refused_without_signals(tags_and_onsets, tune, group_tags, cause):
    truths = [Truth("gate.mp4", [Onset(5)] * n, list(tags)) for tags, n in tags_and_onsets]
    with pytest.raises(InputError, match=cause):
        check_tunable(truths, tune, list(group_tags))
