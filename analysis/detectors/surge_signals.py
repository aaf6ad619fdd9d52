"""What the motion meter stores and the surge detector reads. Importing this loads no OpenCV."""

from collections.abc import Mapping
from typing import NamedTuple

TITLES = {
    "speed": "Speed",
    "flow": "Flow",
    "erratic": "Erratic motion",
    "fastest": "Fastest spot",
    "crowding": "Crowding",
    "inflow": "Inflow",
}
# True on the first sample, and after a gap, a cut or a large change of light.
NEW_VIEW = "new_view"
# Pictures closer in time than this differ too little to show a step.
LEAST_STEP_S = 0.35


class Pattern(NamedTuple):
    """Signals that rise together in one kind of event, and what each one's spreads count for."""

    name: str
    headline: str
    weights: Mapping[str, float]


# A reading has one box for each of these, in this order.
PATTERNS = (
    Pattern("rush", "The crowd sped up", {"speed": 0.7, "flow": 0.4, "erratic": 0.2}),
    Pattern("dash", "Something moved fast", {"fastest": 0.6, "erratic": 0.6}),
    Pattern("gathering", "People gathered", {"crowding": 0.6, "inflow": 0.6}),
)
