"""Finds a video's frames, their times and its faults."""

from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.errors import InputError
from analysis.limits import MAX_PIXELS
from analysis.video.clock import frame_table, without_misplaced
from analysis.video.container import BARE_FORMATS, Container, check_pixels
from analysis.video.decoder import orientation_of
from analysis.video.frame_zip import probe_zip
from analysis.video.info import (
    PacketIndex,
    Progress,
    VideoInfo,
    check_duration,
    no_progress,
    part_of,
)
from analysis.video.nal import Trait
from analysis.video.notices import notices
from analysis.video.order import Order, order_by_decoding, order_by_stamps
from analysis.video.scan import Scan, scan_packets
from analysis.video.signatures import SINGLE_PICTURE, ZIP, head_of, is_playlist, stated_size

_SCAN_SHARE = 0.3


def probe(
    path: Path,
    fps: float | None = None,
    *,
    name: str | None = None,
    progress: Progress | None = None,
) -> VideoInfo:
    """Goes by content, never by extension. `fps` serves a file that states no rate."""
    path, progress = Path(path), progress or no_progress
    name = name or path.name or str(path)
    head = head_of(path, name)
    if is_playlist(head):
        raise InputError(f"{name} is a playlist, not a video: it names other files or addresses.")
    if head.startswith(ZIP):
        info = probe_zip(path, name, progress)
    else:
        info = _probe_stream(path, name, stated_size(head), progress)
    progress(1)
    return info if fps is None else info.with_rate(fps)


class _Header(NamedTuple):
    """What the file says of itself. `step_s` is 0 if it states no rate."""

    format: str
    tick_s: float
    step_s: float
    pixel_shape: Fraction
    reorder_depth: int
    cut_short: bool
    has_size: bool

    def seconds(self, stamps: Floats) -> Floats:
        return stamps * (np.nan if self.format in BARE_FORMATS else self.tick_s)


def _probe_stream(path: Path, name: str, least_size: float, progress: Progress) -> VideoInfo:
    with Container(path, name) as container:
        scan = scan_packets(container, name, part_of(progress, 0, _SCAN_SHARE))
        header = _read_header(container, least_size)
    order = _find_order(path, name, scan, header, part_of(progress, _SCAN_SHARE, 1))
    frames = len(order.packets)
    last_length_s = float(np.nan_to_num(header.seconds(scan.lengths[order.packets[-1:]]))[0])
    stamps_s = header.seconds(order.stamps)
    if header.format == "mpeg":
        stamps_s = without_misplaced(stamps_s, header.step_s)
    table, restarts = frame_table(stamps_s, header.step_s, last_length_s)
    if table is not None:
        check_duration(table.duration_s, name)

    orientation = orientation_of(order.first)
    width, height = max(1, round(order.first.width * header.pixel_shape)), order.first.height
    check_pixels(width, height, name)
    cut_short = header.cut_short or scan.has(Trait.CUT)[-1]
    # Damage is placed at the first frame that is stored at or after it.
    damaged = np.searchsorted(np.maximum.accumulate(order.packets), order.damaged_packets)
    warnings = notices(
        table,
        damaged=np.unique(np.minimum(damaged, frames - 1)).tolist(),
        new_sizes=order.new_sizes,
        restarts=restarts.tolist(),
        cut_after=frames - 1 if cut_short else None,
    )
    return VideoInfo(
        frames=frames,
        width=height if orientation.transpose else width,
        height=width if orientation.transpose else height,
        table=table,
        warnings=tuple(warnings),
        codec=scan.codec,
        orientation=orientation,
        index=_index(scan, order),
        playable=width == order.first.width and not any(orientation) and _is_playable(scan, order),
    )


def _read_header(container: Container, least_size: float) -> _Header:
    stream = container.stream
    rate = stream.codec_context.framerate
    if container.format not in BARE_FORMATS:
        rate = stream.average_rate or stream.guessed_rate or rate
    if container.format == "mov" and len(stream.index_entries):
        last = stream.index_entries[len(stream.index_entries) - 1]
        least_size = last.pos + last.size
    return _Header(
        format=container.format,
        tick_s=float(stream.time_base or 0),
        step_s=float(1 / rate) if rate and 0 < rate <= 1000 and container.format != "mjpeg" else 0,
        pixel_shape=stream.sample_aspect_ratio or Fraction(1),
        reorder_depth=stream.codec_context.reorder_depth,
        cut_short=container.cut_short or least_size > container.size,
        has_size=stream.width > 0,
    )


def _find_order(path: Path, name: str, scan: Scan, header: _Header, progress: Progress) -> Order:
    if header.format == "mjpeg" and len(scan) <= 3:  # A photo may carry previews of itself.
        raise InputError(f"{name} {SINGLE_PICTURE}.")
    order = None
    if len(scan) and not (order := order_by_stamps(path, scan, header.reorder_depth)):
        rough_table, _ = frame_table(header.seconds(scan.dts), header.step_s, 0)
        if rough_table is not None:
            check_duration(rough_table.duration_s, name)
        order = order_by_decoding(path, scan, progress)
    if order is None:
        # FFmpeg forgets a size that it has refused.
        other = "" if header.has_size else f", or past the limit of {MAX_PIXELS:,} pixels"
        raise InputError(f"{name} is incomplete or damaged{other}: no frame can be decoded.")
    return order


def _index(scan: Scan, order: Order) -> PacketIndex:
    frame_of_packet = np.full(len(scan), -1)
    frame_of_packet[order.packets] = np.arange(len(order.packets))
    usable = frame_of_packet[order.keys] > 0
    if scan.headers_change:
        usable &= scan.has(Trait.HEADERS)[order.keys]
    usable[0] = True
    keys = order.keys[usable]
    stamps = np.where(np.isnan(scan.pts), scan.dts, scan.pts)
    return PacketIndex(
        packet_of_frame=order.packets,
        # Only an undamaged stream's outline can be trusted.
        droppable=scan.droppable & (not order.decoded),
        key_packets=keys,
        key_frames=np.append(0, frame_of_packet[keys[1:]]),
        key_positions=np.nan_to_num(scan.positions[keys], nan=-1).astype(np.int64),
        key_sizes=scan.sizes[keys].astype(np.int64),
        key_stamps=np.nan_to_num(stamps[keys]).astype(np.int64),
    )


def _is_playable(scan: Scan, order: Order) -> bool:
    """Browsers seek wrongly in open groups of pictures, and decode only 8-bit 4:2:0 for sure."""
    stored = np.arange(order.keys[0], order.packets.max() + 1)
    unshown = np.setdiff1d(stored, order.packets, assume_unique=True)
    return bool(
        scan.codec == "h264"
        and not order.decoded
        and not scan.headers_change
        and order.first.format.name in ("yuv420p", "yuvj420p")
        and scan.has(Trait.IDR)[order.keys].all()
        and (scan.pts[unshown] < order.stamps[0]).all()
    )
