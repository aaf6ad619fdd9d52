"""A video's poster, and the sprite of small pictures that its timeline shows on hover."""

import json
from contextlib import closing
from functools import partial
from math import ceil
from pathlib import Path

import cv2
import numpy as np

from analysis.arrays import Grey, Ints
from analysis.video.info import Progress, VideoInfo, no_progress
from analysis.video.pictures import to_bgr
from analysis.video.reader import read_pictures

POSTER_SIDE = 320
TILE_SIDE = 160
MAX_TILES = 120
COLUMNS = 10
# Up to this many pixels in all, a video is quick to decode from end to end.
_SHORT_VIDEO = 600e6


def write_thumbnails(
    path: Path, info: VideoInfo, folder: Path, *, progress: Progress | None = None
) -> None:
    """Writes poster.jpg, strip.jpg and strip.json, which lists the tiles' frames row by row."""
    progress = progress or no_progress
    frames = _tile_frames(info)
    size = info.size_within(POSTER_SIDE)
    width, height = info.size_within(TILE_SIDE)
    columns = min(COLUMNS, len(frames))
    strip = np.zeros((ceil(len(frames) / columns) * height, columns * width, 3), np.uint8)
    convert = partial(to_bgr, size=size, orientation=info.orientation)
    reading = read_pictures(path, info, frames, convert, picture_bytes=3 * size[0] * size[1])
    pictures, tiles = [], []
    with closing(reading):
        for number, picture in enumerate(reading):
            progress(number / len(frames))
            top, left = number // columns * height, number % columns * width
            tile = strip[top : top + height, left : left + width]
            tile[:] = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
            pictures.append(picture)
            tiles.append(tile[::4, ::4])
    folder.mkdir(parents=True, exist_ok=True)
    _write_jpeg(folder / "poster.jpg", pictures[_most_typical(np.array(tiles))])
    _write_jpeg(folder / "strip.jpg", strip)
    layout = {"frames": frames.tolist(), "columns": columns, "width": width, "height": height}
    (folder / "strip.json").write_text(json.dumps(layout))


def _tile_frames(info: VideoInfo) -> Ints:
    """About two a second, or fewer. On a long video, key frames stand in for those near them."""
    wanted = info.frames if info.table is None else ceil(2 * info.table.footage_s)
    count = max(1, min(wanted, info.frames, MAX_TILES))
    frames = np.arange(count) * info.frames // count
    if info.frames * info.width * info.height > _SHORT_VIDEO:
        keys = info.index.key_frames
        frames = keys[np.searchsorted(keys, frames, side="right") - 1]
    return np.unique(frames)


def _most_typical(tiles: Grey) -> int:
    """The tile nearest to the median picture is an empty scene, and the farthest is a fade."""
    distances = abs(tiles - np.median(tiles, axis=0)).mean(axis=(1, 2, 3))
    return int(distances.argsort()[len(distances) // 2])


def _write_jpeg(path: Path, bgr: Grey) -> None:
    path.write_bytes(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())
