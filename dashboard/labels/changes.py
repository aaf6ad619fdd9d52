"""Changes that a browser queued. Each is applied once, and never over one that it did not see."""

from typing import Annotated, Literal
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import BaseModel, Field

from analysis.errors import InputError
from analysis.events import Event
from dashboard.labels.blind import WITHHELD, is_withheld
from dashboard.labels.manual_counts import store_counts
from dashboard.labels.marks import add_mark, change_mark, check_frame, set_reviewed
from dashboard.labels.models import Mark, Receipt
from dashboard.videos.models import Video

MAX_CHANGES = 200


class MarkFields(BaseModel):
    frame: int
    end_frame: int | None = None
    label: str = ""
    note: str = ""
    deleted: bool = False


class ToMark(BaseModel):
    """`follows` is the revision that the browser saw, or None for a new mark."""

    kind: Literal["mark"]
    id: UUID
    mark: UUID
    follows: UUID | None = None
    fields: MarkFields

    def apply(self, video: Video, user: User) -> None:
        if self.follows is None:
            event = Event(**self.fields.model_dump(exclude={"deleted"}))
            add_mark(video, user, event, id=self.mark)
        else:
            change_mark(self._unchanged_mark(video, user), user, **self.fields.model_dump())
        Mark.objects.filter(pk=self.mark).update(revision=self.id)

    def _unchanged_mark(self, video: Video, user: User) -> Mark:
        own = video.marks.filter(author=user, agreed=False)
        mark = own.select_for_update().filter(pk=self.mark).first()
        if mark is None:
            raise InputError(f"You have no such mark in {video.name}.")
        if mark.revision != self.follows:
            raise InputError(
                f"The mark at frame {mark.frame} of {video.name} was changed in another window, "
                "and that version was kept. Make your change again if you still want it."
            )
        return mark


class ToReview(BaseModel):
    kind: Literal["review"]
    id: UUID
    finished: bool

    def apply(self, video: Video, user: User) -> None:
        set_reviewed(video, user, self.finished)


class ToCount(BaseModel):
    """`was` is the count that the browser saw on that frame. None stands for no count."""

    kind: Literal["count"]
    id: UUID
    frame: int
    count: int | None
    was: int | None = None

    def apply(self, video: Video, user: User) -> None:
        if is_withheld(video, user):
            raise InputError(WITHHELD)
        check_frame(video, self.frame)
        stored = video.manual_counts.filter(frame=self.frame).first()
        if stored and stored.count not in (self.was, self.count):
            raise InputError(
                f"Frame {self.frame} of {video.name} was counted as {stored.count} in another "
                "window, and that count was kept."
            )
        if self.count is not None:
            store_counts(video, {self.frame: self.count})
        elif stored:
            stored.delete()


Change = Annotated[ToMark | ToReview | ToCount, Field(discriminator="kind")]


class Batch(BaseModel):
    account: str
    changes: list[Change] = Field(max_length=MAX_CHANGES)


def account_key(user: User) -> str:
    """Tells accounts apart in a browser's storage, also across installations at one address."""
    return f"{user.pk}-{user.date_joined:%Y%m%d%H%M%S}"


@transaction.atomic
def apply_changes(video: Video, user: User, changes: list[Change]) -> list[str]:
    """Returns why changes were refused. One refusal does not hold up the rest."""
    # Two tabs may send the same changes at the same moment.
    video.lock()
    refusals = []
    for change in changes:
        try:
            with transaction.atomic():
                _, is_new = Receipt.objects.get_or_create(id=change.id, defaults={"video": video})
                if is_new:
                    change.apply(video, user)
        except InputError as error:
            refusals.append(str(error))
    return list(dict.fromkeys(refusals))
