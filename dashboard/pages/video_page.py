"""A video's own page: the player and the marks or, before it can be played, how far it is."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard.labels.changes import account_key
from dashboard.labels.marks import MAX_NOTE_LENGTH
from dashboard.labels.visible import marks_state
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.teams.assignments import next_for
from dashboard.videos.models import Video
from dashboard.videos.processing import takes_rate
from dashboard.web import Request

# Named in the page's head, so that the browser fetches them together and not import by import.
MODULES = [
    *(f"js/common/{name}.js" for name in ("dom", "format", "http", "plotly")),
    *(
        f"js/video/{name}.js"
        for name in (
            *("actions", "frame_table", "keys", "mark_editor", "mark_list", "marks"),
            *("mask_shapes", "modes", "neighbours", "outbox", "player", "preview", "status"),
            *("timeline", "timeline_drawing", "transport", "view"),
        )
    ),
]


@require_safe
def video_page(request: Request, video_id: int) -> HttpResponse:
    rows = Video.objects.select_related("project", "job", "mask")
    video = fetch(request.user, rows, Role.VIEWER, pk=video_id)
    project = video.project
    context = {
        "project": project,
        "video": video,
        "tags": [tag.name for tag in video.tags.all()],
        "previous": project.videos.filter(name__lt=video.name).last(),
        "next": project.videos.filter(name__gt=video.name).first(),
        "takes_rate": takes_rate(video),
    }
    if not video.is_playable:
        return render(request, "videos/page_waiting.html", context)
    start = {
        "videoId": video.pk,
        "account": account_key(request.user),
        "username": request.user.username,
        "mayLabel": project.may_label,
        "classes": project.classes,
        "mask": video.mask.polygons if video.mask else [],
        "state": marks_state(video, request.user),
    }
    context |= {"start": start, "modules": MODULES, "max_note_length": MAX_NOTE_LENGTH}
    return render(request, "videos/page.html", context)


@require_safe
def progress(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    if video.is_playable or not (video.job and video.job.is_active):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "videos/page_progress.html", {"video": video})


@require_safe
def next_to_review(request: Request, video_id: int) -> HttpResponse:
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    return redirect(next_for(request.user, video) or video.project)
