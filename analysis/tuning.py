"""Running a detector over reviewed videos, with its settings given or chosen by grid search."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from analysis.arrays import Ints
from analysis.detectors.base import Detector, Settings
from analysis.errors import InputError
from analysis.grid import Axes, GridPoint, GridScores, build_grid, checked_axes
from analysis.outcomes import Onset, Outcome
from analysis.scoring import Protocol, Tally, f1_scores, match_many
from analysis.signals import Signals
from analysis.tuning_results import Evaluation, Group, Spread

TUNE_MODES = ("none", "all", "leave-one-out")
# Bounds the alarms held at once, when a long video meets a large grid.
_SAMPLES_BY_POINTS_AT_ONCE = 20_000_000


class Truth(NamedTuple):
    """What is known of a reviewed video before it is measured."""

    video: str
    onsets: Sequence[Onset]
    tags: Sequence[str] = ()


class Case(NamedTuple):
    video: str
    signals: Signals
    onsets: Sequence[Onset]
    tags: Sequence[str] = ()


def check_tunable(
    videos: Sequence[Case | Truth], tune: str, group_tags: Sequence[str] = ()
) -> None:
    """Refuses what cannot be evaluated. It needs no signals, so call it before measuring any."""
    if tune not in TUNE_MODES:
        raise InputError(f"Tuning must be {', '.join(TUNE_MODES)}, not {tune!r}.")
    if not videos:
        raise InputError("There are no reviewed videos to score.")
    if tune == "none":
        return
    for tag, members in _groups(videos, group_tags).items():
        tagged = f" tagged {tag!r}" if tag else ""
        if tune == "leave-one-out" and len(members) < 2:
            raise InputError(
                f"Leave-one-out needs at least 2 reviewed videos{tagged}, not {len(members)}."
            )
        if not any(videos[member].onsets for member in members):
            raise InputError(f"Tuning needs onsets to find, and no reviewed video{tagged} has one.")


def evaluate(
    cases: Sequence[Case],
    detector: Detector,
    settings: Settings,
    protocol: Protocol,
    *,
    tune: str = "none",
    axes: Axes | None = None,
    group_tags: Sequence[str] = (),
    progress: Callable[[float], None] | None = None,
) -> Evaluation:
    """With `group_tags`, the videos that carry each tag are tuned on their own."""
    check_tunable(cases, tune, group_tags)
    report = progress or (lambda share: None)
    if tune == "none":
        settings = detector.settings(settings)
        outcomes = []
        for case in cases:
            outcomes.append(_outcome(case, detector, settings))
            report(len(outcomes) / len(cases))
        return Evaluation(detector.name, settings, protocol, tune, tuple(outcomes))

    checked = checked_axes(detector, axes)
    grid = build_grid(detector, settings, checked)
    tp, fp = np.empty((2, len(cases), len(grid)), np.int64)
    for number, case in enumerate(cases):
        tp[number], fp[number] = _grid_tallies(case, detector, grid, protocol)
        report((number + 1) / len(cases))

    onsets = np.array([len(case.onsets) for case in cases])
    on_all, held_out = np.empty((2, len(cases)), np.int64)
    groups = []
    for tag, members in _groups(cases, group_tags).items():
        best, folds = _choose(tp[members], fp[members], onsets[members])
        on_all[members], held_out[members] = best, folds
        spreads = _spreads([grid[fold] for fold in folds], checked) if tune != "all" else {}
        groups.append(Group(tag, [cases[member].video for member in members], grid[best], spreads))

    tuned = tuple(_outcome(c, detector, grid[n]) for c, n in zip(cases, on_all, strict=True))
    headline = (
        tuned
        if tune == "all"
        else tuple(
            same if fold == best else _outcome(case, detector, grid[fold])
            for case, same, fold, best in zip(cases, tuned, held_out, on_all, strict=True)
        )
    )
    all_onsets = int(onsets.sum())
    points = [
        GridPoint({name: point[name] for name in checked}, Tally(hits, false, all_onsets - hits))
        for point, hits, false in zip(grid, tp.sum(0).tolist(), fp.sum(0).tolist(), strict=True)
    ]
    return Evaluation(
        detector=detector.name,
        settings={name: value for name, value in grid[0].items() if name not in checked},
        protocol=protocol,
        tune=tune,
        outcomes=headline,
        optimistic_outcomes=() if tune == "all" else tuned,
        groups=tuple(groups),
        grid=GridScores(checked, points),
    )


def _groups(videos: Sequence[Case | Truth], group_tags: Sequence[str]) -> dict[str, list[int]]:
    """The positions in `videos` of each group's members."""
    if not group_tags:
        return {"": list(range(len(videos)))}
    groups: dict[str, list[int]] = {tag: [] for tag in group_tags}
    for number, video in enumerate(videos):
        tags = [tag for tag in groups if tag in video.tags]
        if len(tags) != 1:
            raise InputError(
                f"To tune by group, each video needs exactly one of {', '.join(groups)}; "
                f"{video.video} has {' and '.join(tags) or 'none'}."
            )
        groups[tags[0]].append(number)
    return groups


def _outcome(case: Case, detector: Detector, settings: Settings) -> Outcome:
    detection = detector.detect(case.signals, settings)
    return Outcome.of(case.video, case.signals, detection, case.onsets, case.tags, settings)


def _grid_tallies(
    case: Case, detector: Detector, grid: Sequence[Settings], protocol: Protocol
) -> Ints:
    """One video's TP (first row) and FP (second row) at every grid point."""
    times_s, span = case.signals.times_s, len(case.signals) + 1
    windows = [
        (times_s.searchsorted(opens_s), times_s.searchsorted(closes_s, side="right"))
        for opens_s, closes_s in (protocol.window(onset.time_s) for onset in sorted(case.onsets))
    ]
    at_once = max(1, _SAMPLES_BY_POINTS_AT_ONCE // span)
    tallies = []
    for start in range(0, len(grid), at_once):
        part = grid[start : start + at_once]
        points, samples = detector.alarms_for_grid(case.signals, part)
        # Laying the points' timelines end to end lets one search serve them all.
        alarms, origins = points * span + samples, np.arange(len(part)) * span
        positions = (
            (alarms.searchsorted(origins + first), alarms.searchsorted(origins + stop))
            for first, stop in windows
        )
        tallies.append(match_many(positions, np.bincount(points, minlength=len(part)), protocol))
    return np.hstack(tallies)


def _choose(tp: Ints, fp: Ints, onsets: Ints) -> tuple[int, list[int]]:
    """The best point on all the videos, and on all but each one. The first wins a tie."""
    all_tp, all_fp, all_onsets = tp.sum(axis=0), fp.sum(axis=0), int(onsets.sum())
    folds = [
        int(f1_scores(all_tp - own_tp, all_fp - own_fp, all_onsets - own_onsets).argmax())
        for own_tp, own_fp, own_onsets in zip(tp, fp, onsets, strict=True)
    ]
    return int(f1_scores(all_tp, all_fp, all_onsets).argmax()), folds


def _spreads(folds: Sequence[Settings], axes: Axes) -> dict[str, Spread]:
    values = {name: np.array([fold[name] for fold in folds]) for name in axes}
    return {
        name: Spread(round(float(chosen.mean()), 9), round(float(chosen.std()), 9))
        for name, chosen in values.items()
    }
