import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.labeller_agreement import compare_labellers, pooled_f1, shared_onsets
from analysis.scoring import PROTOCOLS

PAPER, STRICT = PROTOCOLS["paper"], PROTOCOLS["strict"]
TIMES = st.lists(st.integers(1, 200), max_size=8, unique=True)


def test_a_pair_is_pooled_over_the_videos_that_both_labelled():
    videos = [{"a": [10, 100], "b": [11]}, {"a": [50], "b": [47], "c": []}, {"a": [5]}]
    a_b, a_c, _ = compare_labellers(videos, PAPER)
    assert (a_b.videos, a_b.distances_s, a_b.only_first, a_b.only_second) == (2, [1, 3], 1, 0)
    assert (a_b.median_distance_s, a_b.largest_distance_s) == (2, 3)
    assert a_b.tally.f1 == pytest.approx(4 / 5)
    assert (a_c.videos, a_c.tally.f1, a_c.median_distance_s) == (1, 0, None)


def test_a_lopsided_window_is_scored_in_both_directions():
    [pair] = compare_labellers([{"early": [10], "late": [14]}], STRICT)
    assert (pair.first_as_detector.f1, pair.second_as_detector.f1) == (0, 1)
    assert pooled_f1([pair]) == 0.5


def test_the_closest_onsets_are_the_shared_ones():
    assert shared_onsets([10, 20], [20], PAPER) == [(20, 20)]


def test_two_quiet_videos_have_no_f1():
    assert pooled_f1(compare_labellers([{"a": [], "b": []}], PAPER)) is None


@given(TIMES, TIMES, st.sampled_from([PAPER, STRICT]))
def test_names_do_not_matter(one, other, protocol):
    [pair] = compare_labellers([{"a": one, "b": other}], protocol)
    [swapped] = compare_labellers([{"b": one, "a": other}], protocol)
    assert pair.tally == swapped.tally
    assert sorted(pair.distances_s) == sorted(swapped.distances_s)
