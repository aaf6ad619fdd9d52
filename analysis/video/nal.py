"""Reads the outline of H.264 and HEVC packets without decoding them."""

from collections.abc import Iterator
from enum import IntEnum

OUTLINED_CODECS = ("h264", "hevc")
_START_CODE = b"\0\0\1"
# The standards forbid three zero bytes in a row inside a unit, so this is a wiped sector.
_WIPED = bytes(16)
_I_SLICES = {0x88, *range(0xB0, 0xC0)}
_B_SLICES = {*range(0x9C, 0xB0)}
_HEADER_BYTES = 4


class Trait(IntEnum):
    """Bits that describe a packet."""

    KEY = 1
    HIDDEN = 2
    CUT = 4
    MALFORMED = 8
    INTRA = 16
    IDR = 32
    B_SLICES = 64
    UNREFERENCED = 128
    HEADERS = 256
    NOT_ONE_PICTURE = 512
    UPPER_LAYER = 1024


class Outliner:
    """Gives the traits of one stream's packets, and notes whether its headers change."""

    def __init__(self, codec: str, extradata: bytes) -> None:
        self._is_h264 = codec == "h264"
        length_at = 4 if self._is_h264 else 21
        has_lengths = extradata.startswith(b"\1") and len(extradata) > length_at
        self._length_bytes = (extradata[length_at] & 3) + 1 if has_lengths else 0
        self._extradata = extradata
        self.sequence_changes = self.headers_change = False

    def traits(self, data: bytes) -> int:
        traits = Trait.MALFORMED if self._is_wiped(data) else 0
        pictures = 0
        for start, end in self._units(data):
            if end > len(data) or start >= end or data[start] & 0x80:
                return traits | Trait.MALFORMED
            head = data[start : start + _HEADER_BYTES].ljust(_HEADER_BYTES, b"\0")
            kind = head[0] & 31 if self._is_h264 else head[0] >> 1
            if 1 <= kind <= 5 if self._is_h264 else kind < 32:
                starts_picture = head[1 if self._is_h264 else 2] >> 7
                if starts_picture:
                    pictures += 1
                    traits |= _h264_slice(kind, head) if self._is_h264 else _hevc_slice(kind, head)
                if not self._length_bytes:
                    break  # FFmpeg has already split such streams into pictures.
            elif kind in ((7, 8) if self._is_h264 else (33, 34)):
                is_sequence = kind in (7, 33)
                traits |= Trait.HEADERS if is_sequence else 0
                if data[start:end].rstrip(b"\0") not in self._extradata:
                    self.headers_change = True
                    self.sequence_changes |= is_sequence
        return traits if pictures == 1 else traits | Trait.NOT_ONE_PICTURE

    def _is_wiped(self, data: bytes) -> bool:
        at = data.find(_WIPED)
        if self._length_bytes:
            return at >= 0 or data.endswith(bytes(4))
        # Between start codes, zeros are lawful padding.
        return at >= 0 and data[at:].lstrip(b"\0")[:1] not in (b"", b"\1")

    def _units(self, data: bytes) -> Iterator[tuple[int, int]]:
        if self._length_bytes:
            end = 0
            while end < len(data):
                start = end + self._length_bytes
                end = start + int.from_bytes(data[end:start], "big")
                yield start, end
            return
        end = data.find(_START_CODE)
        while 0 <= end < len(data) - len(_START_CODE):
            start = end + len(_START_CODE)
            # Only the ends of units before the first slice matter; those are near the front.
            is_slice = 1 <= data[start] & 31 <= 5 if self._is_h264 else data[start] < 64
            end = -1 if is_slice else data.find(_START_CODE, start)
            yield start, len(data) if end < 0 else end


def _h264_slice(kind: int, head: bytes) -> int:
    return (
        (Trait.IDR if kind == 5 else 0)
        | (Trait.INTRA if kind == 5 or head[1] in _I_SLICES else 0)
        | (Trait.B_SLICES if head[1] in _B_SLICES else 0)
        | (0 if head[0] & 0x60 else Trait.UNREFERENCED)
    )


def _hevc_slice(kind: int, head: bytes) -> int:
    return (
        (Trait.IDR if 16 <= kind <= 20 else 0)
        | (Trait.INTRA if 16 <= kind <= 21 else 0)
        | (Trait.UNREFERENCED if kind < 16 and kind % 2 == 0 else 0)
        | (Trait.UPPER_LAYER if head[1] & 7 > 1 else 0)
    )
