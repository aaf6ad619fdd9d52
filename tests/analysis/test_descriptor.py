import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis import descriptor
from tests.analysis.series import count_series
from tests.reference import textbook

any_series = count_series | st.lists(st.floats(-50, 50), max_size=30)
tolerances = st.integers(0, 6) | st.floats(0, 6)


def test_the_earliest_count_is_the_lowest_digit():
    assert descriptor.codes([5, 5, 6, 9, 2], 2, 2).tolist() == [58]
    assert descriptor.trits_of(58, 2) == [1, 1, 0, 2]


@given(any_series, tolerances, st.integers(1, 16))
def test_codes_equal_the_textbook(series, tolerance, half_width):
    run = 2 * half_width + 1
    runs = [series[at : at + run] for at in range(len(series) - run + 1)]
    expected = [textbook.code(values, tolerance) for values in runs]
    assert descriptor.codes(series, tolerance, half_width).tolist() == expected


@given(any_series, tolerances, st.integers(1, 3), st.integers(1, 12))
def test_histograms_equal_the_textbook(series, tolerance, half_width, codes_per_window):
    length = 2 * half_width + codes_per_window
    expected = textbook.histograms(series, tolerance, length, half_width)
    assert descriptor.histograms(series, tolerance, length, half_width).tolist() == expected


def test_unsigned_counts_do_not_wrap():
    assert descriptor.codes(np.array([4, 5, 4], np.uint8), 1, 1).tolist() == [4]


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ([5, 5, 5, 5, 5], "Steady: level before and after"),
        ([5, 5, 5, 9, 9], "Rise: level before, higher after"),
        ([9, 9, 5, 5, 1], "Fall: higher before, level then lower after"),
        ([1, 1, 5, 1, 1], "Peak: lower before, lower after"),
        ([9, 5, 5, 9, 9], "Dip: higher then level before, higher after"),
        ([5, 5, 5, 9, 1], "Zigzag: level before, higher then lower after"),
    ],
)
def test_a_bin_is_described_by_its_shape(run, words):
    assert descriptor.describe_bin(textbook.code(run, 2), 2) == words


@pytest.mark.parametrize("half_width", [1, 2, 3])
def test_small_variations_have_one_neighbour_off_level(half_width):
    expected = [
        code
        for code in range(descriptor.bin_count(half_width))
        if descriptor.trits_of(code, half_width).count(1) == 2 * half_width - 1
    ]
    assert descriptor.small_variation_bins(half_width) == expected
