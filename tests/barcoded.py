"""A video whose frames show their own numbers, and are slow to seek to."""

import av

from analysis.video.playback import TICKS_PER_S
from analysis.video.writer import encode
from tests.reference.barcode import draw


def write_with_one_key_frame(path, width, height):
    def frames():
        for number in range(100):
            frame = av.VideoFrame.from_ndarray(draw(number, width, height), "gray")
            frame = frame.reformat(format="yuv420p")
            frame.duration = TICKS_PER_S // 25
            frame.pts = number * frame.duration
            yield frame

    encode(path, frames(), 25, {"preset": "veryfast", "x264-params": "scenecut=0"})
    return path
