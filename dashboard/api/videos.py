from django.db import transaction
from django.db.models import QuerySet
from ninja import File, Form, Router, Schema, Status, UploadedFile
from ninja.pagination import paginate

from dashboard.api.common import Input, Paging, Text
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.upkeep.bin import bin_videos
from dashboard.videos import library, uploads
from dashboard.videos.models import State, Video
from dashboard.videos.processing import give_rate
from dashboard.videos.tags import add_tags, parse_tags, replace_tags
from dashboard.web import Request

router = Router(tags=["Videos"])
IN_PROJECT = "/projects/{int:project_id}/videos"
VIDEO = "/videos/{int:video_id}"


class VideoOut(Schema):
    id: int
    project_id: int
    name: str
    state: State
    progress: float
    error: str
    frame_count: int | None
    duration_s: float | None
    width: int | None
    height: int | None
    given_fps: float | None
    size_bytes: int
    sha256: str
    tags: list[str]
    warnings: list[str]

    @staticmethod
    def resolve_progress(video: Video) -> float:
        return video.job.progress if video.job and video.state != State.READY else 1

    @staticmethod
    def resolve_error(video: Video) -> str:
        return video.job.error if video.job and video.state == State.FAILED else ""

    @staticmethod
    def resolve_tags(video: Video) -> list[str]:
        return [tag.name for tag in video.tags.all()]

    @staticmethod
    def resolve_warnings(video: Video) -> list[str]:
        return [warning["message"] for warning in video.warnings]


class Tagging(Schema):
    tags: Text = ""


class Details(Input):
    name: Text | None = None
    tags: list[Text] | None = None
    fps: float | None = None


@router.get(IN_PROJECT, response=list[VideoOut], url_name="videos")
@paginate(Paging)
def list_videos(request: Request, project_id: int) -> QuerySet[Video]:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    return project.videos.select_related("job").prefetch_related("tags")


@router.post(IN_PROJECT, response={200: VideoOut, 201: VideoOut}, url_name="videos")
def upload_video(
    request: Request, project_id: int, file: File[UploadedFile], given: Form[Tagging]
) -> Status[Video]:
    """A whole file of up to 1 GB, with `tags` between commas. For more, see Resumable uploads.

    The status is 200 if the project already has this footage. Poll the video until its `state`
    is neither `preparing` nor `counting`.
    """
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    names, size_bytes = parse_tags(given.tags), file.size or 0
    upload = uploads.begin(project, request.user, file.name or "", size_bytes)
    uploads.append(upload, file, size_bytes)
    uploads.finish_if_complete(upload)
    video = project.videos.get(sha256=upload.sha256)
    add_tags([video], names)
    return Status(200 if upload.was_duplicate else 201, video)


@router.get(VIDEO, response=VideoOut, url_name="video")
def get_video(request: Request, video_id: int) -> Video:
    # One query, so that the video and its job are from the same moment.
    return fetch(request.user, Video.objects.select_related("job"), Role.VIEWER, pk=video_id)


@router.patch(VIDEO, response=VideoOut, url_name="video")
@transaction.atomic
def change_video(request: Request, video_id: int, given: Details) -> Video:
    """Renames the video, replaces its tags, or gives `fps` for a file that states no rate."""
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    if given.name is not None:
        library.rename(video, given.name)
    if given.tags is not None:
        replace_tags(video, ",".join(given.tags))
    if given.fps is not None:
        give_rate(video, given.fps)
    return video


@router.delete(VIDEO, response={204: None}, url_name="video")
def delete_video(request: Request, video_id: int) -> None:
    """Moves it to the bin."""
    video = fetch(request.user, Video, Role.OWNER, pk=video_id)
    bin_videos(Video.objects.filter(pk=video.pk))
