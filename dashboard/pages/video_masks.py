"""Storing a mask that was drawn on the player, and putting it on videos."""

from django.db import transaction
from django.http import JsonResponse
from django.views.decorators.http import require_http_methods
from pydantic import BaseModel, Field, JsonValue

from analysis import masks
from analysis.errors import InputError
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.videos.library import apply_mask
from dashboard.videos.models import Mask, Video
from dashboard.web import Request, json_body

MAX_NAME_LENGTH = 100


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
        stored_mask = _stored(project, drawing) if drawing.polygons else None
        apply_mask(project.videos.filter(pk__in=chosen), stored_mask)
    return JsonResponse({"videos": len(chosen)})


def _stored(project: Project, drawing: Drawing) -> Mask:
    """Results name their mask, so within a project one name always means the same regions."""
    regions, name = masks.Mask.parse(drawing.polygons), drawing.name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or "\0" in name:
        raise InputError(f"A mask's name must have 1 to {MAX_NAME_LENGTH} printable characters.")
    known = project.masks.filter(name=name).first()
    if known and known.regions.key != regions.key:
        raise InputError(f"A different mask is already called {name}. Give this one a new name.")
    return known or project.masks.create(name=name, polygons=regions.polygons)
