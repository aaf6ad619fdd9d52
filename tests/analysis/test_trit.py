import json
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.descriptor import small_variation_bins
from analysis.detectors.base import Detector
from analysis.detectors.trit import Trit
from analysis.errors import InputError
from tests.analysis.series import count_series, signals_of, step
from tests.reference import textbook

TRIT = Trit()


@st.composite
def paper_settings(draw):
    half_width = draw(st.integers(1, 3))
    return {
        "tolerance": draw(st.integers(0, 6)),
        "length": 2 * half_width + draw(st.integers(1, 20)),
        "half_width": half_width,
        "threshold": draw(st.integers(0, 20)) / 20,
    }


@st.composite
def any_settings(draw):
    options = {
        "direction": draw(st.sampled_from(["both", "break-up", "formation"])),
        "quiet_bins": draw(st.lists(st.integers(0, 8), max_size=3)),
    }
    return TRIT.settings(draw(paper_settings()) | options)


def textbook_alarms(counts, settings):
    tolerance, length, half_width, threshold = settings.values()
    return textbook.alarms(counts, tolerance, length, Fraction(str(threshold)), half_width)


def with_gap(before, after):
    samples = np.arange(len(before) + len(after))
    return signals_of(before + after, samples + 1000 * (samples >= len(before)))


def alarms(counts, **settings):
    return TRIT.detect(signals_of(counts), settings).alarms.tolist()


