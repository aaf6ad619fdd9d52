"""Giving videos to labellers."""

from collections.abc import Iterable, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet

from analysis.errors import InputError
from dashboard.labels.blind import left_for
from dashboard.videos.models import Video

Assignment = Video.assignees.through


def assign(videos: QuerySet[Video], people: Sequence[User]) -> None:
    _store((video, person) for video in videos for person in people)


def unassign(videos: QuerySet[Video], people: Sequence[User]) -> None:
    Assignment.objects.filter(video__in=videos, user__in=people).delete()


@transaction.atomic
def split(videos: QuerySet[Video], people: Sequence[User], per_video: int) -> None:
    """Shares the videos out afresh: equal numbers first, and then similar lengths of footage."""
    if per_video > len(people):
        raise InputError(f"To give each video to {per_video} people, choose at least {per_video}.")
    longest_first = list(videos.order_by(F("duration_s").desc(nulls_last=True), "name"))
    unassign(videos, people)
    loads = dict.fromkeys(people, (0, 0.0))
    pairs = []
    for video in longest_first:
        for person in sorted(loads, key=loads.__getitem__)[:per_video]:
            count, footage_s = loads[person]
            loads[person] = count + 1, footage_s + (video.duration_s or 0)
            pairs.append((video, person))
    _store(pairs)


def next_for(user: User, video: Video) -> Video | None:
    """What is left of their assignments; then what they have not finished, unless settled."""
    others = video.project.videos.exclude(pk=video.pk).exclude(duration_s=None)
    left = left_for(user, others)
    return video.next_among(left.filter(assignees=user)) or video.next_among(
        left.exclude(reviews__agreed=True)
    )


def _store(pairs: Iterable[tuple[Video, User]]) -> None:
    rows = (Assignment(video=video, user=person) for video, person in pairs)
    Assignment.objects.bulk_create(rows, ignore_conflicts=True)
