"""Stored signals, keyed by footage, source, the source's version, sampling and mask."""

from collections.abc import Callable, Iterable
from pathlib import Path

from analysis.sampling import Sampling
from analysis.sources import METERS
from dashboard.videos import storage
from dashboard.videos.models import Video


def signals_name(video: Video, source: str, sampling: Sampling) -> str:
    step = f"{sampling.stride}f" if sampling.stride else f"{sampling.period_s!r}s"
    mask = video.mask.regions.key if video.mask else "whole"
    return f"{source}-v{METERS[source].version}-{step}-{mask}.npz"


def signals_path(video: Video, source: str, sampling: Sampling) -> Path:
    return video.folder / "signals" / signals_name(video, source, sampling)


def measure_missing(
    video: Video,
    sources: Iterable[str],
    sampling: Sampling,
    scratch: Path,
    progress: Callable[[float], None],
) -> None:
    """For jobs only: decodes the video once for all the sources that are not stored yet."""
    from analysis.measure import measure

    missing = [name for name in sources if not signals_path(video, name, sampling).exists()]
    if not missing:
        return
    mask = video.mask.regions if video.mask else None
    measured = measure(video.original, video.info, missing, sampling, mask=mask, progress=progress)
    for name, signals in measured.items():
        signals.save(scratch / name)
        storage.publish(scratch / name, signals_path(video, name, sampling))
