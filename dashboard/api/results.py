"""Alarms and scores under a project's current settings. Unlike a run's, they follow every edit."""

from typing import Any

from ninja import Query, Router, Schema
from pydantic import BaseModel

from analysis.chance import Chance
from analysis.errors import InputError
from analysis.evaluation import Totals, totals
from analysis.methods import Method
from analysis.scoring import AlarmKind, Protocol
from dashboard.api.common import ProtocolName, Text
from dashboard.labels.blind import open_videos, require_open, withheld_videos
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.results.scoreboard import Scoreboard
from dashboard.videos.models import Video
from dashboard.web import Request

router = Router(tags=["Results"])


class Choices(Schema):
    """What is left out is the project's default."""

    detector: Text = ""
    counter: Text = ""
    protocol: ProtocolName | None = None


class MethodOut(BaseModel):
    detector: str
    counter: str | None
    settings: dict[str, Any]
    protocol: Protocol


class Alarm(BaseModel):
    """`kind` is null until the video has a ground truth."""

    frame: int
    time_s: float
    kind: AlarmKind | None


class Alarms(MethodOut):
    alarms: list[Alarm]


class VideoScore(BaseModel):
    id: int
    video: str
    marks_by: str
    onsets_s: list[float]
    alarms_s: list[float]
    tp: int
    fp: int
    fn: int
    f1: float | None


class LeftOut(BaseModel):
    id: int
    video: str
    cause: str


class Scores(MethodOut):
    """`optimistic` says that the settings were chosen in this project."""

    total: Totals
    chance: Chance
    f1_interval: list[float] | None
    verdict: str | None
    optimistic: bool
    videos: list[VideoScore]
    left_out: list[LeftOut]


@router.get("/videos/{int:video_id}/alarms", response=Alarms, url_name="alarms")
def get_alarms(request: Request, video_id: int, given: Query[Choices]) -> dict[str, Any]:
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    require_open(video, request.user)
    project = video.project
    protocol = project.protocol(given.protocol or "")
    board = Scoreboard(project, project.videos.filter(pk=video.pk), protocol)
    scores = board.score(project.method(given.detector, given.counter))
    if video.pk not in scores.findings.alarms:
        raise InputError(f"{video.name} has no alarms: {scores.findings.missing[video.pk]}.")
    alarms = [
        Alarm(frame=frame, time_s=time_s, kind=kind)
        for frame, time_s, kind in scores.alarms_in(video)
    ]
    return _describe(scores.method, protocol) | {"alarms": alarms}


@router.get("/projects/{int:project_id}/scores", response=Scores, url_name="scores")
def get_scores(request: Request, project_id: int, given: Query[Choices]) -> dict[str, Any]:
    """Pooled over the videos that have a ground truth, with the chance levels."""
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    protocol = project.protocol(given.protocol or "")
    board = Scoreboard(project, open_videos(project, request.user), protocol)
    scores = board.score(project.method(given.detector, given.counter))
    videos = [
        {"id": video_id, "video": outcome.video, "marks_by": board.truths.by_video[video_id].whose}
        | {"onsets_s": outcome.onsets_s, "alarms_s": outcome.alarms_s}
        | totals([outcome], protocol).to_json()
        for video_id, outcome in scores.outcomes.items()
    ]
    causes = {v: scores.left_out[v.pk] for v in board.videos if v.pk in scores.left_out}
    causes |= dict.fromkeys(withheld_videos(project, request.user), "it is still blind to you")
    return {
        **_describe(scores.method, protocol),
        **scores.summary.to_json(),
        "optimistic": scores.is_tuned,
        "videos": videos,
        "left_out": [LeftOut(id=v.pk, video=v.name, cause=cause) for v, cause in causes.items()],
    }


def _describe(method: Method, protocol: Protocol) -> dict[str, Any]:
    return {
        "detector": method.detector.name,
        "counter": method.counter if method.uses_counter else None,
        "settings": method.settings,
        "protocol": protocol,
    }
