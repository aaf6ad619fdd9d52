"""A video's series from any source: a stored measurement, or a person's counts."""

from functools import lru_cache
from pathlib import Path

from analysis.errors import InputError
from analysis.methods import MANUAL
from analysis.sampling import Sampling
from analysis.signals import Signals
from dashboard.labels.manual_counts import manual_signals
from dashboard.videos.models import State, Video
from dashboard.videos.signals import signals_path

WHY_NOT_COUNTED = {
    State.PREPARING: "it is still being prepared",
    State.NEEDS_RATE: "it needs a frame rate",
    State.COUNTING: "it is still being counted",
    State.READY: "it has not been counted with these settings",
    State.FAILED: "its job failed",
    State.CANCELLED: "its job was cancelled",
}


def load_signals(video: Video, source: str, sampling: Sampling) -> Signals:
    """Raises InputError with the reason, worded to follow the video's name, if there are none."""
    if video.is_playable:
        if source == MANUAL:
            return manual_signals(video, sampling)
        if (path := signals_path(video, source, sampling)).exists():
            return _read(path)
    raise InputError(WHY_NOT_COUNTED[video.state])


# Stored signals never change. One video's sources fit, for its sliders and its playhead.
@lru_cache(maxsize=8)
def _read(path: Path) -> Signals:
    return Signals.load(path)
