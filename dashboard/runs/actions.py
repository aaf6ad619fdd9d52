"""Starting runs, and acting on them. Bad input is refused before any job starts.

Projects come from `projects.access.fetch`, which notes the role of whoever is asking.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max

from analysis import __version__
from analysis.errors import InputError
from analysis.limits import MAX_TABLE_ROWS
from analysis.methods import MANUAL
from analysis.tuning import Truth, check_tunable
from dashboard.jobs.queue import cancel, enqueue
from dashboard.labels.blind import withheld_videos
from dashboard.labels.manual_counts import manual_signals
from dashboard.projects.models import Project
from dashboard.runs.entries import Entry, with_left_out
from dashboard.runs.models import ENTRIES, PaperTables, Run
from dashboard.runs.recipe import Recipe, recipe_for
from dashboard.runs.snapshot import Series, take_snapshot
from dashboard.videos import processing
from dashboard.videos.models import Video

MAX_NAME_LENGTH = 60


def start_run(
    project: Project, user: User, recipe: Recipe, paper_tables: PaperTables | None = None
) -> Run:
    entries = take_snapshot(project, recipe)
    if not recipe.is_external and recipe.method.source == MANUAL:
        _leave_out_unfinished_counts(project, recipe, entries)
    scored = [entry for entry in entries if not entry.left_out]
    _refuse_withheld(project, user, scored)
    try:
        if entries and not scored:
            raise InputError("No video can be scored.")
        truths = [Truth(entry.name, entry.onsets, entry.tags) for entry in scored]
        check_tunable(truths, recipe.tune, recipe.group_tags)
        if not any(entry.onsets for entry in scored):
            raise InputError("A run needs onsets to find, and no reviewed video has one.")
    except InputError as error:
        raise with_left_out(error, entries) from None

    with transaction.atomic():
        # Two runs that start at once must not take the same number.
        project.lock()
        run = project.runs.create(
            number=(project.runs.aggregate(last=Max("number"))["last"] or 0) + 1,
            title=recipe.detector if recipe.is_external else recipe.method.title,
            tune=recipe.tune,
            author=user,
            paper_tables=paper_tables,
            version=__version__,
            recipe_json=recipe.model_dump_json(),
            entries_json=ENTRIES.dump_json(entries).decode(),
            video_count=len(scored),
        )
        run.videos.set([entry.video_id for entry in scored])
        run.job = enqueue(_job_kind(run), run.pk)
        run.save(update_fields=["job"])
    return run


def repeat(run: Run, user: User) -> Run:
    """The same recipe on the project as it is now."""
    return start_run(run.project, user, run.recipe)


def run_from_alarms(
    project: Project,
    user: User,
    detector_name: str,
    alarms_s: Mapping[Video, Sequence[float]],
    **scoring: Any,
) -> Run:
    """Scores someone else's detector. An empty list says that it raised no alarm in that video.

    `scoring` takes `tags`, `labeller`, `protocol` and `windows`, as `recipe_for` does.
    """
    name = " ".join(detector_name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"A detector's name must have 1 to {MAX_NAME_LENGTH} plain characters.")
    if (total := sum(map(len, alarms_s.values()))) > MAX_TABLE_ROWS:
        raise InputError(f"There are {total:,} alarms; the limit is {MAX_TABLE_ROWS:,}.")
    for video, times_s in alarms_s.items():
        _check_alarms(project, video, times_s)
    given = {
        "detector": name,
        "counter": "",
        "settings": {},
        "given_alarms_s": {video.pk: sorted(times_s) for video, times_s in alarms_s.items()},
    }
    recipe = recipe_for(project, tune="none", **scoring).model_copy(update=given)
    return start_run(project, user, recipe)


def can_adopt(run: Run) -> bool:
    """New uploads have neither manual counts nor someone else's alarms."""
    return not run.recipe.is_external and run.recipe.method.source != MANUAL


@transaction.atomic
def adopt(run: Run, protocol: str = "", tag: str = "") -> None:
    """Makes the run's method, its sampling and the settings tuned on all of `tag` the default."""
    project, recipe = run.project, run.recipe
    if not can_adopt(run):
        raise InputError("New uploads cannot use this run's method, so it cannot be the default.")
    choices = {group.tag: group.best for group in run.report(protocol).groups}
    settings = (choices or {"": recipe.settings}).get(tag)
    if settings is None:
        raise InputError(f"Run {run.number} chose no settings for the tag {tag!r}.")
    counter = recipe.counter if recipe.method.uses_counter else ""
    method = project.method(recipe.detector, counter).with_settings(settings)
    processing.adopt(project, method, recipe.sampling)


def stop(run: Run) -> None:
    if run.job and run.is_active:
        cancel(run.job)


@transaction.atomic
def delete(run: Run) -> None:
    stop(run)
    run.delete()
    run.project.paper_tables.filter(runs=None).delete()


def _job_kind(run: Run) -> str:
    """A run that has to decode video waits with the other long jobs."""
    videos = run.videos.select_related("mask")
    needs_counting = Series(videos, run.recipe).needs_counting
    return "counting run" if any(map(needs_counting, videos)) else "run"


def _leave_out_unfinished_counts(project: Project, recipe: Recipe, entries: list[Entry]) -> None:
    """A snapshot opens no files, so it cannot tell whether every sample has been counted."""
    counted = {entry.video_id: entry for entry in entries if not entry.left_out}
    for video in project.videos.filter(pk__in=counted):
        try:
            manual_signals(video, recipe.sampling)
        except InputError as error:
            counted[video.pk].left_out = str(error)


def _refuse_withheld(project: Project, user: User, scored: Sequence[Entry]) -> None:
    withheld = set(withheld_videos(project, user).values_list("pk", flat=True))
    if names := [entry.name for entry in scored if entry.video_id in withheld]:
        raise InputError(
            f"Labelling is blind, and you have not finished {len(names)} of these videos, "
            f"such as {names[0]}."
        )


def _check_alarms(project: Project, video: Video, times_s: Sequence[float]) -> None:
    if video.project_id != project.pk:
        raise InputError(f"Video {video.pk} is not in this project.")
    if not video.is_playable:
        raise InputError(f"{video.name} is not ready, so alarms cannot be placed in it.")
    table = video.table
    for time_s in times_s:
        if table.frame_at(time_s) is None:
            raise InputError(
                f"{video.name} lasts {table.duration_s:g} s, so it has no moment at {time_s:g} s."
            )
