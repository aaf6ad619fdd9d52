"""Which packets become displayed frames, and in what order."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from math import nan
from pathlib import Path

import av
import numpy as np

from analysis.arrays import Floats, Ints
from analysis.video.container import Container, Packet
from analysis.video.decoder import ROUGH, Decoder, threads_for
from analysis.video.info import Progress
from analysis.video.nal import OUTLINED_CODECS, Trait
from analysis.video.scan import Scan

# H.264 and HEVC hold at most this many pictures back.
_MAX_REORDER = 16


@dataclass(frozen=True, eq=False)
class Order:
    """The displayed frames: each one's packet and timestamp, and what was met on the way."""

    packets: Ints
    stamps: Floats
    keys: Ints
    first: av.VideoFrame
    decoded: bool
    damaged_packets: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    # The frame at which each later size begins, with that width and height.
    new_sizes: list[tuple[int, int, int]] = field(default_factory=list)


def order_by_stamps(path: Path, scan: Scan, reorder_depth: int) -> Order | None:
    """For H.264 and HEVC with nothing suspect about them. None if only decoding can tell."""
    keys = scan.keys
    packets = np.arange(keys[0], len(scan) - scan.has(Trait.CUT)[-1])
    if scan.codec not in OUTLINED_CODECS or scan.sequence_changes or not len(packets):
        return None
    if scan.damaged.any() or scan.has(Trait.NOT_ONE_PICTURE)[packets].any():
        return None
    stamps = scan.pts
    has_b_slices = scan.has(Trait.B_SLICES).any()
    if np.isnan(stamps[packets]).any():
        if reorder_depth or has_b_slices:
            return None
        stamps = scan.dts
    else:
        groups = np.searchsorted(keys, packets, side="right")
        shown = packets[np.lexsort((stamps[packets], groups))]
        delay = (shown - packets).max()
        # A careless remux leaves stamps in file order on pictures that are not.
        reordered = has_b_slices if scan.codec == "h264" else reorder_depth
        if delay > 4 * _MAX_REORDER or (reordered and not delay) or (delay and not reorder_depth):
            return None
        packets = shown
    # Pictures that lead the first key frame may refer to one that the file does not hold.
    leads = np.arange(len(packets)) < np.argmax(packets == keys[0])
    lost = leads & ~scan.has(Trait.IDR)[keys[0]]
    packets = packets[~lost & ~scan.has(Trait.HIDDEN)[packets]]
    with Container(path) as container:
        decoded = Decoder(container).frames(islice(container, keys[0], None))
        packet, first = next(decoded, (None, None))
    # Interlaced video may store each field in a packet of its own.
    if first is None or first.interlaced_frame or packets[:1].tolist() != [packet]:
        return None
    return Order(packets, stamps[packets], keys, first, decoded=False)


def order_by_decoding(path: Path, scan: Scan, progress: Progress) -> Order | None:
    """None if no frame can be decoded."""
    threaded = not scan.damaged.any() and not scan.has(Trait.CUT)[-1]
    order = _decode_all(path, scan, threaded, progress)
    if threaded and (order is None or len(order.damaged_packets)):
        # Threads report an error late, and lose good frames with it.
        return _decode_all(path, scan, False, progress)
    return order


def _decode_all(path: Path, scan: Scan, threaded: bool, progress: Progress) -> Order | None:
    def watched(container: Container) -> Iterator[tuple[int, Packet]]:
        for number, packet in islice(container, scan.keys[0], None):
            progress(number / len(scan))
            yield number, packet

    numbers, dts = array("q"), array("d")
    seen, is_key, concealed = np.zeros((3, len(scan)), bool)
    first = None
    sizes: list[tuple[int, int, int]] = []
    with Container(path) as container:
        threads = threads_for(container.stream.width, container.stream.height) if threaded else 1
        decoder = Decoder(container, threads, ROUGH)
        for number, frame in decoder.frames(watched(container)):
            if seen[number]:
                continue
            first = first or frame
            if not sizes or sizes[-1][1:] != (frame.width, frame.height):
                sizes.append((len(numbers), frame.width, frame.height))
            seen[number], is_key[number] = True, frame.key_frame
            concealed[number] = frame.is_corrupt
            numbers.append(number)
            dts.append(nan if frame.dts is None else frame.dts)
    if first is None:
        return None
    packets = np.frombuffer(numbers, np.int64)
    damaged = concealed.copy()
    damaged[decoder.refused] = True
    # The last packet is where a file was cut. With threads, its error may be another's.
    damaged[-1] &= threaded
    # Some encoders pad with zeros: a packet that looks wiped but decodes cleanly is sound.
    damaged |= scan.damaged & (~seen | scan.has(Trait.CUT))
    keys = scan.keys
    sound = is_key[keys] & ~concealed[keys]
    sound[0] = True
    return Order(
        packets,
        _best_stamps(scan.pts[packets], np.frombuffer(dts)),
        keys[sound],
        first,
        decoded=True,
        damaged_packets=np.flatnonzero(damaged),
        new_sizes=sizes[1:],
    )


def _best_stamps(pts: Floats, dts: Floats) -> Floats:
    """Presentation stamps, unless they run backwards more often than the decoding stamps."""

    def faults(stamps: Floats) -> int:
        return int((np.diff(stamps[~np.isnan(stamps)]) <= 0).sum())

    if faults(pts) > faults(dts) + 1 and not np.isnan(dts).all():
        return dts
    return np.where(np.isnan(pts), dts, pts)
