"""Where the simulated people are. Places are (x, y) of their feet, in shares of the frame."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from analysis.arrays import Floats

LANES_Y = (0.33, 0.52, 0.73, 0.96)
GROUPS_PER_LANE = (3, 3, 3, 2)
GROUP_SIZE = 3
# Lanes are loops that close just outside the frame, so as one group leaves another arrives.
LANE_START_X, LANE_LENGTH = -0.04, 1.08
WALK_PER_S = 0.032
SHOULDER_GAP = 0.021
MEETING_PLACE = np.array([0.5, 0.66])
RUN_S = 2.4
LINGER_S = 2.0
RETURN_S = 9.0
STRIDE_LENGTH = 0.036


class Incident(NamedTuple):
    time_s: float
    kind: Literal["scatter", "gather"]


class Pose(NamedTuple):
    person: int
    x: float
    y: float
    # From -1 to 1 at a walk, and wider at a run.
    leg_swing: float
    # Negative to the left; about 1 at a walk.
    pace: float


def nearness(y: Floats | float) -> Floats:
    """Perspective: how large things are at that height in the frame."""
    return np.asarray(0.62 + 0.5 * y)


class Crowd:
    def __init__(self, incidents: Sequence[Incident], random: np.random.Generator) -> None:
        self._incidents = sorted(incidents)
        lane = np.repeat(np.arange(len(LANES_Y)), GROUPS_PER_LANE)
        turn = np.concatenate([np.arange(groups) / groups for groups in GROUPS_PER_LANE])
        turn += random.random(len(LANES_Y))[lane] + random.uniform(-0.04, 0.04, len(lane))
        heading = (-1.0) ** (lane + random.integers(2))
        lane_y = np.take(LANES_Y, lane)
        speed = WALK_PER_S * heading * random.uniform(0.9, 1.15, len(LANES_Y))[lane]

        group = np.repeat(np.arange(len(lane)), GROUP_SIZE)
        seat = np.tile(np.arange(GROUP_SIZE) - (GROUP_SIZE - 1) / 2, len(lane))
        people = len(group)
        seat_x = seat * SHOULDER_GAP * nearness(lane_y[group])
        self._start_x = turn[group] * LANE_LENGTH + seat_x
        self._speed = (speed * nearness(lane_y))[group]
        self._lane_y = lane_y[group] + random.uniform(-0.014, 0.014, people)
        self._sway = random.uniform(0, 2 * np.pi, len(lane))[group]
        self._first_step = random.uniform(0, 2 * np.pi, people)
        flight_x = 0.11 * seat + random.uniform(-0.025, 0.025, people)
        flight_y = random.uniform(-0.03, 0.03, people)
        # Whoever is in the middle of a group has to break away up or down.
        flight_y += (seat == 0) * np.where(self._lane_y > 0.6, -0.12, 0.12)
        self._flight = np.column_stack([flight_x, flight_y])
        self._huddle = random.uniform(-1, 1, (people, 2)) * (0.075, 0.07)

    def __len__(self) -> int:
        return len(self._start_x)

    def poses(self, frames: int, fps: float) -> Iterator[list[Pose]]:
        """Everyone in each frame, the farthest first."""
        phase = self._first_step
        for frame in range(frames):
            places = self._places(frame / fps)
            velocity = (self._places(frame / fps + 0.001) - places) * 1000
            x, y = _on_lane(places[:, 0]), places[:, 1]
            pace = np.minimum(np.hypot(*velocity.T) / (WALK_PER_S * nearness(y)), 3)
            phase = phase + 2 * np.pi * np.sqrt(pace) * WALK_PER_S / STRIDE_LENGTH / fps
            swing = np.sin(phase) * np.sqrt(pace)
            rows = np.column_stack([x, y, swing, np.copysign(pace, velocity[:, 0])]).tolist()
            yield [Pose(person, *rows[person]) for person in np.argsort(y).tolist()]

    def _places(self, time_s: float) -> Floats:
        """Here x runs on from lap to lap, so that nobody jumps."""
        places = self._walked(time_s)
        for incident in self._incidents:
            since_s = time_s - incident.time_s
            away = _ease(since_s / RUN_S) - _ease((since_s - RUN_S - LINGER_S) / RETURN_S)
            if away and incident.kind == "scatter":
                places += away * self._flight
            elif away:
                goal = MEETING_PLACE + self._huddle
                start_x = self._walked(incident.time_s)[:, 0]
                goal[:, 0] += start_x - _on_lane(start_x)
                places += away * (goal - places)
        return places

    def _walked(self, time_s: float) -> Floats:
        y = self._lane_y + 0.012 * np.sin(0.3 * time_s + self._sway)
        return np.column_stack([self._start_x + self._speed * time_s, y])


def _on_lane(x: Floats) -> Floats:
    return (x - LANE_START_X) % LANE_LENGTH + LANE_START_X


def _ease(share: float) -> float:
    share = min(max(share, 0), 1)
    return share * share * (3 - 2 * share)
