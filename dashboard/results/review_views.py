from typing import Literal

from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, Field

from dashboard.labels.blind import require_open
from dashboard.labels.marks import MAX_NOTE_LENGTH
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.results import review
from dashboard.results.alarms import methods_of
from dashboard.results.score_views import open_scoreboard
from dashboard.videos.models import Video
from dashboard.web import Request, json_body

MOMENTS_PER_PAGE = 250


class Answer(BaseModel):
    detector: str
    counter: str
    frame: int = Field(ge=0, le=2**31 - 1)
    answer: Literal["confirm", "dismiss", "reopen"]
    label: str = ""
    note: str = Field("", max_length=MAX_NOTE_LENGTH, pattern=r"^[^\x00]*$")


@require_safe
def review_queue(request: Request, project_id: int) -> HttpResponse:
    board = open_scoreboard(request, project_id)
    project = board.project
    method = project.method(request.GET.get("detector", ""), request.GET.get("counter", ""))
    scores = board.score(method)
    moments = review.queue(board, scores)
    undecided = [n for n, m in enumerate(moments) if m["kind"] != "missed" and not m["decision"]]
    first_with_work = next(iter(undecided), 0) // MOMENTS_PER_PAGE + 1
    page = Paginator(moments, MOMENTS_PER_PAGE).get_page(request.GET.get("page", first_with_work))
    context = {
        "page": page,
        "project": project,
        "method": method,
        "methods": methods_of(project),
        "has_videos": bool(board.videos),
        "counting": len(scores.findings.missing),
        "queue": {
            "moments": page.object_list,
            "left_elsewhere": sum(n // MOMENTS_PER_PAGE + 1 != page.number for n in undecided),
            "detector": method.detector.name,
            "counter": method.counter,
        },
    }
    return render(request, "results/review.html", context)


@require_POST
def decide(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    require_open(video, request.user)
    given = json_body(request, Answer)
    alarm = video, video.project.method(given.detector, given.counter), given.frame, request.user
    if given.answer == "reopen":
        review.reopen(*alarm)
        return JsonResponse({"decision": None})
    confirmed = given.answer == "confirm"
    decision = review.decide(*alarm, confirmed=confirmed, label=given.label, note=given.note)
    return JsonResponse({"decision": review.describe(decision), "marked": bool(decision.mark)})
