"""Measuring one video for a command. Importing this loads the video libraries."""

from collections.abc import Sequence
from pathlib import Path

from analysis.errors import naming
from analysis.measure import measure
from analysis.sampling import Sampling
from analysis.signals import Signals
from analysis.video.probe import probe
from dashboard.cli.output import progress_bar, warn


def measure_video(
    path: Path, fps: float | None, sources: Sequence[str], sampling: Sampling
) -> dict[str, Signals]:
    with progress_bar(path.name) as progress:
        info = probe(path, fps)
        with naming(path.name):
            info.timed()
        signals = measure(path, info, sources, sampling, progress=progress)
    for notice in info.warnings:
        warn(f"{path.name}: {notice.message}")
    return signals
