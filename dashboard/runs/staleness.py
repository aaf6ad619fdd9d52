"""Why repeating a run now could give another result."""

from collections import defaultdict
from collections.abc import Iterator

from analysis import __version__
from analysis.wording import some_of
from dashboard.runs.entries import Entry
from dashboard.runs.models import Run
from dashboard.runs.snapshot import take_snapshot


def why_out_of_date(*runs: Run) -> list[str]:
    """A sentence for each kind of change; none while the runs are current."""
    return list(dict.fromkeys(reason for run in runs for reason in _reasons(run)))


def _reasons(run: Run) -> Iterator[str]:
    then = {entry.video_id: entry for entry in run.entries if entry.series}
    now = {e.video_id: e for e in take_snapshot(run.project, run.recipe)}
    names = defaultdict(list)
    for video_id, entry in (then | now).items():
        for change in _changes(then.get(video_id), now.get(video_id)):
            names[change].append(entry.name)
    for change, changed in names.items():
        yield change.replace("{}", some_of(changed), 1)
    if run.version != __version__:
        yield f"Tritwatch went from version {run.version} to {__version__}."


def _changes(then: Entry | None, now: Entry | None) -> list[str]:
    if then is None:
        return ["{} can now be scored too."] if now and now.series else []
    if now is None:
        return ["{} would no longer be scored."]
    if not now.series:
        return [f"{{}} would no longer be scored ({now.left_out})."]
    changes = []
    if then.given_fps != now.given_fps:
        changes.append("The frame rate changed on {}.")
    elif then.onsets != now.onsets:
        changes.append("The marks changed on {}.")
    if then.tags != now.tags:
        changes.append("The tags changed on {}.")
    if then.series != now.series:
        changes.append(f"The {'counts' if then.mask == now.mask else 'mask'} changed on {{}}.")
    return changes
