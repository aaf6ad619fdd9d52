from datetime import datetime
from typing import Any, Literal

from django.db.models import QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import BaseModel, Field

from analysis.chance import Chance
from analysis.errors import InputError
from analysis.evaluation import Totals
from analysis.sampling import Sampling
from dashboard.api.common import Input, Paging, ProtocolName, Text, example
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.runs import actions
from dashboard.runs.access import fetch_run
from dashboard.runs.documents import run_json
from dashboard.runs.models import Run
from dashboard.runs.recipe import recipe_for
from dashboard.videos.models import Video
from dashboard.web import Request

router = Router(tags=["Runs"])
RUNS = "/projects/{int:project_id}/runs"
RUN = "/runs/{int:run_id}"
Document = dict[str, Any]


class RunInList(Schema):
    id: int
    number: int
    title: str
    state: str
    tune: str
    video_count: int
    created_at: datetime


class RunOut(BaseModel, extra="allow"):
    """All that the run's JSON download holds. The scores are null until `state` is `done`."""

    id: int
    number: int
    title: str
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    error: str
    total: Totals | None = None
    chance: Chance | None = None
    videos: list[Document] | None = None


class Scoring(Input):
    tags: list[Text] = Field([], max_length=100, description="Only videos with any of these.")
    labeller: Text = Field("", description="Score against this account, not the ground truth.")
    protocol: ProtocolName | None = None
    windows: dict[ProtocolName, tuple[float, float]] = Field(
        {}, description="By protocol: the seconds before and after an onset."
    )

    def choices(self, *apart_from: str) -> Document:
        return self.model_dump(exclude=set(apart_from), exclude_none=True)


class NewRun(Scoring):
    """What is left out is the project's default."""

    model_config = example(detector="trit", counter="flow", tune="none", settings={"tolerance": 3})

    detector: Text = ""
    counter: Text = ""
    settings: dict[Text, float | Text | list[float]] = {}
    tune: Literal["leave-one-out", "all", "none"] = "leave-one-out"
    axes: dict[Text, list[float]] | None = Field(None, description="Values to try.")
    group_tags: list[Text] = Field([], max_length=100, description="Tune each of these apart.")
    period_s: float | None = None
    stride: int | None = None


class AlarmsOfVideo(Input):
    """`video` is its id, or its name in the project."""

    video: int | Text
    alarms_s: list[float]


class ExternalRun(Scoring):
    model_config = example(detector="Mine", videos=[{"video": 1, "alarms_s": [4.2, 17.5]}])

    detector: Text
    videos: list[AlarmsOfVideo]

    def alarms_in(self, project: Project) -> dict[Video, list[float]]:
        known = {key: video for video in project.videos.all() for key in (video.pk, video.name)}
        alarms_s = {}
        for each in self.videos:
            if (video := known.get(each.video)) is None:
                raise InputError(f"There is no video {each.video!r} in this project.")
            if video in alarms_s:
                raise InputError(f"{video.name} is listed twice.")
            alarms_s[video] = each.alarms_s
        return alarms_s


@router.get(RUNS, response=list[RunInList], url_name="runs")
@paginate(Paging)
def list_runs(request: Request, project_id: int) -> QuerySet[Run]:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    return project.runs.defer("recipe_json", "entries_json").select_related("job")


@router.post(RUNS, response={201: RunOut}, url_name="runs")
def start_run(request: Request, project_id: int, given: NewRun) -> Status[Document]:
    """Poll the run until its `state` is neither `queued` nor `running`."""
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    asked = given.model_dump(include={"period_s", "stride"}, exclude_none=True)
    sampling = Sampling(**asked) if asked else None
    recipe = recipe_for(project, sampling=sampling, **given.choices("period_s", "stride"))
    return Status(201, run_json(actions.start_run(project, request.user, recipe)))


@router.post(f"{RUNS}/external", response={201: RunOut}, url_name="external-run")
def score_your_own_alarms(
    request: Request, project_id: int, given: ExternalRun
) -> Status[Document]:
    """Makes a run of any detector's alarms. List a video with `[]` if it raised none there."""
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    alarms_s, scoring = given.alarms_in(project), given.choices("detector", "videos")
    run = actions.run_from_alarms(project, request.user, given.detector, alarms_s, **scoring)
    return Status(201, run_json(run))


@router.get(RUN, response=RunOut, url_name="run")
def get_run(request: Request, run_id: int, protocol: ProtocolName | None = None) -> Document:
    return run_json(fetch_run(request.user, run_id), protocol or "")


@router.delete(RUN, response={204: None}, url_name="run")
def delete_run(request: Request, run_id: int) -> None:
    """For good, with its shared links. A run that is still going is stopped."""
    actions.delete(fetch_run(request.user, run_id, Role.OWNER))
