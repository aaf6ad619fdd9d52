"""Decodes packets so that each frame tells which packet it came from."""

from collections.abc import Iterable, Iterator, Mapping

import av
import numpy as np
from av.codec.context import ThreadType
from av.sidedata.sidedata import SideDataContainer
from av.sidedata.sidedata import Type as SideData

from analysis.cores import thread_count
from analysis.video.container import PIXEL_CAP, Container, Packet
from analysis.video.info import Orientation

# Each thread holds a dozen frames or so. This allows eight threads on 1080p and two on 4K.
_PIXELS_IN_ALL_THREADS = 18_000_000
_MAX_THREADS = 16
# For when it matters whether a picture decodes, not how it looks.
ROUGH = {"skip_idct": "all", "skip_loop_filter": "all"}


def threads_for(width: int, height: int) -> int:
    """As many as there are cores, and memory for."""
    affordable = _PIXELS_IN_ALL_THREADS // max(1, width * height)
    return max(1, min(thread_count(), affordable, _MAX_THREADS))


class Decoder:
    """Counting frames as they come out would shift every number after a lost one."""

    def __init__(
        self, container: Container, threads: int = 1, options: Mapping[str, str] | None = None
    ) -> None:
        self._context = container.stream.codec_context
        self._context.options = {**PIXEL_CAP, **(options or {})}
        self._context.thread_count = threads
        self._context.thread_type = ThreadType.AUTO
        self.refused: list[int] = []

    def frames(self, packets: Iterable[tuple[int, Packet]]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Each frame, in display order, after its packet's number. Bad packets are skipped."""
        number = 0
        for number, packet in packets:
            packet.pts = number
            yield from self._decode(number, packet)
        yield from self._decode(number, None)
        self._context.flush_buffers()

    def accepts(self, number: int, packet: Packet) -> bool:
        self._decode(number, packet)
        return number not in self.refused[-1:]

    def _decode(self, number: int, packet: "Packet | None") -> list[tuple[int, av.VideoFrame]]:
        try:
            frames = self._context.decode(packet)
        except av.FFmpegError as error:
            # Lack of memory is no fault of the packet, but dav1d also says so of a broken one.
            if isinstance(error, MemoryError) and self._context.name != "libdav1d":
                raise
            self.refused.append(number)
            return []
        return [(number if frame.pts is None else frame.pts, frame) for frame in frames]


def orientation_of(frame: av.VideoFrame) -> Orientation:
    """The quarter turn or mirror image that is nearest to the frame's display matrix."""
    # `frame.side_data` would tie the frame into a reference cycle.
    matrix = SideDataContainer(frame).get(SideData.DISPLAYMATRIX)  # type: ignore[call-arg]
    if matrix is None:
        return Orientation()
    x_from_x, y_from_x, _, x_from_y, y_from_y = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(x_from_x) >= abs(y_from_x):
        return Orientation(False, x_from_x < 0, y_from_y < 0)
    return Orientation(True, x_from_y < 0, y_from_x < 0)
