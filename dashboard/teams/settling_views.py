"""The page on which an owner settles one video."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods
from pydantic import RootModel

from dashboard.labels.blind import open_videos, require_open
from dashboard.labels.marks import check_frame
from dashboard.labels.truth import truths
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.teams.settling import Step, apply_step, settling_state
from dashboard.videos.models import Video
from dashboard.web import Request, json_body


@require_http_methods(["GET", "POST"])
def settle(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.OWNER, pk=video_id)
    require_open(video, request.user)
    check_frame(video, 0)
    if request.method == "POST":
        apply_step(video, request.user, json_body(request, RootModel[Step]).root)
        return JsonResponse(settling_state(video))
    project = video.project
    others = open_videos(project, request.user).exclude(pk=video.pk)
    disputed = project.videos.filter(pk__in=truths(others).disputed)
    context = {
        "project": project,
        "video": video,
        "next": video.next_among(disputed),
        "start": {"videoId": video.pk, "classes": project.classes, "state": settling_state(video)},
    }
    return render(request, "teams/settle.html", context)
