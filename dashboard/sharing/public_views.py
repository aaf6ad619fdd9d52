"""What the holder of a link sees."""

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from analysis.video.playback import TICKS_PER_S, frame_edges
from dashboard.runs.page import existing_videos, report_context
from dashboard.sharing.guard import behind_link
from dashboard.sharing.models import Link
from dashboard.videos.models import Video
from dashboard.videos.streaming import send_derived


@behind_link("pages")
def shared_run(request: HttpRequest, link: Link) -> HttpResponse:
    run = link.run
    report = run.report(request.GET.get("protocol", ""))
    query = f"?protocol={report.protocol.name}"
    links = {
        name: reverse("shared-video", args=[link.token, video_id]) + query
        for name, video_id in (existing_videos(run) if link.with_footage else {}).items()
    }
    context = report_context(run, report, links, request.GET.get("page", ""))
    return render(request, "sharing/shared.html", context | {"link": link})


@behind_link("pages")
def shared_video(request: HttpRequest, link: Link, video_id: int) -> HttpResponse:
    run, video = link.run, _footage(link, video_id)
    report = run.report(request.GET.get("protocol", ""))
    score = next(v for v in report.videos if run.scored[v.outcome.video].video_id == video_id)
    edges = frame_edges(video.table)
    try:
        frame = min(max(int(request.GET.get("frame", 0)), 0), len(edges) - 2)
    except ValueError:
        frame = 0
    context = {
        "link": link,
        "run": run,
        "protocol": report.protocol,
        "video": video,
        "name": score.outcome.video,
        "moments": score.moments(),
        "frame": frame,
        # The middle of the frame: at its very start, a browser may show the one before.
        "start_s": edges[frame : frame + 2].mean() / TICKS_PER_S,
    }
    return render(request, "sharing/video.html", context)


@behind_link("files")
def shared_file(request: HttpRequest, link: Link, video_id: int, name: str) -> HttpResponseBase:
    return send_derived(request, _footage(link, video_id), name)


def _footage(link: Link, video_id: int) -> Video:
    if not link.with_footage:
        raise Http404
    return get_object_or_404(link.run.videos.exclude(duration_s=None), pk=video_id)
