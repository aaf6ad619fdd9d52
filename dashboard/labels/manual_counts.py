"""Counts of groups that a person made on a video's sampled frames."""

from collections.abc import Mapping

import numpy as np

from analysis.count_files import MAX_COUNT
from analysis.errors import InputError
from analysis.sampling import Sampling
from analysis.signals import COUNT, Signals
from dashboard.labels.marks import check_frame
from dashboard.labels.models import ManualCount
from dashboard.videos.models import Video


def counts_by_sample(video: Video, sampling: Sampling) -> dict[int, int | None]:
    """Each sampled frame, in order, with its count if it has one."""
    stored = {each.frame: each.count for each in video.manual_counts.all()}
    return {frame: stored.get(frame) for frame in sampling.frames(video.table).tolist()}


def manual_signals(video: Video, sampling: Sampling) -> Signals:
    """Raises InputError, worded to follow the video's name, unless every sample has a count."""
    if not video.manual_counts.exists():
        raise InputError("it has no manual counts")
    samples = counts_by_sample(video, sampling)
    counts = [count for count in samples.values() if count is not None]
    if len(counts) < len(samples):
        raise InputError(
            f"its manual counts are unfinished: {len(counts):,} of {len(samples):,} samples"
        )
    frames = np.array(list(samples), np.int64)
    return Signals.on(video.table, frames, {COUNT: np.array(counts, np.int64)})


def store_counts(video: Video, counts: Mapping[int, int]) -> None:
    """Replaces the counts on these frames, and keeps the others."""
    for frame, count in counts.items():
        check_frame(video, frame)
        if not 0 <= count <= MAX_COUNT or count != int(count):
            raise InputError(
                f"The count on frame {frame} must be a whole number "
                f"from 0 to {MAX_COUNT:,}, not {count}."
            )
    ManualCount.objects.bulk_create(
        (ManualCount(video=video, frame=frame, count=count) for frame, count in counts.items()),
        update_conflicts=True,
        unique_fields=["video", "frame"],
        update_fields=["count"],
    )
