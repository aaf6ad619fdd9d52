"""Storing a mask that was drawn on the player, and putting it on videos."""

from django.db import transaction
from django.http import JsonResponse
from django.views.decorators.http import require_http_methods
from pydantic import BaseModel, Field, JsonValue

from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos.models import Video
from dashboard.videos.processing import apply_mask, named_mask
from dashboard.web import Request, json_body


class Drawing(BaseModel):
    """With no regions, it takes the mask off."""

    name: str = ""
    polygons: list[JsonValue]
    other_videos: set[int] = Field(default_factory=set)


@require_http_methods(["GET", "POST"])
def mask(request: Request, video_id: int) -> JsonResponse:
    video = fetch(request.user, Video, Role.OWNER, pk=video_id)
    project = video.project
    if request.method == "GET":
        others = project.videos.exclude(pk=video.pk).values("id", "name", "mask__name")
        stored = project.masks.order_by("name").values("name", "polygons")
        return JsonResponse({"videos": list(others), "masks": list(stored)})
    drawing = json_body(request, Drawing)
    chosen = (drawing.other_videos | {video.pk}) & set(project.videos.values_list("pk", flat=True))
    with transaction.atomic():
        stored_mask = (
            named_mask(project, drawing.name, drawing.polygons) if drawing.polygons else None
        )
        apply_mask(project.videos.filter(pk__in=chosen), stored_mask)
    return JsonResponse({"videos": len(chosen)})
