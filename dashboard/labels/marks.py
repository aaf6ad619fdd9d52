"""The one way in which marks and reviews are written: checked, and with their history."""

import uuid
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from analysis.events import Event
from dashboard.labels.models import Mark, MarkChange
from dashboard.videos.models import Video

MAX_LABEL_LENGTH = 100
MAX_NOTE_LENGTH = 2000


def check_frame(video: Video, frame: int) -> None:
    if not video.is_playable or video.frame_count is None:
        raise InputError(f"{video.name} is not ready for marking.")
    if not 0 <= frame < video.frame_count:
        raise InputError(
            f"Frame {frame} is outside {video.name}, whose frames are 0 to {video.frame_count - 1}."
        )


def check_event(video: Video, event: Event) -> None:
    check_frame(video, event.frame)
    if event.end_frame is not None:
        check_frame(video, event.end_frame)
        if event.end_frame < event.frame:
            raise InputError(
                f"An event in {video.name} cannot end at frame {event.end_frame}, "
                f"before it begins at frame {event.frame}."
            )
    texts = (("class", event.label, MAX_LABEL_LENGTH), ("note", event.note, MAX_NOTE_LENGTH))
    for name, text, longest in texts:
        if len(text) > longest:
            raise InputError(f"A mark's {name} can have at most {longest:,} characters.")
        if "\0" in text:
            raise InputError(f"A mark's {name} cannot hold a NUL character.")


def add_mark(
    video: Video,
    author: User | None,
    event: Event,
    *,
    origin: str = Mark.Origin.MARKED,
    agreed: bool = False,
    id: uuid.UUID | None = None,
) -> Mark:
    mark = _unsaved(video, author, event, origin, agreed)
    if id is not None:
        if Mark.objects.filter(pk=id).exists():
            raise InputError(f"There is already a mark with the id {id}.")
        mark.id = id
    return _create([mark])[0]


def add_marks(
    video: Video,
    author: User | None,
    events: Iterable[Event],
    *,
    origin: str = Mark.Origin.MARKED,
    agreed: bool = False,
) -> list[Mark]:
    """All of them or, if one is wrong, none."""
    return _create([_unsaved(video, author, event, origin, agreed) for event in events])


@transaction.atomic
def change_mark(mark: Mark, by: User, *, deleted: bool | None = None, **fields: Any) -> Mark:
    """Changes any of an Event's fields, or deletes the mark or brings it back."""
    video = mark.video
    mark.refresh_from_db(from_queryset=Mark.objects.select_for_update())
    event = replace(mark.event, **fields)
    check_event(video, event)
    differences = list(_differences(mark.event, event))
    if deleted is not None and deleted != mark.deleted:
        differences.append("Deleted" if deleted else "Brought back")
        mark.deleted = deleted
    if differences:
        for name, value in fields.items():
            setattr(mark, name, value)
        mark.time_s = float(video.table.times_s[mark.frame])
        mark.version += 1
        mark.revision = uuid.uuid4()
        mark.save()
        mark.history.create(by=by, what=". ".join(differences))
    return mark


def set_reviewed(video: Video, author: User | None, finished: bool) -> None:
    if finished:
        check_frame(video, 0)
        video.reviews.get_or_create(author=author, agreed=False)
    else:
        video.reviews.filter(author=author, agreed=False).delete()


def _unsaved(video: Video, author: User | None, event: Event, origin: str, agreed: bool) -> Mark:
    check_event(video, event)
    time_s = float(video.table.times_s[event.frame])
    return Mark(
        video=video, author=author, origin=origin, agreed=agreed, time_s=time_s, **asdict(event)
    )


@transaction.atomic
def _create(marks: list[Mark]) -> list[Mark]:
    def first_line(mark: Mark) -> MarkChange:
        made = f"{Mark.Origin(mark.origin).label} at frame {mark.frame}"
        what = ". ".join([made, *_differences(Event(mark.frame), mark.event)])
        return MarkChange(mark=mark, by=mark.author, what=what)

    Mark.objects.bulk_create(marks)
    MarkChange.objects.bulk_create(map(first_line, marks))
    return marks


def _differences(old: Event, new: Event) -> Iterator[str]:
    if new.frame != old.frame:
        yield f"Moved from frame {old.frame} to {new.frame}"
    if new.end_frame != old.end_frame:
        yield "End removed" if new.end_frame is None else f"End set to frame {new.end_frame}"
    if new.label != old.label:
        yield f"Class set to “{new.label}”" if new.label else "Class removed"
    if new.note != old.note:
        yield f"Note set to “{new.note}”" if new.note else "Note removed"
