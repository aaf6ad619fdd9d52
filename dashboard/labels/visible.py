"""A video's marks as one person may see them."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from dashboard.labels.blind import is_withheld
from dashboard.labels.models import Mark
from dashboard.labels.truth import SIMULATOR
from dashboard.videos.models import Video


def visible_marks(video: Video, user: User) -> QuerySet[Mark]:
    """Their own, with the deleted ones; and other people's, unless labelling is still blind."""
    own = Q(author=user, agreed=False)
    return video.marks.filter(own if is_withheld(video, user) else own | Q(deleted=False))


def name_of(person: User | None) -> str:
    return person.username if person else SIMULATOR


def marks_state(video: Video, user: User) -> dict[str, Any]:
    withheld = is_withheld(video, user)
    reviews = list(video.reviews.select_related("author"))
    others = [] if withheld else [each for each in reviews if each.agreed or each.author != user]
    return {
        "marks": [
            {
                "id": mark.id,
                "revision": mark.revision,
                "author": name_of(mark.author),
                "mine": mark.author == user and not mark.agreed,
                "agreed": mark.agreed,
                "deleted": mark.deleted,
                **asdict(mark.event),
            }
            for mark in visible_marks(video, user).select_related("author")
        ],
        "reviewed": any(each.author == user and not each.agreed for each in reviews),
        "reviewers": [name_of(each.author) for each in others if not each.agreed],
        "settled": any(each.agreed for each in others),
        "withheld": withheld,
    }
