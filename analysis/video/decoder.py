"""Decodes packets so that each frame tells which packet it came from."""

from collections.abc import Iterable, Iterator, Mapping

import av
import numpy as np
from av.sidedata.sidedata import SideDataContainer
from av.sidedata.sidedata import Type as SideData

from analysis.video.container import PIXEL_CAP, Container, Packet
from analysis.video.info import Orientation


class Decoder:
    """Counting frames as they come out would shift every number after a lost one."""

    def __init__(
        self, container: Container, threads: int = 1, options: Mapping[str, str] | None = None
    ) -> None:
        self._context = container.stream.codec_context
        self._context.options = {**PIXEL_CAP, **(options or {})}
        self._context.thread_count = threads
        self._context.thread_type = "AUTO"  # type: ignore[assignment]
        self.refused: list[int] = []

    def frames(self, packets: Iterable[tuple[int, Packet]]) -> Iterator[tuple[int, av.VideoFrame]]:
        """Each frame, in display order, after its packet's number. Bad packets are skipped."""
        number = 0
        for number, packet in packets:
            packet.pts = number
            yield from self._decode(number, packet)
        yield from self._decode(number, None)
        self._context.flush_buffers()

    def _decode(self, number: int, packet: "Packet | None") -> list[tuple[int, av.VideoFrame]]:
        try:
            frames = self._context.decode(packet)
        except av.FFmpegError:
            self.refused.append(number)
            return []
        return [(number if frame.pts is None else frame.pts, frame) for frame in frames]


def orientation_of(frame: av.VideoFrame) -> Orientation:
    """The quarter turn or mirror image that is nearest to the frame's display matrix."""
    matrix = SideDataContainer(frame).get(SideData.DISPLAYMATRIX)
    if matrix is None:
        return Orientation()
    x_from_x, y_from_x, _, x_from_y, y_from_y = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(x_from_x) >= abs(y_from_x):
        return Orientation(False, x_from_x < 0, y_from_y < 0)
    return Orientation(True, x_from_y < 0, y_from_x < 0)
