"""Opens a video file safely, and reads its packets by number."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path
from types import TracebackType
from typing import Self, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from av.stream import Discard, Disposition
from av.video.stream import VideoStream

from analysis.errors import InputError
from analysis.limits import MAX_PIXELS
from analysis.video.info import PacketIndex
from analysis.video.signatures import JPEG, head_of, why_unreadable

Packet: TypeAlias = "av.Packet[VideoStream]"

# These have no timestamps: FFmpeg makes some up, at 25 frames a second.
BARE_FORMATS = ("h264", "hevc", "mjpeg", "m4v", "mpegvideo", "obu")
_BYTE_SEEK_FORMATS = ("mpegts", "mpeg", *BARE_FORMATS)
# Only formats that hold their own pictures: a playlist could name other files or addresses.
_FORMATS = "mov,matroska,avi,asf,flv,gif,dhav,ogg,mxf,ivf,nut,dv,rm,yuv4mpegpipe"
_WHITELISTS = {
    "format_whitelist": ",".join([_FORMATS, *_BYTE_SEEK_FORMATS]),
    "protocol_whitelist": "none",
}
# FFmpeg counts the padding of rows too.
PIXEL_CAP = {"max_pixels": str(MAX_PIXELS + MAX_PIXELS // 16)}
_STILLS = Disposition.attached_pic | Disposition.timed_thumbnails
_PACKETS_WORTH_A_SEEK = 60
_PACKETS_REMEMBERED = 20


class Container:
    """A file's main video stream. Packets are numbered from 0, in file order."""

    def __init__(self, path: Path, name: str = "The video") -> None:
        self._path, self._name = path, name
        self._can_seek = True
        self._recent: deque[tuple[int, Packet]] = deque(maxlen=_PACKETS_REMEMBERED)
        self._packets: Iterator[tuple[int, Packet]]
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._close()

    def _close(self) -> None:
        # The generator refers back to this object. Left to the garbage collector, that cycle
        # would keep the decoder's frames in memory for long.
        self._packets = iter(())
        self._resources.close()

    def _open(self) -> None:
        head = head_of(self._path, self._name)
        with ExitStack() as resources:
            # Opened by descriptor, so that FFmpeg sees no file name to guess from.
            descriptor = os.open(self._path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
            self._file = resources.enter_context(os.fdopen(descriptor, "rb", buffering=0))
            self.size = os.fstat(descriptor).st_size
            self._input = self._open_input(head)
            resources.enter_context(self._input)
            self.format = self._input.format.name.partition(",")[0]
            self.stream = self._main_stream()
            self._resources = resources.pop_all()
        self._packets = self._demux(0)
        self._next_packet = 0

    def _open_input(self, head: bytes) -> InputContainer:
        # A fragmented MP4 that was cut inside a fragment's index opens only if read as it comes.
        for flags in "-genpts", "-genpts+ignidx":
            self.cut_short = "ignidx" in flags
            self._file.seek(0)
            with suppress(av.FFmpegError, OSError):
                return av.open(
                    self._file,
                    "r",
                    format="mjpeg" if head.startswith(JPEG) else None,
                    options=PIXEL_CAP,
                    container_options={**_WHITELISTS, "fflags": flags},
                    metadata_errors="replace",
                    buffer_size=1 << 17,
                )
        raise InputError(f"{self._name} {why_unreadable(head)}.")

    def _main_stream(self) -> VideoStream:
        moving = [each for each in self._input.streams.video if not each.disposition & _STILLS]
        if not moving:
            what = "only sound" if self._input.streams.audio else "no pictures"
            raise InputError(f"{self._name} has no video stream: it holds {what}.")
        decodable = [each for each in moving if each.codec_context]
        if not decodable:
            raise InputError(f"{self._name} uses a video codec that cannot be decoded.")
        stream = max(decodable, key=lambda each: (each.frames != 1, each.width * each.height))
        check_pixels(stream.width, stream.height, self._name)
        for other in self._input.streams:
            if other is not stream:
                other.discard = Discard.all
        return stream

    @property
    def share_read(self) -> float:
        return self._file.tell() / self.size

    def __iter__(self) -> Iterator[tuple[int, Packet]]:
        """The packets that have not been read yet, with their numbers."""
        for number, packet in self._packets:
            self._next_packet = number + 1
            yield number, packet

    def between(self, index: PacketIndex, key: int, last: int) -> Iterator[tuple[int, Packet]]:
        """The packets from the `key`th key packet to packet number `last`."""
        first = int(index.key_packets[key])
        if not self._recent or not self._recent[0][0] <= first <= self._recent[-1][0]:
            self._approach(index, key)
        for number, packet in chain(list(self._recent), self._remembered()):
            if number >= first:
                yield number, packet
            if number >= last:
                return

    def _remembered(self) -> Iterator[tuple[int, Packet]]:
        """One group's last frames can lie past the next key packet, which is then needed again."""
        for number, packet in self:
            if packet.is_keyframe:
                self._recent.clear()
            self._recent.append((number, packet))
            yield number, packet

    def _approach(self, index: PacketIndex, key: int) -> None:
        """Afterwards, reading on will reach that key packet."""
        self._recent.clear()
        distance = index.key_packets[key] - self._next_packet
        if self._can_seek and not 0 <= distance < _PACKETS_WORTH_A_SEEK:
            self._can_seek = self._seek(index, key)
            must_restart = not self._can_seek
        else:
            must_restart = distance < 0
        if must_restart:
            self._close()
            self._open()

    def _seek(self, index: PacketIndex, key: int) -> bool:
        """Seeks land only roughly, so one counts if it meets a known packet at or before `key`."""
        by_byte = self.format in _BYTE_SEEK_FORMATS
        for aim in key, max(0, key - 2):
            target = int((index.key_positions if by_byte else index.key_stamps)[aim])
            with suppress(av.FFmpegError):
                self._input.seek(target, stream=self.stream, unsupported_byte_offset=by_byte)
                packets = (packet for _, packet in self._demux(0) if packet.is_keyframe)
                for packet in packets:
                    if (found := _key_of(index, packet)) is None:
                        continue
                    if found > key:
                        break
                    self._packets = self._demux(int(index.key_packets[found]), packet)
                    return True
        return False

    def _demux(self, number: int, first: "Packet | None" = None) -> Iterator[tuple[int, Packet]]:
        if first is not None:
            yield number, first
            number += 1
        try:
            for packet in self._input.demux(self.stream):
                if packet.size:
                    yield number, packet
                    number += 1
        except av.FFmpegError:
            self.cut_short = True


def _key_of(index: PacketIndex, packet: Packet) -> int | None:
    (keys,) = np.nonzero((index.key_positions == packet.pos) & (index.key_sizes == packet.size))
    return int(keys[0]) if len(keys) == 1 else None


def check_pixels(width: int, height: int, name: str) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{name} has frames of {width}x{height} pixels; the limit is {MAX_PIXELS:,} pixels."
        )
