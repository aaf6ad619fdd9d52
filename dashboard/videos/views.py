from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_POST, require_safe

from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos import library
from dashboard.videos.models import Video
from dashboard.videos.streaming import send_derived
from dashboard.videos.tags import replace_tags
from dashboard.web import Request, cleaned, redirect_back


class DetailsForm(forms.Form):
    name = forms.CharField()
    tags = forms.CharField(required=False)


@require_safe
def derived_file(request: Request, video_id: int, name: str) -> HttpResponseBase:
    return send_derived(request, fetch(request.user, Video, Role.VIEWER, pk=video_id), name)


@require_POST
def edit_details(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    details = cleaned(DetailsForm(request.POST))
    with transaction.atomic():
        library.rename(video, details["name"])
        replace_tags(video, details["tags"])
    return redirect_back(request)
