"""One pass over a file's packets, without decoding."""

from array import array
from dataclasses import dataclass
from math import nan

import numpy as np

from analysis.arrays import Bools, Floats, Ints
from analysis.errors import InputError
from analysis.limits import MAX_FRAMES
from analysis.video.container import Container
from analysis.video.info import Progress
from analysis.video.nal import OUTLINED_CODECS, Outliner, Trait


@dataclass(frozen=True, eq=False)
class Scan:
    """A row for each packet. Stamps and lengths are in the stream's ticks; NaN is "not stated"."""

    pts: Floats
    dts: Floats
    lengths: Floats
    positions: Floats
    sizes: Floats
    traits: Ints
    codec: str
    sequence_changes: bool
    headers_change: bool

    def __len__(self) -> int:
        return len(self.traits)

    def has(self, traits: int) -> Bools:
        """For each packet, whether it has any of these traits."""
        return (self.traits & traits).astype(bool)

    @property
    def keys(self) -> Ints:
        """The packets that need no earlier picture. The first one, if the file marks none."""
        is_key = self.has(Trait.KEY)
        if (is_key & self.has(Trait.INTRA)).any():
            is_key &= self.has(Trait.INTRA)
        return np.flatnonzero(is_key) if is_key.any() else np.zeros(1, np.int64)

    @property
    def droppable(self) -> Bools:
        # In HEVC, higher layers may still refer to a picture that its own layer does not.
        if self.has(Trait.UPPER_LAYER).any():
            return np.zeros(len(self), bool)
        return self.has(Trait.UNREFERENCED)

    @property
    def damaged(self) -> Bools:
        """A cut at the very end is truncation, and one just before a key frame is a splice."""
        ends_group = np.append(self.has(Trait.KEY), [True, True])
        cut = self.has(Trait.CUT) & ~ends_group[1:-1] & ~ends_group[2:]
        damaged: Bools = cut | self.has(Trait.MALFORMED)
        damaged[-1] &= not self.traits[-1] & Trait.CUT
        return damaged


def scan_packets(container: Container, name: str, progress: Progress) -> Scan:
    decoder = container.stream.codec_context
    outlined = decoder.name in OUTLINED_CODECS
    outliner = Outliner(decoder.name, decoder.extradata or b"")
    too_many = InputError(f"{name} has more frames than the limit of {MAX_FRAMES:,}.")
    if len(container.stream.index_entries) > MAX_FRAMES:
        raise too_many
    rows, all_traits = array("d"), array("q")
    new_extradata = False
    for number, packet in container:
        if number % 256 == 0:
            progress(container.share_read)
        if number >= MAX_FRAMES:
            raise too_many
        traits = (
            packet.is_keyframe * Trait.KEY
            | packet.is_discard * Trait.HIDDEN
            | packet.is_corrupt * Trait.CUT
        )
        if outlined:
            traits |= outliner.traits(bytes(packet))
        if packet.is_keyframe and packet.has_sidedata("new_extradata"):
            traits |= Trait.HEADERS
            new_extradata = True
        all_traits.append(traits)
        row = packet.pts, packet.dts, packet.duration, packet.pos, packet.size
        rows.extend([nan if value is None else value for value in row])
    pts, dts, lengths, positions, sizes = np.frombuffer(rows).reshape(-1, 5).T
    return Scan(
        pts,
        dts,
        lengths,
        positions,
        sizes,
        np.frombuffer(all_traits, np.int64),
        decoder.codec.canonical_name,
        sequence_changes=outliner.sequence_changes or new_extradata,
        headers_change=outliner.headers_change or new_extradata,
    )
