"""A run as plain JSON values, for downloads, the API and the video's page."""

from dataclasses import asdict
from typing import Any

from analysis.evaluation import totals
from dashboard.runs.entries import Entry
from dashboard.runs.models import Run
from dashboard.runs.report import GroupScore, Report, VideoScore


def run_json(run: Run, protocol: str = "") -> dict[str, Any]:
    """The keys of `tritwatch evaluate --json`, and more. Scores come once `state` is "done"."""
    recipe = run.recipe
    document = {
        "id": run.pk,
        "number": run.number,
        "title": run.title,
        "state": str(run.state),
        "error": run.job.error if run.job and not run.finished_at else "",
        "created_at": run.created_at.isoformat(),
        "version": run.version,
        **method_json(run),
        "tune": recipe.tune,
        "optimistic": recipe.tune == "all",
        "settings": recipe.settings,
        "grid": recipe.axes,
        "tags": recipe.tags,
        "group_tags": recipe.group_tags,
        "labeller": recipe.labeller or None,
        "left_out": [
            {"id": entry.video_id, "video": entry.name, "cause": entry.left_out}
            for entry in run.entries
            if entry.left_out
        ],
    }
    return document | _results_json(run, run.report(protocol)) if run.finished_at else document


def video_json(run: Run, video_id: int, protocol: str = "") -> dict[str, Any] | None:
    """What the run found in one video, or None if it did not score it."""
    report = run.report(protocol)
    for video in report.videos:
        outcome = video.outcome
        if run.scored[outcome.video].video_id == video_id:
            return {
                "title": str(run),
                "url": f"{run.get_absolute_url()}?protocol={report.protocol.name}",
                **method_json(run),
                "settings": outcome.settings,
                "protocol": asdict(report.protocol),
                "alarms_s": outcome.alarms_s,
                "onsets_s": outcome.onsets_s,
            }
    return None


def method_json(run: Run) -> dict[str, Any]:
    recipe = run.recipe
    uses_counter = not recipe.is_external and recipe.method.uses_counter
    return {
        "detector": recipe.detector,
        "external": recipe.is_external,
        "counter": recipe.counter if uses_counter else None,
        **(
            dict.fromkeys(asdict(recipe.sampling))
            if recipe.is_external
            else asdict(recipe.sampling)
        ),
    }


def _results_json(run: Run, report: Report) -> dict[str, Any]:
    return {
        "protocol": asdict(report.protocol),
        **report.summary.to_json(),
        "tuned_on_all": report.optimistic and report.optimistic.to_json(),
        "groups": [_group_json(group) for group in report.groups],
        "by_tag": {tag: summary.to_json() for tag, summary in report.by_tag.items()},
        "by_class": {label: score._asdict() for label, score in report.by_class.items()},
        "by_window_width": [score._asdict() for score in report.widths],
        "videos": [_scored_json(run.scored[v.outcome.video], v, report) for v in report.videos],
    }


def _group_json(group: GroupScore) -> dict[str, Any]:
    folds = {name: spread._asdict() for name, spread in group.folds.items()}
    return {"tag": group.tag, "videos": group.videos, "best": group.best, "folds": folds}


def _scored_json(entry: Entry, video: VideoScore, report: Report) -> dict[str, Any]:
    outcome = video.outcome
    return {
        "id": entry.video_id,
        "video": entry.name,
        "sha256": entry.sha256,
        "tags": entry.tags,
        "marks_by": entry.whose,
        "mask": entry.mask or None,
        "onsets_s": outcome.onsets_s,
        "onset_frames": video.onset_frames,
        "onset_labels": [onset.label for onset in outcome.onsets],
        "alarms_s": list(outcome.alarms_s),
        "alarm_frames": video.alarm_frames,
        "alarm_kinds": video.match.alarm_kinds,
        **totals([outcome], report.protocol).to_json(),
        "settings": outcome.settings,
        "warnings": list(outcome.warnings),
    }
