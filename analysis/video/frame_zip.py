"""A zip of numbered pictures, read as a video that states no rate."""

import io
import re
import zlib
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from itertools import pairwise
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import av
import numpy as np

from analysis.cores import in_order
from analysis.errors import InputError
from analysis.limits import MAX_PIXELS, MAX_UPLOAD_BYTES, MAX_ZIP_FRAMES
from analysis.video.container import PIXEL_CAP, check_pixels
from analysis.video.decoder import orientation_of, threads_for
from analysis.video.info import Notice, Orientation, PacketIndex, Progress, VideoInfo
from analysis.video.notices import notices
from analysis.video.signatures import picture_codec
from analysis.wording import some_of

ZIP_CODEC = "zip"
_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
_MAX_PICTURE_BYTES = 3 * MAX_PIXELS + 1024**2
_MAX_LISTING_BYTES = 160 * MAX_ZIP_FRAMES
_NUMBER = re.compile(r"[0-9]{1,30}")


class _ListingGuard(io.FileIO):
    """`ZipFile` loads its whole listing in one read, which is the moment to refuse a huge one."""

    refusal: InputError | None = None

    def read(self, size: int | None = -1, /) -> bytes:
        if self.refusal and size and size > _MAX_LISTING_BYTES:
            raise self.refusal
        return super().read(size)


class FrameZip:
    """Several threads may read from it at once."""

    def __init__(self, path: Path, name: str = "The zip") -> None:
        self._name = name
        self._file = _ListingGuard(path)
        too_many = InputError(f"{name} has more files than the limit of {MAX_ZIP_FRAMES:,} frames.")
        try:
            self._file.refusal = too_many
            self._archive = ZipFile(self._file)
            self._file.refusal = None
            self.members = _sequence(self._archive.infolist(), name)
            if len(self.members) > MAX_ZIP_FRAMES:
                raise too_many
            _check_members(self.members, name)
        except (BadZipFile, NotImplementedError, ValueError, OSError) as error:
            self.close()
            raise InputError(f"{name} is an incomplete or damaged zip.") from error
        except InputError:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def picture(self, number: int) -> av.VideoFrame | None:
        """None if it is damaged."""
        member = self.members[number]
        try:
            with self._archive.open(member) as file:
                codec = picture_codec(file.peek(16))  # type: ignore[attr-defined]
                if codec is None:
                    return None
                packet = av.Packet(file.read(member.file_size))
            decoder = av.CodecContext.create(codec, "r")
            decoder.options, decoder.thread_count = dict(PIXEL_CAP), 1
            assert isinstance(decoder, av.VideoCodecContext)
            frame = next(iter(decoder.decode(packet)), None)
        except (BadZipFile, zlib.error, EOFError, ValueError, av.FFmpegError):
            return None
        if frame and member.file_size > 16 * frame.width * frame.height + 1024**2:
            raise InputError(
                f"{self._name} unpacks to far more than its pictures need: "
                f"{member.filename!r} is past the limit of 16 bytes a pixel."
            )
        return frame


def probe_zip(path: Path, name: str, progress: Progress) -> VideoInfo:
    """A damaged picture keeps its place, so that frame numbers still follow the file names."""

    def look(number: int) -> tuple[int, int] | None:
        frame = archive.picture(number)
        return (frame.width, frame.height) if frame else None

    def work(numbers: Sequence[int]) -> Generator[Iterable[tuple[int, int] | None], None, None]:
        return ([look(number)] for number in numbers)

    damaged: list[int] = []
    sizes: list[tuple[int, int, int]] = []
    with closing(FrameZip(path, name)) as archive:
        frames = len(archive.members)
        threads = threads_for(*look(0) or (0, 0))
        with closing(in_order(range(frames), work, threads=threads, look_ahead=16)) as seen:
            for number, size in enumerate(seen):
                progress(number / frames)
                if size is None:
                    damaged.append(number)
                elif not sizes or sizes[-1][1:] != size:
                    check_pixels(*size, name)
                    sizes.append((number, *size))
        if not sizes:
            raise InputError(
                f"{name} holds no readable picture within the limit of {MAX_PIXELS:,} pixels."
            )
        first_sound, width, height = sizes[0]
        first = archive.picture(first_sound)
    orientation = orientation_of(first) if first else Orientation()
    numbers = np.arange(frames)
    return VideoInfo(
        frames=frames,
        width=height if orientation.transpose else width,
        height=width if orientation.transpose else height,
        table=None,
        warnings=(*notices(None, damaged=damaged, new_sizes=sizes[1:]), *_holes(archive.members)),
        codec=ZIP_CODEC,
        orientation=orientation,
        index=PacketIndex(numbers, np.zeros(frames, bool), *[numbers] * 5),
    )


def _path(member: ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, _NUMBER.findall(text)))


def _sequence(members: Iterable[ZipInfo], name: str) -> list[ZipInfo]:
    """The pictures whose names differ only in their numbers, in the order of those numbers."""
    by_pattern: defaultdict[str, list[tuple[tuple[int, ...], ZipInfo]]] = defaultdict(list)
    for member in members:
        path = _path(member)
        is_litter = path.name.startswith(".") or "__MACOSX" in path.parts
        if path.suffix.lower() in _SUFFIXES and not is_litter and (numbers := _numbers(path.stem)):
            by_pattern[_NUMBER.sub("#", str(path.with_suffix("")))].append((numbers, member))
    if not by_pattern:
        raise InputError(f"{name} is not a video: the zip holds no numbered pictures.")
    frames, *others = sorted(by_pattern.values(), key=len, reverse=True)
    frames.sort(key=lambda frame: frame[0])
    # One stray picture, such as a cover, is no second sequence.
    rivals = [(frames[0], other[0]) for other in others if len(other) > 1 or len(frames) == 1]
    rivals += [pair for pair in pairwise(frames) if pair[0][0] == pair[1][0]]
    if rivals:
        examples = " and ".join(repr(member.filename) for _, member in rivals[0])
        raise InputError(
            f"{name} holds more than one sequence of frames ({examples}): zip each on its own."
        )
    return [member for _, member in frames]


def _check_members(members: Sequence[ZipInfo], name: str) -> None:
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{name} is protected by a password: zip the frames without one.")
    # Python unpacks the other methods with no bound on memory.
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise InputError(f"{name} uses an unusual compression: zip the frames with Deflate.")
    if max(member.file_size for member in members) > _MAX_PICTURE_BYTES:
        raise InputError(
            f"{name} holds a picture past the limit of {_MAX_PICTURE_BYTES // 1024**2} MiB."
        )
    if sum(member.file_size for member in members) > MAX_UPLOAD_BYTES:
        raise InputError(f"{name} unpacks to over the limit of {MAX_UPLOAD_BYTES // 1024**3} GiB.")


def _holes(members: Sequence[ZipInfo]) -> list[Notice]:
    numbers = [_numbers(_path(member).stem)[-1] for member in members]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    after = [repr(_path(members[at]).name) for at, step in enumerate(steps) if step > 1]
    if not after or steps.count(1) <= len(after):
        return []
    message = f"The numbering skips after {some_of(after)}. Later frames move up to close the hole."
    return [Notice("missing_frames", message)]
