"""Inputs of realistic size, made once from the public footage with the `ffmpeg` program."""

import os
import shutil
import subprocess
from pathlib import Path

from benchmarks.harness import CACHE, PUBLIC_DATA

CLIP_S = 20
_X264 = ("-c:v", "libx264", "-pix_fmt", "yuv420p")
# Enlarged footage is too smooth to cost a decoder what a real 1080p camera does.
_ENLARGE = ("-vf", "scale=1920:1080,setsar=1,noise=alls=3:allf=t")


def clip_480p() -> Path:
    """20 s of 854x480 at 30 fps, with x264's defaults."""
    source = next((PUBLIC_DATA / "med-full-rate").glob("013.*"))
    looped = "-stream_loop", "-1", "-r", "30", "-i", source, "-t", str(CLIP_S)
    return made("480p-20s.mp4", *looped, "-vf", "scale=854:480,setsar=1", *_X264)


def one_minute_480p() -> Path:
    return _looped("480p-1min.mp4", clip_480p(), 60)


def two_minutes_480p() -> Path:
    return _looped("480p-2min.mp4", clip_480p(), 120)


def ten_minutes_480p() -> Path:
    return _looped("480p-10min.mp4", clip_480p(), 600)


def hour_480p() -> Path:
    return _looped("480p-1h.mp4", clip_480p(), 3600)


def eight_hours_240p() -> Path:
    small = "-vf", "scale=426:240,setsar=1", "-g", "60", "-crf", "30"
    return _looped("240p-8h.mp4", made("240p-20s.mp4", "-i", clip_480p(), *small, *_X264), 8 * 3600)


def clip_1080p() -> Path:
    """20 s as a camera gives it: 4 Mbit/s, with a key frame every 2 s."""
    camera = "-preset", "veryfast", "-b:v", "4M", "-g", "60"
    return made("1080p-20s.mp4", "-i", clip_480p(), *_ENLARGE, *_X264, *camera)


def two_minutes_1080p() -> Path:
    return _looped("1080p-2min.mp4", clip_1080p(), 120)


def hour_1080p() -> Path:
    return _looped("1080p-1h.mp4", clip_1080p(), 3600)


def clip_1080p_to_reencode() -> Path:
    """20 s of HEVC, which browsers cannot be relied on to play."""
    x265 = "-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=error"
    return made("1080p-20s-hevc.mp4", "-i", clip_1080p(), *x265, "-b:v", "2M", "-g", "60")


def distinct_copy(video: Path, target: Path) -> Path:
    """It ends in a padding box of its own, so that a server does not take it for known footage."""
    shutil.copy(video, target)
    with target.open("ab") as file:
        file.write((24).to_bytes(4) + b"free" + os.urandom(16))
    return target


def _looped(name: str, clip: Path, seconds: int) -> Path:
    return made(name, "-stream_loop", str(seconds // CLIP_S - 1), "-i", clip, "-c", "copy")


def made(name: str, *arguments: str | Path) -> Path:
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_stem(f"{path.stem}-{os.getpid()}")
        try:
            subprocess.run(["ffmpeg", "-v", "error", *arguments, "-an", unfinished], check=True)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    return path
