"""Giving or correcting the frame rate of a file that states none."""

from django import forms
from django.db import transaction
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from analysis.frames import FrameTable
from analysis.video.info import check_duration
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos import library
from dashboard.videos.models import Video
from dashboard.web import Request, cleaned


class RateForm(forms.Form):
    fps = forms.FloatField(label="Frames per second")


def takes_rate(video: Video) -> bool:
    was_probed = video.frame_count is not None
    return was_probed and (video.given_fps is not None or not video.is_playable)


@transaction.atomic
def give_rate(video: Video, fps: float) -> None:
    """Marks and manual counts stay on their frames; their times follow the new rate."""
    if not takes_rate(video):
        raise InputError(f"{video.name} does not need a frame rate.")
    table = FrameTable.at_rate(video.frame_count or 0, fps)
    check_duration(table.duration_s, f"At {fps:g} frames a second, {video.name}")
    video.given_fps, video.duration_s = fps, None
    video.save(update_fields=["given_fps", "duration_s"])
    video.marks.update(time_s=F("frame") / fps)
    library.start_job(video)


@require_POST
def rate(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    give_rate(video, cleaned(RateForm(request.POST))["fps"])
    return redirect(video)
