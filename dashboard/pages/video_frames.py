"""The frame table, as the player needs it."""

import numpy as np
from django.http import JsonResponse
from django.views.decorators.http import require_safe

from analysis.arrays import Ints
from analysis.video.browser_copy import keeps_packets
from analysis.video.info import VideoInfo
from analysis.video.playback import TICKS_PER_S, frame_edges
from dashboard.labels.marks import check_frame
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.videos.models import Video
from dashboard.web import Request

# From one key frame to the next. Beyond this, decoding up to a frame takes a noticeable time.
QUICK_GROUP_PIXELS = 16e6


@require_safe
def frames(request: Request, video_id: int) -> JsonResponse:
    """`playback` holds the times in the browser's copy, where they differ from the video's own."""
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    check_frame(video, 0)
    table = video.table
    own = np.rint(table.times_s * TICKS_PER_S).astype(np.int64)
    playback = frame_edges(table)[:-1]
    described = {
        "width": video.width,
        "height": video.height,
        "frames": len(table),
        "duration_s": table.duration_s,
        "step_s": table.step_s,
        "gaps_s": table.gaps_s,
        "slow_to_seek": _is_slow_to_seek(video.info),
        "ticks_per_s": TICKS_PER_S,
        "times": _runs(own),
        "playback": None if np.array_equal(own, playback) else _runs(playback),
    }
    return JsonResponse(described, json_dumps_params={"separators": (",", ":")})


def _is_slow_to_seek(info: VideoInfo) -> bool:
    """A copy that was encoded anew has key frames close together; the original's may not be."""
    group_pixels = info.width * info.height * info.frames / len(info.index.key_frames)
    return bool(keeps_packets(info) and group_pixels > QUICK_GROUP_PIXELS)


def _runs(ticks: Ints) -> dict[str, list[int]]:
    """Each step from one frame to the next, and how often it repeats: tiny at a constant rate."""
    steps = np.diff(ticks, prepend=0)
    starts = np.flatnonzero(np.diff(steps, prepend=steps[0] - 1))
    return {"steps": steps[starts].tolist(), "repeats": np.diff(starts, append=len(steps)).tolist()}
