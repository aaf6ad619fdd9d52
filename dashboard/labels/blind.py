"""Blind labelling: what a person may not see until they have finished a video."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from dashboard.labels.models import Review
from dashboard.projects.models import Project, Role
from dashboard.videos.models import Video

WITHHELD = "Labelling is blind: this shows once you have finished the video."


def left_for(user: User, videos: QuerySet[Video]) -> QuerySet[Video]:
    """Those of `videos` that the person has not finished."""
    return videos.exclude(pk__in=Review.objects.filter(author=user, agreed=False).values("video"))


def withheld_videos(project: Project, user: User) -> QuerySet[Video]:
    """The videos whose alarms, curves, scores and other people's marks are hidden from `user`.

    Owners run the project, so they label blind only the videos that are assigned to them.
    """
    if not project.blind or project.role == Role.VIEWER:
        return Video.objects.none()
    unfinished = left_for(user, project.videos.all())
    return unfinished.filter(assignees=user) if project.may_manage else unfinished


def open_videos(project: Project, user: User) -> QuerySet[Video]:
    return project.videos.exclude(pk__in=withheld_videos(project, user))


def is_withheld(video: Video, user: User) -> bool:
    return withheld_videos(video.project, user).filter(pk=video.pk).exists()


def require_open(video: Video, user: User) -> None:
    if is_withheld(video, user):
        raise PermissionDenied(WITHHELD)
