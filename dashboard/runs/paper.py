"""The paper's Tables 4 to 7 for a project: each counter, with each camera view tuned on its own."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.db import transaction

from analysis.detectors import DETECTORS
from analysis.errors import InputError
from analysis.methods import MANUAL
from analysis.scoring import PROTOCOLS
from analysis.views_file import PAPER_VIEWS
from analysis.wording import some_of
from dashboard.labels.models import ManualCount
from dashboard.projects.models import Project
from dashboard.runs import tables
from dashboard.runs.actions import start_run
from dashboard.runs.entries import left_out_by_reason
from dashboard.runs.models import PaperTables, Run
from dashboard.runs.recipe import Recipe, recipe_for
from dashboard.runs.report import GroupScore, Report
from dashboard.runs.tables import Column, Table

NO_MANUAL_COUNTS = "The project has no manual counts. It needs two counted videos of each view."
ROW_TITLES = {
    MANUAL: "manual (MC)",
    "flow": "flow (COF)",
    "cascade": "cascade (CD)",
    "blobs": "blobs (BD)",
}


@transaction.atomic
def start_paper_tables(
    project: Project, user: User, views: Sequence[str] = PAPER_VIEWS
) -> PaperTables:
    """With the paper's grid and windows, whatever the project has made its own."""
    if len(set(views)) != len(PAPER_VIEWS):
        raise InputError("The paper's tables need two different tags, one for each camera view.")
    paper = project.paper_tables.create()
    for counter in ROW_TITLES:
        recipe = recipe_for(
            project,
            detector="trit",
            counter=counter,
            settings=DETECTORS["trit"].settings(),
            group_tags=views,
            protocol="paper",
            windows={name: (each.before_s, each.after_s) for name, each in PROTOCOLS.items()},
        )
        try:
            start_run(project, user, recipe, paper)
        except InputError as error:
            if counter != MANUAL:
                raise
            is_begun = ManualCount.objects.filter(video__in=project.videos.all()).exists()
            paper.skipped[counter] = str(error) if is_begun else NO_MANUAL_COUNTS
    paper.save()
    return paper


def paper_tables(runs: Sequence[Run], protocol: str) -> list[Table]:
    """From those of the runs that have finished."""
    done = {ROW_TITLES[r.recipe.counter]: (r, r.report(protocol)) for r in runs if r.finished_at}
    if not done:
        return []
    recipe = next(iter(done.values()))[0].recipe
    links = {
        title: f"{run.get_absolute_url()}?protocol={report.protocol.name}"
        for title, (run, report) in done.items()
    }
    reports = {title: report for title, (_, report) in done.items()}
    settings = Table(
        "Table 4: chosen settings",
        [Column("Counter"), Column("View"), *tables.settings_columns(recipe)],
        [
            [title, group.tag, *tables.settings_values(recipe, group)]
            for title, report in reports.items()
            for group in report.groups
        ],
        tables.settings_note(recipe),
        links,
    )
    by_view = [
        _scores(
            f"Table {5 + number}: {view} videos",
            recipe,
            {title: report.groups[number] for title, report in reports.items()},
            links,
        )
        for number, view in enumerate(recipe.group_tags)
    ]
    return [settings, *by_view, _scores("Table 7: both views pooled", recipe, reports, links)]


def omissions(paper: PaperTables, runs: Sequence[Run]) -> list[tuple[str, str]]:
    """The counters that have no rows, and the videos that a counter's rows lack, with reasons."""
    found = [(counter, f"Not run. {reason}") for counter, reason in paper.skipped.items()]
    for run in runs:
        counter = run.recipe.counter
        if not run.finished_at:
            found.append((counter, (run.job and run.job.error) or "Its run was stopped."))
        for reason, names in left_out_by_reason(run.entries).items():
            found.append((counter, f"{some_of(names)} ({reason})."))
    return found


def _scores(
    title: str, recipe: Recipe, scores: Mapping[str, GroupScore | Report], links: Mapping[str, str]
) -> Table:
    """Held-out and tuned figures have chance levels of their own, so each gets a row."""
    columns = [Column("Counter"), Column("Settings"), *tables.score_columns()]
    rows = [
        [counter, tuning, *tables.score_values(summary)]
        for counter, score in scores.items()
        for tuning, summary in tables.by_tuning(recipe, score).items()
    ]
    return Table(title, columns, rows, tables.CHANCE_NOTE, links)
