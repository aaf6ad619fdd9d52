"""The files that a run, or the paper's tables, can be saved as."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from analysis.evaluation import Summary, totals
from analysis.spreadsheet import csv_text
from dashboard.results.score_table import SCORE_COLUMNS, pooled_row
from dashboard.runs import tables
from dashboard.runs.documents import method_json, run_json
from dashboard.runs.facts import facts
from dashboard.runs.models import PaperTables, Run
from dashboard.runs.paper import omissions, paper_tables
from dashboard.runs.report import GroupScore, Report
from dashboard.sharing.latex import latex_tables
from dashboard.sharing.offline import offline_report

CONTENT_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "tex": "text/x-tex",
}
MOMENT_COLUMNS = ("video", "frame", "time_s", "what", "outcome", "label")


def run_scores_csv(run: Run, protocol: str) -> str:
    """A row for each video, scored or left out; then for each tag; then for all."""
    report = run.report(protocol)
    rows: list[dict[str, Any]] = [
        {"video": video.outcome.video, "mask": run.scored[video.outcome.video].mask}
        | totals([video.outcome], report.protocol).to_json()
        | {"tuning": tables.HEADLINES[run.tune], **video.outcome.settings}
        for video in report.videos
    ]
    rows += [{"video": e.name, "left_out": e.left_out} for e in run.entries if e.left_out]
    for tag, summary in report.by_tag.items():
        rows.append(_pooled(summary, tables.HEADLINES[run.tune], tag))
    rows += _both_tunings(run, report, "")
    about = _about(run, report)
    return _scores_csv([about | row for row in rows], list(run.recipe.axes))


def paper_scores_csv(paper: PaperTables, runs: Sequence[Run], protocol: str) -> str:
    rows = []
    settings: dict[str, None] = {}
    for run in (run for run in runs if run.finished_at):
        report = run.report(protocol)
        about = _about(run, report)
        for group in report.groups:
            held_out, tuned = _both_tunings(run, group, group.tag)
            for name, spread in group.folds.items():
                held_out |= {name: spread.mean, f"{name}_deviation": spread.deviation}
                tuned[name] = group.best[name]
                settings |= dict.fromkeys([name, f"{name}_deviation"])
            rows += [about | held_out, about | tuned]
        rows += [about | row for row in _both_tunings(run, report, "")]
    rows += [{"counter": counter, "left_out": text} for counter, text in omissions(paper, runs)]
    return _scores_csv(rows, list(settings))


def run_moments_csv(run: Run, protocol: str) -> str:
    rows = [
        [video.outcome.video, moment.frame, round(moment.time_s, 6), *moment[2:]]
        for video in run.report(protocol).videos
        for moment in video.moments()
    ]
    return csv_text(MOMENT_COLUMNS, rows)


def run_latex(run: Run, protocol: str) -> str:
    recipe, report = run.recipe, run.report(protocol)
    all_tables = [
        tables.totals_table(recipe, report),
        tables.settings_table(recipe, report),
        tables.tag_table(recipe, report),
        tables.class_table(report),
        tables.video_table(recipe, report, report.videos, {}),
    ]
    remarks = [f"{what}: {value}" for what, value in facts(run, report.protocol).items()]
    remarks += [f"Left out: {e.name} ({e.left_out})" for e in run.entries if e.left_out]
    return latex_tables(all_tables, f"{run.title}, protocol {report.protocol}", remarks)


def paper_latex(paper: PaperTables, runs: Sequence[Run], protocol: str) -> str:
    remarks = [f"Left out of {counter}: {text}" for counter, text in omissions(paper, runs)]
    subject = f"Protocol {runs[-1].recipe.protocol_named(protocol)}"
    return latex_tables(paper_tables(runs, protocol), subject, remarks)


def run_json_text(run: Run, protocol: str) -> str:
    return json.dumps(run_json(run, protocol), indent=1, ensure_ascii=False)


RUN_FILES: dict[str, Callable[[Run, str], str]] = {
    "report.html": offline_report,
    "scores.csv": run_scores_csv,
    "alarms.csv": run_moments_csv,
    "results.json": run_json_text,
    "tables.tex": run_latex,
}
PAPER_FILES: dict[str, Callable[[PaperTables, Sequence[Run], str], str]] = {
    "tables.csv": paper_scores_csv,
    "tables.tex": paper_latex,
}


def _about(run: Run, report: Report) -> dict[str, Any]:
    protocol = report.protocol
    window = {"before_s": protocol.before_s, "after_s": protocol.after_s}
    return method_json(run) | {"protocol": protocol.name} | window


def _pooled(summary: Summary, tuning: str, tag: str) -> dict[str, Any]:
    row = pooled_row(summary) | {"tuning": tuning, "verdict": summary.verdict}
    return row | {"video": f"(tagged {tag})"} if tag else row


def _both_tunings(run: Run, score: Report | GroupScore, tag: str) -> list[dict[str, Any]]:
    summaries = tables.by_tuning(run.recipe, score)
    return [_pooled(summary, tuning, tag) for tuning, summary in summaries.items()]


def _scores_csv(rows: Sequence[dict[str, Any]], settings: Sequence[str]) -> str:
    """The columns of the project's own scores file come first, so one script reads both."""
    columns = [*SCORE_COLUMNS, "before_s", "after_s", "tuning", "verdict", *settings]
    return csv_text(columns, ([row.get(name) for name in columns] for row in rows))
