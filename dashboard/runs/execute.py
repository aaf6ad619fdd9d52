"""The job that turns a run's snapshot into results."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils import timezone

from analysis import __version__
from analysis.errors import InputError
from analysis.methods import MANUAL
from analysis.outcomes import Outcome
from analysis.signals import Signals
from analysis.tuning import Case, evaluate
from analysis.tuning_results import Evaluation
from analysis.video.info import Progress
from dashboard.jobs.attempts import Attempt
from dashboard.results.series import load_signals
from dashboard.runs.entries import Entry, with_left_out
from dashboard.runs.models import ENTRIES, SUMMARY, Run
from dashboard.runs.recipe import Recipe
from dashboard.runs.report import Report, build_report
from dashboard.runs.snapshot import COUNTABLE, Series
from dashboard.videos.models import Video
from dashboard.videos.signals import measure_missing

COUNTING_SHARE = 0.7


def execute(attempt: Attempt) -> None:
    run = Run.objects.get(pk=attempt.subject_id)
    videos = run.videos.select_related("job", "mask").in_bulk()
    for entry in run.scored.values():
        if (video := videos.get(entry.video_id)) is None:
            entry.left_out = "it was deleted"
        elif video.given_fps != entry.given_fps or not video.is_playable:
            entry.left_out = "its frame rate was changed while the run waited"
    present = [(entry, videos[entry.video_id]) for entry in run.entries if not entry.left_out]
    try:
        score = _score_given_alarms if run.recipe.is_external else _score_detector
        reports = score(run, present, attempt)
    except InputError as error:
        raise with_left_out(error, run.entries) from None

    with attempt.commit():
        run.entries_json = ENTRIES.dump_json(run.entries).decode()
        run.video_count = len(reports[0].videos)
        run.version, run.finished_at = __version__, timezone.now()
        run.save(update_fields=["entries_json", "video_count", "version", "finished_at"])
        # By way of the table itself, because `run.videos` does not see those in the bin.
        dropped = [entry.video_id for entry in run.entries if entry.series and entry.left_out]
        Run.videos.through.objects.filter(run=run, video_id__in=dropped).delete()
        for report in reports:
            protocol = report.protocol
            run.results.create(
                protocol=protocol.name,
                window=f"\N{MINUS SIGN}{protocol.before_s:g} to +{protocol.after_s:g} s",
                summary_json=SUMMARY.dump_json(report.summary).decode(),
                report_json=report.model_dump_json(),
            )


def _score_detector(
    run: Run, present: Sequence[tuple[Entry, Video]], attempt: Attempt
) -> list[Report]:
    recipe, series = run.recipe, Series(run.videos.all(), run.recipe)
    cases = {}
    for number, (entry, video) in enumerate(present):
        start, stop = (COUNTING_SHARE * done / len(present) for done in (number, number + 1))
        attempt.report(start)
        # A mask may have changed while the run waited: record what is really read.
        entry.mask, entry.series = series.describe(video)
        try:
            signals = _signals(video, recipe, attempt, attempt.part(start, stop))
        except InputError as error:
            entry.left_out = str(error).removesuffix(".")
        else:
            cases[entry.name] = Case(entry.name, signals, entry.onsets, entry.tags)

    def frames_at(name: str, times_s: Sequence[float]) -> list[int]:
        signals = cases[name].signals
        frames: list[int] = signals.frames[signals.times_s.searchsorted(times_s)].tolist()
        return frames

    reports = []
    share = (1 - COUNTING_SHARE) / len(recipe.protocols)
    # Each protocol gets its own search: settings chosen under one would shortchange the other.
    for number, protocol in enumerate(recipe.protocols.values()):
        start = COUNTING_SHARE + number * share
        evaluation = evaluate(
            list(cases.values()),
            recipe.method.detector,
            recipe.settings,
            protocol,
            tune=recipe.tune,
            axes=recipe.axes,
            group_tags=recipe.group_tags,
            progress=attempt.part(start, start + share),
        )
        reports.append(build_report(evaluation, run.scored, frames_at))
    return reports


def _signals(video: Video, recipe: Recipe, attempt: Attempt, progress: Progress) -> Signals:
    source = recipe.method.source
    if source != MANUAL and video.state in COUNTABLE:
        measure_missing(video, [source], recipe.sampling, attempt.scratch, progress)
    signals = load_signals(video, source, recipe.sampling)
    # Boxes are most of a file's size, and scoring never reads them.
    return replace(signals, boxes=signals.boxes[:0].copy())


def _score_given_alarms(
    run: Run, present: Sequence[tuple[Entry, Video]], attempt: Attempt
) -> list[Report]:
    recipe = run.recipe
    outcomes: list[Outcome] = []
    frames = {}
    for entry, video in present:
        attempt.report(COUNTING_SHARE * len(outcomes) / len(present))
        table, alarms_s = video.table, (recipe.given_alarms_s or {})[video.pk]
        frames[entry.name] = [table.frame_at(time_s) or 0 for time_s in alarms_s]
        outcomes.append(
            Outcome(
                video=entry.name,
                onsets=entry.onsets,
                alarms_s=alarms_s,
                footage_s=table.footage_s,
                last_frame_s=float(table.times_s[-1]),
                tags=entry.tags,
                gaps_s=table.gaps_s,
            )
        )
    if not outcomes:
        raise InputError("No video can be scored.")
    return [
        build_report(
            Evaluation(recipe.detector, {}, protocol, recipe.tune, outcomes),
            run.scored,
            lambda name, _: frames[name],
        )
        for protocol in recipe.protocols.values()
    ]
