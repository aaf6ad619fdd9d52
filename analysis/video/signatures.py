"""What a file's first bytes say about it."""

import re
import struct
from pathlib import Path

from analysis.errors import InputError

JPEG = b"\xff\xd8\xff"
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
SINGLE_PICTURE = "is a single picture, not a video: put numbered frames in a zip"
_PICTURE_CODECS = {
    "mjpeg": re.escape(JPEG),
    "png": rb"\x89PNG",
    "bmp": rb"BM.{4}\0{4}",
    "tiff": rb"II\*\0|MM\0\*",
    "webp": rb"RIFF.{4}WEBP",
    "ppm": rb"P[1-6]\s",
}
_PLAYLIST = rb"(?i)#EXTM3U|ffconcat|\[playlist\]|<(MPD|asx|smil|playlist)\b|\Av=0\s"
_MP4 = rb".{4}(ftyp|moov|mdat|wide|free)"
_MATROSKA, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_ASF, _ASF_PROPERTIES = b"\x30\x26\xb2\x75", b"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11"


def head_of(path: Path, name: str) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{name} is a folder, not a video.")
        if path.exists() and not path.is_file():
            raise InputError(f"{name} is not a regular file.")
        with path.open("rb") as file:
            head = file.read(4096)
    except FileNotFoundError as error:
        raise InputError(f"{name} does not exist.") from error
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    if not head:
        raise InputError(f"{name} is empty (0 bytes).")
    return head


def picture_codec(head: bytes) -> str | None:
    matches = (name for name, mark in _PICTURE_CODECS.items() if re.match(mark, head, re.DOTALL))
    return next(matches, None)


def is_playlist(head: bytes) -> bool:
    return b"\0" not in head and bool(re.search(_PLAYLIST, head))


def why_unreadable(head: bytes) -> str:
    """Ends a sentence that starts with the name of a file that FFmpeg would not open."""
    if re.match(_MP4, head, re.DOTALL):
        return "is incomplete: its index is missing or damaged, as when a recording is cut short"
    if picture_codec(head):
        return SINGLE_PICTURE
    if head.startswith((_MATROSKA, _ASF, b"FLV")) or head[8:12] == b"AVI ":
        return "is incomplete or damaged: its header cannot be read"
    return "is not a video, or not in a format that can be read"


def stated_size(head: bytes) -> float:
    """The least size in bytes that the header claims for the file; 0 if it makes no claim."""
    if head.startswith(b"RIFF"):
        size = int.from_bytes(head[4:8], "little")
        return 0 if size == 0xFFFFFFFF else size
    if head.startswith(_MATROSKA) and (field := head.partition(_SEGMENT)[2][:8]):
        # The first set bit marks the field's length. All ones after it mean "unknown".
        length = 9 - field[0].bit_length()
        unknown = (1 << 7 * length) - 1
        size = int.from_bytes(field[:length], "big") & unknown
        return 0 if size == unknown else size
    if head.startswith(_ASF):
        return int.from_bytes(head.partition(_ASF_PROPERTIES)[2][32:40], "little")
    if head.startswith(b"FLV") and (found := re.search(rb"filesize\0(.{8})", head, re.DOTALL)):
        return float(struct.unpack(">d", found[1])[0])
    return 0
