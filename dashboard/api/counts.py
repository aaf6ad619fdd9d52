from ninja import Router, Schema

from analysis.errors import InputError
from dashboard.api.common import Input
from dashboard.labels.blind import require_open
from dashboard.labels.manual_counts import counts_by_sample, store_counts
from dashboard.labels.marks import check_frame
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.results.panel import count_curves
from dashboard.videos.models import Video
from dashboard.web import Request

router = Router(tags=["Counts"])
COUNTS = "/videos/{int:video_id}/counts"


class Curves(Schema):
    """`counts` has a list, as long as `frames`, for each counter that has counted every sample."""

    frames: list[int]
    times_s: list[float]
    counts: dict[str, list[int]]


class ManualCounts(Input):
    frames: list[int]
    counts: list[int]


class Uncounted(Schema):
    uncounted_frames: list[int]


@router.get(COUNTS, response=Curves, url_name="counts")
def get_counts(request: Request, video_id: int) -> Curves:
    """The number of groups on each sampled frame."""
    video = fetch(request.user, Video, Role.VIEWER, pk=video_id)
    require_open(video, request.user)
    check_frame(video, 0)
    sampling = video.project.sampling
    frames = sampling.frames(video.table)
    counts = count_curves(video, sampling)["counts"]
    return Curves(
        frames=frames.tolist(), times_s=video.table.times_s[frames].tolist(), counts=counts
    )


@router.patch(COUNTS, response=Uncounted, url_name="counts")
def store_manual_counts(request: Request, video_id: int, given: ManualCounts) -> Uncounted:
    """Sets the `manual` counts on these frames. They are scored once every sample has one."""
    video = fetch(request.user, Video, Role.LABELLER, pk=video_id)
    require_open(video, request.user)
    if not len(given.counts) == len(given.frames) == len(set(given.frames)):
        raise InputError("Give one count for each frame, and each frame once.")
    check_frame(video, 0)
    store_counts(video, dict(zip(given.frames, given.counts, strict=True)))
    samples = counts_by_sample(video, video.project.sampling)
    return Uncounted(uncounted_frames=[frame for frame, count in samples.items() if count is None])
