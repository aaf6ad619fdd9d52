"""The review queue: alarms to confirm or dismiss, and onsets that were missed."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from analysis.events import Event
from analysis.methods import Method
from analysis.scoring import match
from dashboard.labels.marks import add_mark, change_mark
from dashboard.labels.models import Mark
from dashboard.labels.truth import AGREED
from dashboard.results.models import Decision
from dashboard.results.scoreboard import MethodScores, Scoreboard
from dashboard.videos.models import Video


def queue(board: Scoreboard, scores: MethodScores) -> list[dict[str, Any]]:
    decided = Decision.objects.filter(video__project=board.project, method_key=scores.method.key)
    decisions = {(d.video_id, d.frame): describe(d) for d in decided.select_related("author")}
    return [
        item
        | {"video_id": video.pk, "video": video.name}
        | {
            "decision": None
            if item["kind"] == "missed"
            else decisions.get((video.pk, item["frame"]))
        }
        for video in board.videos
        for item in sorted(_moments(board, scores, video), key=itemgetter("frame"))
    ]


def describe(decision: Decision) -> dict[str, Any]:
    return {"confirmed": decision.confirmed, "note": decision.note, "by": decision.author.username}


@transaction.atomic
def decide(
    video: Video, method: Method, frame: int, user: User, *, confirmed: bool, label: str, note: str
) -> Decision:
    """Confirming makes a mark, unless the alarm lies in the window of one that is there already.

    A second mark for the same event would count as an onset that was missed.
    """
    reopen(video, method, frame, user)
    board = Scoreboard(video.project, Video.objects.filter(pk=video.pk), video.project.protocol())
    alarms = {at: (time_s, kind) for at, time_s, kind in board.score(method).alarms_in(video)}
    if frame not in alarms:
        raise InputError(f"{video.name} no longer has an alarm at frame {frame}. Reload the page.")
    mark, truth = None, board.truths.by_video.get(video.pk)
    agreed = bool(truth and truth.whose == AGREED and video.project.may_manage)
    own = video.marks.filter(author=user, agreed=agreed, deleted=False, frame__gt=0)
    time_s, kind = alarms[frame]
    is_marked = match([time_s], list(own.values_list("time_s", flat=True)), board.protocol).tally.tp
    if confirmed and kind in ("false", None) and not is_marked:
        event = Event(frame, label=label, note=note)
        mark = add_mark(video, user, event, origin=Mark.Origin.ALARM, agreed=agreed)
    return video.decisions.create(
        method_key=method.key, frame=frame, confirmed=confirmed, note=note, author=user, mark=mark
    )


@transaction.atomic
def reopen(video: Video, method: Method, frame: int, user: User) -> None:
    """Takes back a decision, and the mark that it made if nobody has edited that since."""
    video.lock()
    decision = video.decisions.filter(method_key=method.key, frame=frame).first()
    if decision is None:
        return
    if decision.author != user and not video.project.may_manage:
        raise InputError(f"{decision.author} has decided this alarm. An owner can change that.")
    if decision.mark and decision.mark.version == 1:
        change_mark(decision.mark, user, deleted=True)
    decision.delete()


def _moments(board: Scoreboard, scores: MethodScores, video: Video) -> Iterator[dict[str, Any]]:
    for frame, time_s, kind in scores.alarms_in(video):
        yield {"frame": frame, "time_s": time_s, "kind": kind or "unscored"}
    if matched := scores.match(video):
        truth = board.truths.by_video[video.pk]
        events = [event for event in truth.events if event.is_onset]
        for event, onset, alarm in zip(events, truth.onsets, matched.alarm_of_onset, strict=True):
            if alarm is None:
                yield {"frame": event.frame, "kind": "missed"} | onset._asdict()
