"""Giving or correcting the frame rate of a file that states none."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos.models import Video
from dashboard.videos.processing import give_rate
from dashboard.web import Request, cleaned


class RateForm(forms.Form):
    fps = forms.FloatField(label="Frames per second")


@require_POST
def rate(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    give_rate(video, cleaned(RateForm(request.POST))["fps"])
    return redirect(video)
