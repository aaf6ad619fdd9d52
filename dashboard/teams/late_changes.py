"""Marks that were changed after their author had finished, and so could see everything."""

from collections import defaultdict
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from dashboard.labels.models import MarkChange, Review
from dashboard.teams.models import FirstFinish
from dashboard.videos.models import Video


def note_first_finish(instance: Review, **_: Any) -> None:
    if instance.author and not instance.agreed:
        FirstFinish.objects.get_or_create(
            video_id=instance.video_id, user=instance.author, defaults={"at": instance.created_at}
        )


def late_changes(videos: QuerySet[Video]) -> dict[int, list[MarkChange]]:
    """By video id, oldest first."""
    finished_before = FirstFinish.objects.filter(
        video=OuterRef("mark__video"), user=OuterRef("mark__author"), at__lt=OuterRef("at")
    )
    found = defaultdict(list)
    for change in _own_changes(videos).filter(Exists(finished_before)).select_related("mark", "by"):
        found[change.mark.video_id].append(change)
    return dict(found)


def changed_since_settling(videos: QuerySet[Video]) -> set[int]:
    settled_before = Review.objects.filter(
        video=OuterRef("mark__video"), agreed=True, created_at__lt=OuterRef("at")
    )
    changes = _own_changes(videos).filter(Exists(settled_before))
    return set(changes.values_list("mark__video", flat=True))


def _own_changes(videos: QuerySet[Video]) -> QuerySet[MarkChange]:
    return MarkChange.objects.filter(mark__video__in=videos, mark__agreed=False)
