import json
import math

import pytest

from analysis.errors import InputError
from analysis.masks import MAX_CORNERS, MAX_REGIONS, Mask

CLOCK = [[0, 0], [0.3, 0], [0.3, 0.1], [0, 0.1]]
ROAD = [[0, 1], [1, 0.8], [1, 1]]


def test_a_mask_survives_json():
    mask = Mask.parse([CLOCK, ROAD])
    assert Mask.parse(json.loads(json.dumps(mask.polygons))) == mask
    assert mask.polygons[1] == ((0, 1), (1, 0.8), (1, 1))


def test_the_key_follows_the_regions_and_nothing_else():
    key = Mask.parse([CLOCK, ROAD]).key
    assert Mask.parse([ROAD, CLOCK]).key == key
    assert Mask.parse([CLOCK, [[0.0, 1.0], [1, 0.1 * 7 + 0.1], [1, 1]]]).key == key
    assert Mask.parse([CLOCK, [[0, 1], [1, 0.81], [1, 1]]]).key != key
    assert Mask.parse([CLOCK]).key != key


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (None, "list"),
        ([], "one or more"),
        ("clock", "list"),
        ([CLOCK] * (MAX_REGIONS + 1), f"at most {MAX_REGIONS}"),
        ([CLOCK, ROAD[:2]], "Region 2 .* 3 to"),
        ([ROAD * MAX_CORNERS], f"to {MAX_CORNERS} corners"),
        ([[[0, 0], [0.5, 0.5], [1, 1]]], "covers nothing"),
        ([[[0.5, 0.5]] * 4], "covers nothing"),
        ([[*ROAD, [640, 360]]], "from 0 to 1"),
        ([[*ROAD, [math.nan, 0]]], "from 0 to 1"),
        ([[*ROAD, ["0", "0"]]], "from 0 to 1"),
        ([[*ROAD, [0, 0, 0]]], "from 0 to 1"),
    ],
)
def test_a_bad_mask_is_refused_with_its_cause(value, cause):
    with pytest.raises(InputError, match=cause):
        Mask.parse(value)
