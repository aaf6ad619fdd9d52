"""Tables that also describe the normal footage, whose rows must not all become onsets."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby, pairwise

from analysis.label_formats.model import Label

NORMAL = {"normal", "neutral", "nothing", "no event", "no anomaly"}
# Outside a table of every frame, 0 is as likely to be the number of a class.
_OFF = {*NORMAL, "0", "0.0", "false", "no", "none"}
_ON = {"1", "1.0", "true", "yes"}
_FEWEST_SAMPLED_STEPS = 20
_MOST_ROUNDING_RATIO = 1.5


def events_among(rows: list[Label]) -> tuple[list[Label], list[str]]:
    """The rows that mark an event, and a notice if that is not all of them."""
    if series := _as_series(rows):
        events = [event for of_video in series for event in _runs(of_video)]
        return events, ["The rows label evenly spaced frames, so each abnormal run is one mark."]
    events = [row for row in rows if row.label not in NORMAL]
    normal = len(rows) - len(events)
    return events, [f"Rows labelled as normal mark nothing: {normal:,}."] if normal else []


def _as_series(rows: list[Label]) -> list[list[Label]] | None:
    """Each video's rows in order, if they give the state of every frame, or of every nth."""
    if not any(row.label in _OFF for row in rows):
        return None
    by_video = defaultdict(list)
    for row in rows:
        if (row.end_frame, row.end_time_s) != (None, None):
            return None
        by_video[row.video].append(row)
    series = [sorted(of_video, key=_position) for of_video in by_video.values()]
    steps = [[b - a for a, b in pairwise(map(_position, of_video))] for of_video in series]
    if all(row.frame is not None for row in rows) and set().union(*steps) == {1}:
        return series
    are_even = all(max(own) <= _MOST_ROUNDING_RATIO * min(own) for own in steps if own)
    return series if are_even and max(map(len, steps)) >= _FEWEST_SAMPLED_STEPS else None


def _position(row: Label) -> float:
    return (row.time_s or 0) if row.frame is None else row.frame


def _runs(rows: list[Label]) -> list[Label]:
    runs = [list(run) for label, run in groupby(rows, lambda row: row.label) if label]
    return [
        replace(
            run[0],
            end_frame=run[-1].frame,
            end_time_s=run[-1].time_s,
            label=None if run[0].label in _ON else run[0].label,
        )
        for run in runs
        if run[0].label not in _OFF
    ]
