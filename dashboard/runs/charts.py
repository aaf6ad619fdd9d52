"""What a run's charts draw. static/js/runs/ reads it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from dashboard.runs.facts import caption, chosen_in_words
from dashboard.runs.models import Run
from dashboard.runs.report import Report, VideoScore
from dashboard.runs.tables import by_tuning


def chart_data(run: Run, report: Report, links: Mapping[str, str]) -> dict[str, Any]:
    """`links` has an address for each video that can be opened; a frame is added to its query."""
    recipe = run.recipe
    return {
        "name": f"run-{run.number}-{report.protocol.name}",
        "protocol": asdict(report.protocol),
        "midpoint_f1": report.summary.chance.midpoint_f1,
        "timeline": [_row(video, links) for video in report.videos],
        "widths": [score._asdict() for score in report.widths],
        "axes": {
            name: {"title": caption(recipe, name), "values": values}
            for name, values in recipe.axes.items()
        },
        "heat_maps": [heat_map.model_dump() for heat_map in report.heat_maps],
        "grid": [
            [tally.recall, tally.precision, tally.f1, chosen_in_words(recipe, values)]
            for values, tally in report.grid_points
            if tally.precision is not None
        ],
        "results": [
            {"title": title, **summary.totals.to_json()}
            for title, summary in by_tuning(recipe, report).items()
        ],
    }


def _row(video: VideoScore, links: Mapping[str, str]) -> dict[str, Any]:
    outcome = video.outcome
    return {
        "name": outcome.video,
        "url": links.get(outcome.video),
        "end_s": round(outcome.last_frame_s, 3),
        "gaps_s": outcome.gaps_s,
        "moments": [[round(m.time_s, 3), m.frame, m.outcome, m.label] for m in video.moments()],
    }