@given(count_series, paper_settings())
def test_alarms_and_shares_equal_the_textbook(counts, settings):
    detection = TRIT.detect(signals_of(counts), settings)
    tolerance, length, half_width, _ = settings.values()
    histograms = textbook.histograms(counts, tolerance, length, half_width)
    shares = [bins[len(bins) // 2] / sum(bins) for bins in histograms]
    assert detection.alarms.tolist() == textbook_alarms(counts, settings)
    assert detection.level[length - 1 :].tolist() == shares
    assert np.isnan(detection.level[: length - 1]).all()
    assert detection.judged_samples == len(shares)
    assert detection.in_alarm.sum() == sum(share < settings["threshold"] for share in shares)


@given(count_series, count_series, paper_settings())
def test_no_window_spans_a_gap(before, after, settings):
    expected = textbook_alarms(before, settings)
    expected += [len(before) + alarm for alarm in textbook_alarms(after, settings)]
    assert TRIT.detect(with_gap(before, after), settings).alarms.tolist() == expected


@given(count_series, count_series, st.lists(any_settings(), min_size=1, max_size=4))
def test_a_grid_gives_the_alarms_of_its_points_one_by_one(before, after, points):
    signals = with_gap(before, after)
    grid = [point | {"threshold": threshold} for threshold in (0.9, 0.5) for point in points]
    expected = Detector.alarms_for_grid(TRIT, signals, grid)
    np.testing.assert_array_equal(TRIT.alarms_for_grid(signals, grid), expected)


@pytest.mark.parametrize("threshold", [0.7, 0.7000000000000001, "0.70"])
def test_seven_tenths_is_not_below_a_threshold_of_seven_tenths(threshold):
    detection = TRIT.detect(signals_of(step(5, 15)), {"length": 14, "threshold": threshold})
    assert detection.level[22:24].tolist() == [0.7, 0.6]
    assert detection.alarms.tolist() == [23]


def test_a_short_video_warns_and_has_no_alarms():
    detection = TRIT.detect(signals_of(step(1, 20, at=7, samples=14)), {})
    assert (detection.alarms.size, detection.time_in_alarm) == (0, None)
    assert "needs 15 samples and the video has 14" in detection.warnings[0]


def test_a_series_that_starts_unquiet_warns_and_has_no_alarm():
    detection = TRIT.detect(signals_of([0, 20] * 15), {})
    assert (detection.alarms.size, detection.time_in_alarm) == (0, 1)
    assert "Unquiet from the first window, at 14.0 s" in detection.warnings[0]
    assert TRIT.detect(signals_of(step(5, 15)), {}).warnings == ()


@pytest.mark.parametrize(
    ("direction", "on_rise", "on_fall"),
    [("both", [21], [21]), ("break-up", [21], []), ("formation", [], [21])],
)
def test_direction_keeps_one_kind_of_change(direction, on_rise, on_fall):
    assert alarms(step(5, 15), direction=direction) == on_rise
    assert alarms(step(15, 5), direction=direction) == on_fall


def test_small_variation_bins_excuse_a_lone_miscount_but_not_a_step():
    miscount = [5] * 20 + [15] + [5] * 20
    assert alarms(miscount) == [21]
    assert alarms(miscount, quiet_bins=small_variation_bins(2)) == []
    assert alarms(step(5, 15), quiet_bins=small_variation_bins(2)) == [22]


@pytest.mark.parametrize(
    ("given_settings", "cause"),
    [
        ({"length": 4}, "L is 4 and W is 2"),
        ({"length": 15.5}, "whole number"),
        ({"threshold": 85}, "from 0 to 1"),
        ({"tolerance": "nan"}, "Tolerance, T must be from"),
        ({"quiet_bins": [81]}, "from 0 to 80, not 81"),
        ({"quiet_bins": "13"}, "list of bin numbers"),
        ({"direction": ["up"]}, "both, break-up, formation"),
        ({"sensitivity": 1}, "no setting 'sensitivity'"),
    ],
)
def test_impossible_settings_are_refused(given_settings, cause):
    with pytest.raises(InputError, match=cause):
        TRIT.settings(given_settings)


def test_an_alarm_is_explained_with_its_change_and_its_boxes():
    boxes = np.array([[21, 0, 0, 0.5, 0.5], [22, 0.25, 0.5, 0.5, 0.25]], np.float32)
    signals = replace(signals_of([14] * 20 + [12, 8] + [5] * 10), boxes=boxes)
    assert TRIT.detect(signals, {}).alarms.tolist() == [22]
    explanation = TRIT.explain(signals, {}, 22)
    assert explanation.sentence == (
        "Groups fell from 14 to 5 in 3 s; the quiet share dropped to 0.82, below 0.85."
    )
    assert explanation.boxes == [(0.25, 0.5, 0.5, 0.25)]


def test_quiet_and_unjudged_samples_are_explained_too():
    signals = signals_of(step(5, 6, at=10))
    assert TRIT.explain(signals, {}, 14).sentence == (
        "Groups stayed between 5 and 6 for 14 s; the quiet share is 1.00, not below 0.85."
    )
    assert "holds 3 of its 15 samples" in TRIT.explain(signals, {}, 2).sentence
    with pytest.raises(InputError, match="no sample 40"):
        TRIT.explain(signals, {}, 40)


def test_rounding_never_makes_a_share_look_equal_to_the_threshold_it_is_below():
    sentence = TRIT.explain(signals_of(step(5, 15)), {"length": 17}, 21).sentence
    assert sentence.endswith("0.846, below 0.85.")


@given(count_series, count_series, any_settings(), st.data())
def test_an_explanation_agrees_with_the_detection(before, after, settings, data):
    signals = with_gap(before, after)
    sample = data.draw(st.integers(0, len(signals) - 1))
    detection, explanation = TRIT.detect(signals, settings), TRIT.explain(signals, settings, sample)
    details = explanation.details
    assert json.loads(json.dumps(details, allow_nan=False)) == details
    assert ("dropped" in explanation.sentence) == detection.in_alarm[sample]
    assert {"break-up": "fell", "formation": "rose"}.get(settings["direction"], "?") not in (
        explanation.sentence
    )
    if np.isnan(detection.level[sample]):
        assert details["share"] is None
    else:
        quiet = sum(n for code, n in details["histogram"] if code in details["quiet_bins"])
        assert details["share"] == quiet / len(details["codes"]) == detection.level[sample]
