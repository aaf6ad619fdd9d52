from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.upkeep import bin
from dashboard.videos.models import Video
from dashboard.web import Request


@require_POST
def delete_video(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.OWNER, pk=video_id)
    bin.bin_videos(Video.objects.filter(pk=video.pk))
    _say_binned(request, video.name)
    return redirect(video.project)


@require_POST
def delete_project(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.OWNER, pk=project_id)
    bin.bin_project(project)
    _say_binned(request, project.name)
    return redirect("project-list")


def _say_binned(request: Request, name: str) -> None:
    messages.success(
        request,
        f"{name} is in the bin. For {settings.BIN_DAYS} days you can restore it: "
        "choose Bin in the menu under your name.",
    )


def bin_page(request: Request) -> HttpResponse:
    owned = Project.with_binned.filter(memberships__user=request.user, memberships__role=Role.OWNER)
    projects = owned.exclude(binned_at=None)
    videos = Video.with_binned.filter(project__in=owned.filter(binned_at=None))
    rows: list[Project | Video] = [
        *projects.order_by("-binned_at"),
        *videos.exclude(binned_at=None).select_related("project").order_by("-binned_at", "name"),
    ]
    entries = [(row, bin.removal_time(row.binned_at)) for row in rows if row.binned_at]
    return render(request, "upkeep/bin.html", {"entries": entries, "days": settings.BIN_DAYS})


@require_POST
def binned_video(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video.with_binned.exclude(binned_at=None), Role.OWNER, pk=video_id)
    if "remove" in request.POST:
        bin.purge_videos(Video.with_binned.filter(pk=video.pk))
    else:
        bin.restore_video(video)
    return _back_to_bin(request, video.name)


@require_POST
def binned_project(request: Request, project_id: int) -> HttpResponse:
    binned = Project.with_binned.exclude(binned_at=None)
    project = fetch(request.user, binned, Role.OWNER, pk=project_id)
    (bin.purge_project if "remove" in request.POST else bin.restore_project)(project)
    return _back_to_bin(request, project.name)


def _back_to_bin(request: Request, name: str) -> HttpResponse:
    outcome = "removed for good" if "remove" in request.POST else "restored"
    messages.success(request, f"{name} has been {outcome}.")
    return redirect("bin")
