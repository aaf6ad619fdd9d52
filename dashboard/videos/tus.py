"""The tus 1.0 resumable upload protocol: its core, creation and termination."""

from base64 import b64decode
from contextlib import suppress

from django.http import Http404, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from analysis.errors import InputError
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.videos import uploads
from dashboard.videos.models import Upload
from dashboard.web import Request


@require_POST
def create(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    upload = uploads.begin(
        project, request.user, _file_name(request), _size(request, "Upload-Length")
    )
    response = _reply(upload, 201)
    response["Location"] = reverse("upload", args=[upload.pk])
    return response


@require_http_methods(["GET", "HEAD", "PATCH", "DELETE"])
def resume(request: Request, upload_id: str) -> HttpResponse:
    """GET is our own addition: it says which video a finished upload became."""
    upload = fetch(request.user, Upload, Role.LABELLER, pk=upload_id, user=request.user)
    if upload.video and upload.video.binned_at:
        raise Http404
    if request.method == "DELETE":
        uploads.abandon(upload)
        return _reply(upload, 204)
    if request.method == "PATCH":
        if request.content_type != "application/offset+octet-stream":
            return _reply(upload, 415)
        if _size(request, "Upload-Offset") != upload.received_bytes:
            return _reply(upload, 409)
        uploads.append(upload, request, _size(request, "Content-Length"))
    uploads.finish_if_complete(upload)
    if request.method == "GET":
        name = upload.video.name if upload.video else None
        return JsonResponse({"video": name, "duplicate": upload.was_duplicate})
    return _reply(upload, 204)


def _reply(upload: Upload, status: int) -> HttpResponse:
    headers = {
        "Tus-Resumable": "1.0.0",
        "Upload-Offset": upload.received_bytes,
        "Upload-Length": upload.size_bytes,
        "Cache-Control": "no-store",
    }
    return HttpResponse(status=status, headers=headers)


def _size(request: Request, header: str) -> int:
    value = request.headers.get(header, "")
    if not (value.isdecimal() and len(value) < 19):
        raise InputError(f"The {header} header must be a number of bytes.")
    return int(value)


def _file_name(request: Request) -> str:
    for pair in request.headers.get("Upload-Metadata", "").split(","):
        key, _, value = pair.strip().partition(" ")
        if key == "filename":
            with suppress(ValueError):
                return b64decode(value).decode()
    raise InputError("The Upload-Metadata header must give a filename, in base64.")
