"""Writes H.264 MP4 files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, count
from pathlib import Path

import av
import numpy as np
from av.codec.context import ThreadType
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange
from numpy.typing import NDArray

from analysis.arrays import Floats
from analysis.video.decoder import threads_for
from analysis.video.pictures import to_yuv420
from analysis.video.playback import TICKS_PER_S

TICK_S = Fraction(1, TICKS_PER_S)


def write_video(
    path: Path,
    pictures: Iterable[NDArray[np.uint8]],
    fps: float,
    *,
    times_s: Sequence[float] | Floats | None = None,
) -> None:
    """Pictures are grey or RGB. An odd width or height grows by one, as H.264 needs."""

    def frames() -> Iterator[av.VideoFrame]:
        starts_s = (number / fps for number in count()) if times_s is None else times_s
        for picture, start_s in zip(pictures, starts_s, strict=times_s is not None):
            frame = av.VideoFrame.from_ndarray(picture, "gray" if picture.ndim == 2 else "rgb24")
            frame.color_range = ColorRange.JPEG
            frame = to_yuv420(frame, (frame.width, frame.height))
            frame.pts, frame.duration = round(start_s * TICKS_PER_S), round(TICKS_PER_S / fps)
            yield frame

    encode(Path(path), frames(), fps, {"preset": "veryfast", "crf": "20", "g": "30", "bf": "0"})


def encode(
    path: Path, frames: Iterator[av.VideoFrame], fps: float, x264_options: Mapping[str, str]
) -> None:
    """The frames are 4:2:0 and of one size, with `pts` and `duration` in ticks."""
    first = next(frames)
    with new_mp4(path, {"movflags": "+faststart"}) as output:
        rate = Fraction(fps).limit_denominator(100_000)
        stream = output.add_stream("libx264", rate, dict(x264_options))
        stream.width, stream.height = first.width, first.height
        stream.time_base = stream.codec_context.time_base = TICK_S
        stream.colorspace, stream.color_range = first.colorspace, ColorRange.MPEG
        stream.color_primaries, stream.color_trc = first.color_primaries, first.color_trc
        stream.thread_type = ThreadType.FRAME
        stream.thread_count = threads_for(first.width, first.height)
        for frame in chain([first], frames):
            # x264 would otherwise copy the source's choice of key frames.
            frame.time_base, frame.pict_type = TICK_S, PictureType.NONE
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


@contextmanager
def new_mp4(path: Path, options: Mapping[str, str]) -> Iterator[OutputContainer]:
    """Leaves no file behind if the writing fails or is cancelled."""
    # One clock for the track and the edit list, so that no start time is rounded.
    clocks = dict.fromkeys(["video_track_timescale", "movie_timescale"], str(TICKS_PER_S))
    try:
        with av.open(f"file:{path}", "w", "mp4", container_options={**clocks, **options}) as output:
            yield output
    except BaseException:
        path.unlink(missing_ok=True)
        raise
