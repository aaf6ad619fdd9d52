"""A run's results under one protocol. The job works out all of it, so pages only read."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from analysis.evaluation import (
    ClassScore,
    Summary,
    WidthScore,
    by_class,
    by_tag,
    f1_by_window_width,
    summarise,
)
from analysis.grid import GridScores
from analysis.outcomes import Outcome
from analysis.scoring import Match, Protocol, Tally
from analysis.tuning_results import Evaluation, Group, Spread
from dashboard.runs.entries import Entry

# From a video's name and some times in it to the frames at those times.
FramesAt = Callable[[str, Sequence[float]], list[int]]


class Moment(NamedTuple):
    """An onset is "found" or "missed". An alarm is a "hit", a "repeat" or "false"."""

    time_s: float
    frame: int
    what: Literal["onset", "alarm"]
    outcome: str
    label: str = ""


class VideoScore(BaseModel):
    outcome: Outcome
    match: Match
    onset_frames: list[int]
    alarm_frames: list[int]

    def moments(self) -> list[Moment]:
        outcome, match = self.outcome, self.match
        onsets = zip(outcome.onsets, self.onset_frames, match.alarm_of_onset, strict=True)
        alarms = zip(outcome.alarms_s, self.alarm_frames, match.alarm_kinds, strict=True)
        return sorted(
            [
                Moment(time_s, frame, "onset", "missed" if alarm is None else "found", label)
                for (time_s, label), frame, alarm in onsets
            ]
            + [Moment(time_s, frame, "alarm", kind) for time_s, frame, kind in alarms]
        )


class GroupScore(BaseModel):
    """Videos that were tuned together. `tag` is empty when that is all of them."""

    tag: str
    videos: int
    best: dict[str, Any]
    folds: dict[str, Spread]
    summary: Summary
    optimistic: Summary | None


class HeatMap(BaseModel):
    """A row for each value of `down`, which is empty when the grid has a single axis."""

    across: str
    down: str
    f1: list[list[float | None]]


class Report(BaseModel):
    """`summary` is the headline. Under leave-one-out, `optimistic` is tuned on all videos."""

    protocol: Protocol
    summary: Summary
    optimistic: Summary | None
    groups: list[GroupScore]
    videos: list[VideoScore]
    by_tag: dict[str, Summary]
    by_class: dict[str, ClassScore]
    widths: list[WidthScore]
    heat_maps: list[HeatMap]
    # The first grid point to reach each tally.
    grid_points: list[tuple[dict[str, Any], Tally]]


def build_report(
    evaluation: Evaluation, entries: Mapping[str, Entry], frames_at: FramesAt
) -> Report:
    outcomes, protocol, grid = evaluation.outcomes, evaluation.protocol, evaluation.grid
    first_points: dict[Tally, Mapping[str, float]] = {}
    for values, tally in grid.points if grid else ():
        first_points.setdefault(tally, values)
    return Report(
        protocol=protocol,
        summary=summarise(outcomes, protocol),
        optimistic=_optimistic(evaluation.optimistic_outcomes, protocol),
        groups=[_group_score(group, evaluation) for group in evaluation.groups],
        videos=[
            VideoScore(
                outcome=outcome,
                match=outcome.match(protocol),
                onset_frames=entries[outcome.video].onset_frames,
                alarm_frames=frames_at(outcome.video, outcome.alarms_s),
            )
            for outcome in outcomes
        ],
        by_tag=by_tag(outcomes, protocol),
        by_class=by_class(outcomes, protocol),
        widths=f1_by_window_width(outcomes, protocol),
        heat_maps=_heat_maps(grid) if grid else [],
        grid_points=[(dict(values), tally) for tally, values in first_points.items()],
    )


def _optimistic(outcomes: Sequence[Outcome], protocol: Protocol) -> Summary | None:
    return summarise(outcomes, protocol) if outcomes else None


def _group_score(group: Group, evaluation: Evaluation) -> GroupScore:
    members = set(group.videos)
    headline, optimistic = (
        [outcome for outcome in outcomes if outcome.video in members]
        for outcomes in (evaluation.outcomes, evaluation.optimistic_outcomes)
    )
    return GroupScore(
        tag=group.tag,
        videos=len(members),
        best=dict(group.best),
        folds=dict(group.folds),
        summary=summarise(headline, evaluation.protocol),
        optimistic=_optimistic(optimistic, evaluation.protocol),
    )


def _heat_maps(grid: GridScores) -> list[HeatMap]:
    """One for each pair of axes that vary, with the longer axis across."""
    varied = [name for name, values in grid.axes.items() if len(values) > 1]
    varied.sort(key=lambda name: -len(grid.axes[name]))
    if len(varied) == 1:
        f1 = {values[varied[0]]: tally.f1 or 0.0 for values, tally in grid.points}
        return [HeatMap(across=varied[0], down="", f1=[[f1.get(x) for x in grid.axes[varied[0]]]])]
    return [
        HeatMap(across=across, down=down, f1=grid.heat_map(across, down))
        for across, down in combinations(varied, 2)
    ]
