from uuid import UUID

from django import forms
from django.http import Http404, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from analysis.count_files import place_counts
from analysis.limits import MAX_TABLE_BYTES
from dashboard.labels.blind import require_open
from dashboard.labels.changes import Batch, account_key, apply_changes
from dashboard.labels.manual_counts import counts_by_sample, store_counts
from dashboard.labels.marks import check_frame
from dashboard.labels.visible import marks_state, name_of, visible_marks
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos.models import Video
from dashboard.web import Request, cleaned, json_body


class CountsForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)
    replace = forms.BooleanField(required=False)


@require_safe
def marks(request: Request, video_id: int) -> JsonResponse:
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    return JsonResponse(marks_state(video, request.user))


@require_safe
def history(request: Request, video_id: int, mark_id: UUID) -> JsonResponse:
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    mark = get_object_or_404(visible_marks(video, request.user), pk=mark_id)
    lines = [
        {"who": name_of(line.by), "when": line.at, "what": line.what}
        for line in mark.history.select_related("by")
    ]
    return JsonResponse({"history": lines})


@require_POST
def changes(request: Request, video_id: int) -> JsonResponse:
    """The browser gives up its changes on a 400, 403 or 404 with an `error`, else tries again."""
    batch = json_body(request, Batch)
    if batch.account != account_key(request.user):
        return JsonResponse({"error": "Another account is signed in."}, status=401)
    try:
        video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    except Http404:
        return JsonResponse({"error": "The video is no longer there."}, status=404)
    if not video.is_playable:
        return JsonResponse({"error": f"{video.name} is being prepared."}, status=409)
    refusals = apply_changes(video, request.user, batch.changes)
    return JsonResponse({"refusals": refusals, "state": marks_state(video, request.user)})


@require_safe
def counts(request: Request, video_id: int) -> JsonResponse:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    require_open(video, request.user)
    check_frame(video, 0)
    samples = counts_by_sample(video, video.project.sampling)
    return JsonResponse({"frames": list(samples), "counts": list(samples.values())})


@require_POST
def import_counts(request: Request, video_id: int) -> JsonResponse:
    """Stores nothing that would replace a different count, until `replace` says so."""
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    require_open(video, request.user)
    check_frame(video, 0)
    form = cleaned(CountsForm(request.POST, request.FILES))
    file = form["file"]
    placed = place_counts(file.read(MAX_TABLE_BYTES + 1), file.name, video.name, video.table)
    stored = video.manual_counts.values_list("frame", "count")
    differing = sum(placed.get(frame, count) != count for frame, count in stored)
    if differing and not form["replace"]:
        return JsonResponse({"differing": differing})
    store_counts(video, placed)
    samples = counts_by_sample(video, video.project.sampling)
    remaining = sum(count is None for count in samples.values())
    return JsonResponse({"imported": len(placed), "remaining": remaining})
