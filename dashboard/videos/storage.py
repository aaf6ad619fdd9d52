"""Where files live. Everything is named by content, so the same footage is stored once.

media/incoming/<upload>                   bytes that are still arriving
media/footage/<sha256>/original           never changed
media/footage/<sha256>/<rate>/            frame table, browser copy and thumbnails
media/footage/<sha256>/<rate>/signals/    one file for each source, version, sampling and mask
"""

import os
from functools import lru_cache
from pathlib import Path

from django.conf import settings

from analysis.frames import FrameTable
from analysis.video.info import VideoInfo, stored_table

INFO = "info.npz"
BROWSER_COPY = "copy.mp4"


def incoming_dir() -> Path:
    return Path(settings.MEDIA_ROOT) / "incoming"


def footage_dir() -> Path:
    return Path(settings.MEDIA_ROOT) / "footage"


def original_path(sha256: str) -> Path:
    return footage_dir() / sha256 / "original"


def derived_dir(sha256: str, given_fps: float | None) -> Path:
    return footage_dir() / sha256 / (f"{given_fps!r}-fps" if given_fps else "own-rate")


def load_info(folder: Path) -> VideoInfo:
    return VideoInfo.load(folder / INFO)


@lru_cache(maxsize=8)
def load_table(folder: Path) -> FrameTable:
    return stored_table(folder / INFO)


def publish(finished: Path, target: Path) -> None:
    """Moves a finished file into place, so that a reader sees all of it or none."""
    with finished.open("r+b") as file:
        os.fsync(file)
    target.parent.mkdir(parents=True, exist_ok=True)
    finished.replace(target)
