"""An owner builds one video's agreed marks. They become its truth once it is settled."""

from dataclasses import asdict
from typing import Annotated, Any, Literal
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from pydantic import BaseModel, Field

from analysis.errors import InputError
from analysis.events import Event
from dashboard.labels.changes import MarkFields
from dashboard.labels.marks import add_mark, change_mark, check_frame
from dashboard.labels.models import Mark
from dashboard.labels.visible import name_of
from dashboard.teams.late_changes import late_changes
from dashboard.videos.models import Video


class Take(BaseModel):
    """Copies labellers' marks: beside the agreed ones or, with `only`, in their place."""

    kind: Literal["take"]
    marks: list[UUID]
    only: bool = False

    def apply(self, video: Video, owner: User) -> None:
        taken = list(video.marks.filter(pk__in=self.marks, agreed=False, deleted=False))
        if len(taken) < len(set(self.marks)):
            raise InputError("That mark has been deleted since this page was opened. Reload it.")
        frames = {mark.frame for mark in taken}
        for mark in _agreed(video):
            if self.only or mark.frame in frames:
                change_mark(mark, owner, deleted=True)
        for mark in taken:
            # The origin stays, so that scores still say when the truth came from an alarm.
            add_mark(video, owner, mark.event, origin=mark.origin, agreed=True)


class Add(BaseModel):
    kind: Literal["add"]
    frame: int
    label: str = ""

    def apply(self, video: Video, owner: User) -> None:
        check_frame(video, self.frame)
        if not _agreed(video).filter(frame=self.frame).exists():
            add_mark(video, owner, Event(self.frame, label=self.label), agreed=True)


class Edit(BaseModel):
    kind: Literal["edit"]
    mark: UUID
    fields: MarkFields

    def apply(self, video: Video, owner: User) -> None:
        mark = _agreed(video).filter(pk=self.mark).first()
        if mark is None:
            raise InputError("That mark is no longer among the agreed ones.")
        change_mark(mark, owner, **self.fields.model_dump())


class Settle(BaseModel):
    kind: Literal["settle"]

    def apply(self, video: Video, owner: User) -> None:
        check_frame(video, 0)
        video.reviews.create(author=owner, agreed=True)


class Reopen(BaseModel):
    kind: Literal["reopen"]

    def apply(self, video: Video, owner: User) -> None:
        video.reviews.filter(agreed=True).delete()


Step = Annotated[Take | Add | Edit | Settle | Reopen, Field(discriminator="kind")]


@transaction.atomic
def apply_step(video: Video, owner: User, step: Step) -> None:
    # Two owners may be on the page at once.
    video.lock()
    if not isinstance(step, Reopen) and video.reviews.filter(agreed=True).exists():
        raise InputError(f"{video.name} is settled. Reopen it to change the agreed marks.")
    step.apply(video, owner)


def settling_state(video: Video) -> dict[str, Any]:
    reviews = list(video.reviews.select_related("author"))
    changes = late_changes(Video.objects.filter(pk=video.pk)).get(video.pk, [])
    late = {change.mark_id for change in changes}
    marks = [
        {"id": mark.id, "author": name_of(mark.author), "agreed": mark.agreed}
        | {"late": mark.id in late, **asdict(mark.event)}
        for mark in video.marks.filter(deleted=False).select_related("author")
    ]
    finished = {name_of(review.author) for review in reviews if not review.agreed}
    names = finished | {str(mark["author"]) for mark in marks if not mark["agreed"]}
    return {
        "marks": marks,
        "labellers": [{"name": name, "finished": name in finished} for name in sorted(names)],
        "settledBy": next((name_of(review.author) for review in reviews if review.agreed), None),
    }


def _agreed(video: Video) -> QuerySet[Mark]:
    return video.marks.filter(agreed=True, deleted=False)
