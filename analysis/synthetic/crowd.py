"""Where the simulated people are. Places are (x, y) of their feet, in shares of the frame."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from analysis.arrays import Floats

LANES_Y = (0.33, 0.52, 0.73, 0.96)
GROUPS_PER_LANE = (3, 2, 2, 2)
GROUP_SIZE = 4
# Lanes are loops that close just outside the frame, so as one group leaves another arrives.
LANE_START_X, LANE_LENGTH = -0.04, 1.08
WALK_PER_S = 0.032
SHOULDER_GAP = 0.021
RUN_PER_S = 0.13
START_S = 0.3
MEETING_PLACE = np.array([0.5, 0.66])
RUSH_S = 2.4
# Groups leave one by one: all at once would be a second incident.
LINGER_S = (4.0, 44.0)
STROLL_S = 20.0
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
        # The members of a group flee left, down and right.
        self._exits = np.column_stack(
            [0.5 + 0.6 * np.sign(seat), random.uniform(0.25, 1.1, people)]
        )
        inner = np.abs(seat) < 1
        self._exits[inner] = [(x, 1.25) for x in 0.5 + seat[inner] * random.random(inner.sum())]
        self._huddle = MEETING_PLACE + random.uniform(-1, 1, (people, 2)) * (0.075, 0.07)
        self._linger_s = random.permutation(np.linspace(*LINGER_S, len(lane)))[group]

        self._incidents: list[tuple[Incident, Floats]] = []
        for incident in sorted(incidents):
            self._incidents.append((incident, self._places(incident.time_s)))

    def __len__(self) -> int:
        return len(self._start_x)

    def poses(self, frames: int, fps: float) -> Iterator[list[Pose]]:
        """Everyone in each frame, the farthest first."""
        phase = self._first_step
        for frame in range(frames):
            places = self._places(frame / fps)
            velocity = (places - self._places(frame / fps - 0.001)) * 1000
            x, y = places.T
            pace = np.minimum(np.hypot(*velocity.T) / (WALK_PER_S * nearness(y)), 3)
            phase = phase + 2 * np.pi * np.sqrt(pace) * WALK_PER_S / STRIDE_LENGTH / fps
            swing = np.sin(phase) * np.sqrt(pace)
            rows = np.column_stack([x, y, swing, np.copysign(pace, velocity[:, 0])]).tolist()
            yield [Pose(person, *rows[person]) for person in np.argsort(y).tolist()]

    def _places(self, time_s: float) -> Floats:
        places = np.column_stack([self._laps(time_s) % 1, self._lane_y])
        places[:, 0] = LANE_START_X + places[:, 0] * LANE_LENGTH
        places[:, 1] += 0.012 * np.sin(0.3 * time_s + self._sway)
        for incident, starts in reversed(self._incidents):
            since_s = time_s - incident.time_s
            if since_s > 0:
                react = self._scattered if incident.kind == "scatter" else self._gathered
                reacting, gone_s = react(starts, since_s)
                # Whoever has left comes back where their lane enters the frame, so nobody jumps.
                last_lap = self._laps(incident.time_s + gone_s) // 1
                away = (since_s < gone_s) | (self._laps(time_s) // 1 == last_lap)
                places[away] = reacting[away]
                break
        return places

    def _laps(self, time_s: Floats | float) -> Floats:
        return np.asarray((self._start_x + self._speed * time_s) / LANE_LENGTH)

    def _scattered(self, starts: Floats, since_s: float) -> tuple[Floats, Floats]:
        """Each runs for an exit. Gives the places, and when each is sure to be out of sight."""
        way = self._exits - starts
        run_s = np.hypot(*way.T) / RUN_PER_S
        done = np.minimum((np.hypot(since_s, START_S) - START_S) / run_s, 1)
        return starts + done[:, None] * way, run_s + START_S

    def _gathered(self, starts: Floats, since_s: float) -> tuple[Floats, Floats]:
        """All rush to one spot, and later stroll off group by group."""
        jostle = 0.008 * np.sin(1.5 * since_s + self._first_step)[:, None]
        places = starts + _ease(since_s / RUSH_S) * (self._huddle + jostle - starts)
        stroll_s = np.clip(since_s - self._linger_s, 0, STROLL_S)
        places[:, 0] += np.sign(self._speed) * WALK_PER_S * stroll_s
        return places, self._linger_s + STROLL_S


def _ease(share: float) -> float:
    done = min(share, 1)
    return done * done * (3 - 2 * done)
