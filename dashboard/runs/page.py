"""What templates/runs/report.html needs, on the run's page, behind a link or in a file."""

from collections.abc import Mapping
from typing import Any

from django.core.paginator import Paginator
from django.urls import reverse

from dashboard.runs import tables
from dashboard.runs.charts import chart_data
from dashboard.runs.entries import left_out_by_reason
from dashboard.runs.facts import caption, facts
from dashboard.runs.models import Run
from dashboard.runs.report import Report

VIDEOS_PER_PAGE = 50


def existing_videos(run: Run) -> dict[str, int]:
    """The ids of the scored videos that have not been deleted since, by their names then."""
    ids = set(run.videos.values_list("pk", flat=True))
    return {name: entry.video_id for name, entry in run.scored.items() if entry.video_id in ids}


def video_links(run: Run, report: Report) -> dict[str, str]:
    query = f"?run={run.pk}"
    if report.protocol.name != run.recipe.protocol:
        query += f"&protocol={report.protocol.name}"
    videos = existing_videos(run)
    return {name: reverse("video", args=[pk]) + query for name, pk in videos.items()}


def report_context(
    run: Run, report: Report, links: Mapping[str, str], page_number: str | None
) -> dict[str, Any]:
    """With no `page_number`, the table lists every video."""
    recipe = run.recipe
    per_page = len(report.videos) if page_number is None else VIDEOS_PER_PAGE
    page = Paginator(report.videos, per_page).get_page(page_number)
    return {
        "run": run,
        "report": report,
        "protocol": report.protocol,
        "headline": tables.HEADLINES[recipe.tune],
        "has_own_settings": not (recipe.is_external or recipe.axes)
        and recipe.settings != recipe.method.settings,
        "from_alarms": sum(entry.marks_from_alarms for entry in run.scored.values()),
        "facts": facts(run, report.protocol),
        "left_out": left_out_by_reason(run.entries),
        "left_out_count": len(run.entries) - len(run.scored),
        "warnings": [(v.outcome.video, text) for v in page for text in v.outcome.warnings],
        "page": page,
        "video_table": tables.video_table(recipe, report, page, links),
        "tag_table": tables.tag_table(recipe, report),
        "class_table": tables.class_table(report),
        "settings_table": tables.settings_table(recipe, report),
        "heat_maps": [
            " by ".join(caption(recipe, name) for name in (each.down, each.across) if name)
            for each in report.heat_maps
        ],
        "charts": chart_data(run, report, links),
    }
