"""The copy that the player shows: H.264 in MP4, with one frame for each frame of the original.

The web process loads this module, so PyAV is imported only where the copy is written.
"""

from contextlib import suppress
from pathlib import Path

import numpy as np

from analysis.video.info import Progress, VideoInfo, no_progress

# To show a frame, the browser decodes from the key frame before it. These are in pixels.
_QUICK_GROUP = 64e6
_BEARABLE_GROUP = 1300e6
_QUICK_TO_ENCODE = 2.5e9


def write_browser_copy(
    path: Path, info: VideoInfo, target: Path, *, progress: Progress | None = None
) -> None:
    from analysis.video.transcoding import UnplayableError, reencode, remux

    job = Path(path), info, Path(target), progress or no_progress
    if keeps_packets(info):
        with suppress(UnplayableError):
            return remux(*job)
    return reencode(*job)


def keeps_packets(info: VideoInfo) -> bool:
    """Slow frame steps are accepted only where encoding would keep the user waiting."""
    pixels = info.width * info.height
    group_frames = np.diff(info.index.key_frames, append=info.frames)
    group_pixels = pixels * np.average(group_frames, weights=group_frames)
    quick_to_encode = info.frames * pixels <= _QUICK_TO_ENCODE
    return info.playable and group_pixels <= (_QUICK_GROUP if quick_to_encode else _BEARABLE_GROUP)
