from uuid import UUID

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from ninja import Router, Schema, Status
from ninja.pagination import paginate

from analysis.errors import InputError
from analysis.events import Event
from dashboard.api.common import Input, Paging, Text, example
from dashboard.labels.marks import add_mark, change_mark, check_frame, set_reviewed
from dashboard.labels.models import Mark
from dashboard.labels.visible import name_of, visible_marks
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos.models import Video
from dashboard.web import Request

router = Router(tags=["Marks"])
MARKS = "/videos/{int:video_id}/marks"
MARK = MARKS + "/{uuid:mark_id}"


class MarkOut(Schema):
    id: UUID
    frame: int
    time_s: float
    end_frame: int | None
    label: str
    note: str
    author: str
    agreed: bool

    @staticmethod
    def resolve_author(mark: Mark) -> str:
        return name_of(mark.author)


class MarkIn(Input):
    """Give either `frame` or `time_s`."""

    model_config = example(frame=120, label="panic")

    frame: int | None = None
    time_s: float | None = None
    end_frame: int | None = None
    label: Text = ""
    note: Text = ""

    def event_in(self, video: Video) -> Event:
        if (self.frame is None) == (self.time_s is None):
            raise InputError("Give a mark either frame or time_s.")
        check_frame(video, 0)
        frame = self.frame if self.time_s is None else video.table.frame_at(self.time_s)
        if frame is None:
            raise InputError(f"{video.name} has no moment at {self.time_s:g} s.")
        return Event(frame, self.end_frame, self.label, self.note)


class Reviewed(Input):
    finished: bool


@router.get(MARKS, response=list[MarkOut], url_name="marks")
@paginate(Paging)
def list_marks(request: Request, video_id: int) -> QuerySet[Mark]:
    """Everyone's, or only your own while the video is blind to you."""
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    marks = visible_marks(video, request.user).filter(deleted=False)
    if not video.reviews.filter(agreed=True).exists():
        marks = marks.filter(agreed=False)
    return marks.select_related("author").order_by("frame", "pk")


@router.post(MARKS, response={201: MarkOut}, url_name="marks")
def create_mark(request: Request, video_id: int, given: MarkIn) -> Status[Mark]:
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    event = given.event_in(video)
    # A script that is run twice would otherwise double the onsets that are scored.
    if _own_marks(request, video).filter(frame=event.frame, label=event.label).exists():
        raise InputError(f"You already have this mark at frame {event.frame} of {video.name}.")
    return Status(201, add_mark(video, request.user, event))


@router.put(MARK, response=MarkOut, url_name="mark")
def replace_mark(request: Request, video_id: int, mark_id: UUID, given: MarkIn) -> Mark:
    """Only your own. The change goes into the mark's history."""
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    mark = get_object_or_404(_own_marks(request, video), pk=mark_id)
    return change_mark(mark, request.user, **vars(given.event_in(video)))


@router.delete(MARK, response={204: None}, url_name="mark")
def delete_mark(request: Request, video_id: int, mark_id: UUID) -> None:
    """Only your own."""
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    mark = get_object_or_404(_own_marks(request, video), pk=mark_id)
    change_mark(mark, request.user, deleted=True)


@router.put("/videos/{int:video_id}/review", response={204: None}, url_name="review")
def review_video(request: Request, video_id: int, given: Reviewed) -> None:
    """Says that you have finished the video. With no marks, that means that nothing happens."""
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    set_reviewed(video, request.user, given.finished)


def _own_marks(request: Request, video: Video) -> QuerySet[Mark]:
    return video.marks.filter(author=request.user, agreed=False, deleted=False)
