from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.errors import InputError
from analysis.scoring import PROTOCOLS, Tally, match
from tests.reference import textbook

PAPER, STRICT = PROTOCOLS["paper"], PROTOCOLS["strict"]
# Half seconds are exact in floats, and often land on a window's very end.
times = st.lists(st.integers(0, 160).map(lambda halves: halves / 2), max_size=10)


@given(times, times, st.sampled_from(sorted(PROTOCOLS)))
def test_matching_equals_the_textbook(alarms_s, onsets_s, name):
    found = match(alarms_s, onsets_s, PROTOCOLS[name])
    assert astuple(found.tally) == textbook.score(alarms_s, onsets_s, textbook.PROTOCOLS[name])
    hits = [alarm for alarm, kind in enumerate(found.alarm_kinds) if kind == "hit"]
    assert hits == sorted(alarm for alarm in found.alarm_of_onset if alarm is not None)


def test_results_follow_the_order_given():
    found = match([90, 22, 19], [50, 20], PAPER)
    assert found.alarm_of_onset == [None, 2]
    assert found.alarm_kinds == ["false", "repeat", "hit"]
    assert found.delays_s == [-1]
    assert match([90, 22, 19], [50, 20], STRICT).alarm_kinds == ["false", "false", "hit"]


@pytest.mark.parametrize(("frames_late", "hits"), [(-61, 0), (-60, 1), (150, 1), (151, 0)])
def test_both_ends_are_included_whatever_the_float_error(frames_late, hits):
    for onset in range(100, 400):
        assert match([(onset + frames_late) / 30], [onset / 30], STRICT).tally.tp == hits


def test_nothing_out_of_nothing_is_no_figure():
    assert (Tally().precision, Tally().recall, Tally().f1) == (None, None, None)
    assert (Tally(fn=2).precision, Tally(fn=2).recall, Tally(fn=2).f1) == (None, 0, 0)
    pooled = Tally(1, 1, 0) + Tally(2, 0, 3)
    assert (pooled.precision, pooled.recall, pooled.f1) == (0.75, 0.5, 0.6)


def test_a_window_can_be_edited():
    assert match([28], [20], STRICT.with_window(None, 8)).tally == Tally(tp=1)
    for seconds in -1, float("nan"), float("inf"):
        with pytest.raises(InputError, match="time before an onset"):
            PAPER.with_window(seconds, 5)
