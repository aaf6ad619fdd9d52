"""From a decoded frame to an upright picture of a given size."""

import threading

import av
import cv2
import numpy as np
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from analysis.arrays import Grey
from analysis.video.info import Orientation

_FULL_RANGE = np.clip(np.rint((np.arange(256) - 16) * 255 / 219), 0, 255).astype(np.uint8)
_SUBSAMPLINGS = ("410", "411", "420", "422", "440", "444")
_FULL_RANGE_FORMATS = {"gray", *(f"yuvj{subsampling}p" for subsampling in _SUBSAMPLINGS)}
_PLAIN_LUMA_FORMATS = {*_FULL_RANGE_FORMATS, *(f"yuv{kind}p" for kind in _SUBSAMPLINGS)}


class _Scaler(threading.local):
    """Setting up a scaler costs more than using it, so each thread keeps one."""

    def __init__(self) -> None:
        self.reformat = VideoReformatter().reformat


_scaler = _Scaler()


def to_grey(frame: av.VideoFrame, size: tuple[int, int], orientation: Orientation) -> Grey:
    """Full-range grey. `size` is the width and height once upright."""
    if frame.format.name not in _PLAIN_LUMA_FORMATS:
        frame = _convert(frame, frame.width, frame.height, "yuv444p", ColorRange.JPEG)
    luma = _pixels(frame.planes[0])
    grey = _upright(_resize(luma, _stored(size, orientation)), orientation)
    if _is_full_range(frame):
        return grey.copy()
    return np.asarray(cv2.LUT(grey, _FULL_RANGE), np.uint8)


def to_yuv420(
    frame: av.VideoFrame, size: tuple[int, int], orientation: Orientation | None = None
) -> av.VideoFrame:
    """Limited-range 4:2:0, as x264 and browsers take it. Odd sides of `size` grow by one."""
    width, height = (side + side % 2 for side in size)
    orientation = orientation or Orientation()
    stored_size = _stored((width, height), orientation)
    if frame.format.name != "yuv420p" or _is_full_range(frame):
        frame = _convert(frame, *stored_size, "yuv420p", ColorRange.MPEG)
    if (frame.width, frame.height) == (width, height) and not any(orientation):
        return frame
    result = av.VideoFrame(width, height, "yuv420p")
    result.colorspace, result.color_range = frame.colorspace, ColorRange.MPEG
    result.color_primaries, result.color_trc = frame.color_primaries, frame.color_trc
    for source, target in zip(frame.planes, result.planes, strict=True):
        plane_size = _stored((target.width, target.height), orientation)
        _pixels(target)[:] = _upright(_resize(_pixels(source), plane_size), orientation)
    return result


def to_bgr(frame: av.VideoFrame, size: tuple[int, int], orientation: Orientation) -> Grey:
    colour = _convert(frame, *_stored(size, orientation), "bgr24", ColorRange.JPEG)
    return _upright(np.asarray(colour.to_ndarray(), np.uint8), orientation).copy()


def _convert(
    frame: av.VideoFrame, width: int, height: int, pixel_format: str, color_range: ColorRange
) -> av.VideoFrame:
    return _scaler.reformat(
        frame,
        width,
        height,
        pixel_format,
        dst_colorspace=Colorspace.ITU601 if _is_rgb(frame) else None,
        interpolation=Interpolation.AREA,
        src_color_range=ColorRange.JPEG if _is_full_range(frame) else ColorRange.MPEG,
        dst_color_range=color_range,
        threads=1,
    )


def _is_rgb(frame: av.VideoFrame) -> bool:
    return frame.format.is_rgb or frame.format.has_palette


def _is_full_range(frame: av.VideoFrame) -> bool:
    if frame.color_range == ColorRange.UNSPECIFIED:
        return frame.format.name in _FULL_RANGE_FORMATS or _is_rgb(frame)
    return frame.color_range == ColorRange.JPEG


def _pixels(plane: VideoPlane) -> Grey:
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
    return rows[:: 1 if plane.line_size > 0 else -1, : plane.width]


def _resize(pixels: Grey, size: tuple[int, int]) -> Grey:
    # OpenCV halves many times faster than it shrinks by any other ratio.
    while all(
        side % 2 == 0 and side >= 2 * wanted
        for side, wanted in zip(pixels.shape[::-1], size, strict=True)
    ):
        pixels = _area_resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return pixels if pixels.shape[::-1] == size else _area_resize(pixels, size)


def _area_resize(pixels: Grey, size: tuple[int, int]) -> Grey:
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8)


def _stored(size: tuple[int, int], orientation: Orientation) -> tuple[int, int]:
    return (size[1], size[0]) if orientation.transpose else size


def _upright(pixels: Grey, orientation: Orientation) -> Grey:
    if orientation.transpose:
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if orientation.mirror_y else 1, :: -1 if orientation.mirror_x else 1]
