"""The tus endpoints that the pages use, for a token."""

from uuid import UUID

from django.http import HttpResponse
from django.urls import resolve, reverse
from ninja import Router, Schema

from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos import tus
from dashboard.videos.models import Upload
from dashboard.web import Request

router = Router(tags=["Resumable uploads"])
UPLOAD = "/uploads/{uuid:upload_id}"


class UploadOut(Schema):
    name: str
    size_bytes: int
    received_bytes: int
    video_id: int | None
    was_duplicate: bool


@router.post("/projects/{int:project_id}/uploads", response={201: None}, url_name="uploads")
def begin_upload(request: Request, project_id: int) -> HttpResponse:
    """For any tus 1.0 client. Send `Upload-Length`, and `filename` in `Upload-Metadata`."""
    response = tus.create(request, project_id)
    response["Location"] = reverse("api:upload", kwargs=resolve(response["Location"]).kwargs)
    return response


@router.get(UPLOAD, response=UploadOut, url_name="upload")
def get_upload(request: Request, upload_id: UUID) -> Upload:
    """`video_id` is set once the last byte has arrived."""
    return fetch(request.user, Upload, Role.LABELLER, pk=upload_id, user=request.user)


def resume(request: Request, upload_id: UUID) -> HttpResponse:
    return tus.resume(request, str(upload_id))


for method, name in {"HEAD": "find_offset", "PATCH": "send_chunk", "DELETE": "abandon"}.items():
    router.add_api_operation(
        UPLOAD,
        [method],
        resume,
        response={204: None},
        operation_id=name,
        summary=name.replace("_", " ").title(),
        url_name="upload",
    )
