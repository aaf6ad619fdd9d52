"""A video's marks as one person may see them."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from dashboard.labels.blind import is_withheld
from dashboard.labels.models import Mark
from dashboard.labels.truth import SIMULATOR
from dashboard.videos.models import Video

_AS_STORED = ("id", "revision", "agreed", "deleted", "frame", "end_frame", "label", "note")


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
        "marks": _listed(visible_marks(video, user), user),
        "reviewed": any(each.author == user and not each.agreed for each in reviews),
        "reviewers": [name_of(each.author) for each in others if not each.agreed],
        "settled": any(each.agreed for each in others),
        "withheld": withheld,
    }


def _listed(marks: QuerySet[Mark], user: User) -> list[dict[str, Any]]:
    """Each save answers with all of these, so no model instances are made."""
    listed, username = [], user.username
    for row in marks.values(*_AS_STORED, "author__username"):
        mark: dict[str, Any] = dict(row)
        author = mark.pop("author__username")
        mark["author"] = author or SIMULATOR
        mark["mine"] = author == username and not mark["agreed"]
        listed.append(mark)
    return listed
