"""Sending a video's files to a browser. The caller has checked access."""

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase, StreamingHttpResponse
from werkzeug.exceptions import RequestedRangeNotSatisfiable
from werkzeug.http import parse_range_header
from werkzeug.utils import send_file
from werkzeug.wsgi import FileWrapper

from dashboard.videos import storage
from dashboard.videos.models import Video

FILES = {
    storage.BROWSER_COPY: "video/mp4",
    "poster.jpg": "image/jpeg",
    "strip.jpg": "image/jpeg",
    "strip.json": "application/json",
}
# A paused player stops reading, and would hold a server thread for as long as its range lasts.
MAX_RANGE_BYTES = 4 * 1024**2
BLOCK_BYTES = 256 * 1024


def send_derived(request: HttpRequest, video: Video, name: str) -> HttpResponseBase:
    if name not in FILES or not video.is_playable:
        raise Http404
    path = video.folder / name
    environ = request.META | {"wsgi.file_wrapper": lambda file, _: FileWrapper(file, BLOCK_BYTES)}
    asked = parse_range_header(request.headers.get("Range"))
    if asked and (span := asked.range_for_length(path.stat().st_size)):
        start, stop = span
        environ["HTTP_RANGE"] = f"bytes={start}-{min(stop, start + MAX_RANGE_BYTES) - 1}"
    try:
        sent = send_file(path, environ, mimetype=FILES[name])
    except RequestedRangeNotSatisfiable as error:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{error.length}"})
    # Revalidating costs little, and means that footage is not shown once access has ended.
    sent.headers["Cache-Control"] = "private, no-cache"
    body, _, headers = sent.get_wsgi_response(environ)
    return StreamingHttpResponse(body, status=sent.status_code, headers=dict(headers))
