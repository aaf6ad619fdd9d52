"""The JSON behind the charts and explanations of one video."""

from django import forms
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe

from analysis.detectors import DETECTORS
from analysis.methods import COUNTER_TITLES
from dashboard.labels.blind import require_open
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.results import panel
from dashboard.results.choices import chosen_method, chosen_protocol, chosen_sampling
from dashboard.videos import processing
from dashboard.videos.models import Video
from dashboard.web import Request, cleaned


class MomentForm(forms.Form):
    frame = forms.IntegerField(min_value=0, max_value=2**31)


def _open_video(request: Request, video_id: int) -> Video:
    videos = Video.objects.select_related("project", "mask", "job")
    video = fetch(request.user, videos, Role.VIEWER, pk=video_id)
    require_open(video, request.user)
    return video


@require_safe
def counts(request: Request, video_id: int) -> HttpResponse:
    video = _open_video(request, video_id)
    project = video.project
    about = {
        "video": video.name,
        "username": request.user.username,
        "project_id": project.pk,
        "may_manage": project.may_manage,
        "counters": COUNTER_TITLES,
        "default_detector": project.detector,
        "mask": video.mask and video.mask.name,
    }
    return JsonResponse(about | panel.count_curves(video, chosen_sampling(project, request.GET)))


@require_safe
def alarms(request: Request, video_id: int) -> HttpResponse:
    """Of every detector, or of the one that `only` names."""
    video, query = _open_video(request, video_id), request.GET
    project = video.project
    methods = [chosen_method(project, query, name) for name in query.getlist("only") or DETECTORS]
    sampling, protocol = chosen_sampling(project, query), chosen_protocol(project, query)
    return JsonResponse(panel.verdicts(video, methods, sampling, protocol))


@require_safe
def explanation(request: Request, video_id: int) -> HttpResponse:
    video, query = _open_video(request, video_id), request.GET
    method, sampling = chosen_method(video.project, query), chosen_sampling(video.project, query)
    frame = cleaned(MomentForm(query))["frame"]
    return JsonResponse(panel.explanation(video, method, sampling, frame))


@require_POST
def adopt(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.OWNER, pk=project_id)
    processing.adopt(
        project, chosen_method(project, request.GET), chosen_sampling(project, request.GET)
    )
    return JsonResponse({})
