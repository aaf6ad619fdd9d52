"""Scores and alarms as CSV."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

from analysis.evaluation import Summary, totals
from analysis.methods import Method
from analysis.spreadsheet import csv_text
from dashboard.results.models import Decision
from dashboard.results.scoreboard import MethodScores, Scoreboard

POOLED = "(all videos)"
SCORE_COLUMNS = (
    *("video", "detector", "counter", "protocol", "tp", "fp", "fn", "precision", "recall", "f1"),
    *("false_alarms_per_hour", "time_in_alarm", "median_delay_s"),
    *("f1_low", "f1_high", "shifted_f1", "p_value", "midpoint_f1", "mask", "left_out"),
)
ALARM_COLUMNS = ("video", "frame", "time_s", "detector", "counter", "outcome", "review", "note")


def scores_csv(rows: Iterable[dict[str, Any]]) -> str:
    """Each row maps some of SCORE_COLUMNS to values."""
    return csv_text(SCORE_COLUMNS, ([row.get(name) for name in SCORE_COLUMNS] for row in rows))


def pooled_row(summary: Summary) -> dict[str, Any]:
    low, high = summary.f1_interval or (None, None)
    interval = {"video": POOLED, "f1_low": low, "f1_high": high}
    return interval | summary.totals.to_json() | asdict(summary.chance)


def score_rows(board: Scoreboard, methods: Iterable[Method]) -> Iterator[dict[str, Any]]:
    for method in methods:
        scores = board.score(method)
        about = _names(method) | {"protocol": board.protocol.name}
        for video in board.videos:
            row = about | {"video": video.name, "mask": video.mask and video.mask.name}
            if outcome := scores.outcomes.get(video.pk):
                yield row | totals([outcome], board.protocol).to_json()
            else:
                yield row | {"left_out": scores.left_out[video.pk]}
        yield about | pooled_row(scores.summary)


def alarms_csv(board: Scoreboard, scores: MethodScores) -> str:
    method = scores.method
    decided = Decision.objects.filter(video__project=board.project, method_key=method.key)
    decisions = {
        (each.video_id, each.frame): ("confirmed" if each.confirmed else "dismissed", each.note)
        for each in decided
    }
    rows = []
    for video in board.videos:
        for frame, time_s, outcome in scores.alarms_in(video):
            review = decisions.get((video.pk, frame), (None, None))
            rows.append(
                [video.name, frame, round(time_s, 6), *_names(method).values(), outcome, *review]
            )
    return csv_text(ALARM_COLUMNS, rows)


def _names(method: Method) -> dict[str, Any]:
    return {
        "detector": method.detector.name,
        "counter": method.counter if method.uses_counter else None,
    }
