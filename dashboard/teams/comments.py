"""Comments on a moment of a video. In blind mode they are withheld as marks are."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_POST
from pydantic import BaseModel

from analysis.errors import InputError
from dashboard.labels.blind import is_withheld
from dashboard.labels.marks import check_frame
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.teams.models import Comment
from dashboard.videos.models import Video
from dashboard.web import Request, json_body

MAX_LENGTH = 2000


class NewComment(BaseModel):
    frame: int
    text: str


@require_http_methods(["GET", "POST"])
def comments(request: Request, video_id: int) -> JsonResponse:
    is_writing = request.method == "POST"
    video = fetch(request.user, Video, Role.LABELLER if is_writing else Role.VIEWER, pk=video_id)
    if is_writing:
        new = json_body(request, NewComment)
        check_frame(video, new.frame)
        text = new.text.strip()
        if not 0 < len(text) <= MAX_LENGTH or "\0" in text:
            raise InputError(f"A comment must have 1 to {MAX_LENGTH:,} printable characters.")
        video.comments.create(author=request.user, frame=new.frame, text=text)
    return _listed(video, request.user)


@require_POST
def delete(request: Request, video_id: int, comment_id: int) -> JsonResponse:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    comment = get_object_or_404(_visible(video, request.user), pk=comment_id)
    if not _may_delete(comment, video, request.user):
        raise PermissionDenied("Only its author or an owner can delete a comment.")
    comment.delete()
    return _listed(video, request.user)


def _visible(video: Video, user: User) -> QuerySet[Comment]:
    return video.comments.filter(author=user) if is_withheld(video, user) else video.comments.all()


def _may_delete(comment: Comment, video: Video, user: User) -> bool:
    return video.project.may_manage or (video.project.may_label and comment.author == user)


def _listed(video: Video, user: User) -> JsonResponse:
    rows = [
        {
            "id": comment.pk,
            "frame": comment.frame,
            "text": comment.text,
            "author": comment.author.username,
            "when": comment.created_at,
            "mayDelete": _may_delete(comment, video, user),
        }
        for comment in _visible(video, user).select_related("author")
    ]
    return JsonResponse({"comments": rows, "withheld": is_withheld(video, user)})
