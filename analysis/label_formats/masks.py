"""Per-frame masks, as ShanghaiTech has them: a .npy of 0 and 1, named after its video."""

import io
import math
import warnings
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from analysis.errors import InputError, damaged, naming
from analysis.label_formats.model import Label, LabelFile
from analysis.limits import MAX_FRAMES
from analysis.small_files import ZIP_MAGIC, check_rows, unzip
from analysis.wording import quoted

MAX_UNPACKED_BYTES = 256 * 1024**2
# A member's comment carries its video's exact name, which may not be safe as a file name.
NAME_COMMENT = b"video="


def holds_masks(data: bytes) -> bool:
    is_other_zip = data.startswith(ZIP_MAGIC) and b"[Content_Types].xml" not in data
    return is_other_zip or data.startswith(npy.MAGIC_PREFIX)


def read_masks(data: bytes, file_name: str) -> LabelFile:
    marks: list[Label] = []
    frame_counts: dict[str, int] = {}

    def add(video: str, content: bytes) -> None:
        if video in frame_counts:
            raise InputError("The zip holds two masks for this video.")
        mask = _mask(content)
        changes = np.diff(mask, prepend=False, append=False)
        check_rows(len(marks) + int(np.count_nonzero(changes)) // 2)
        runs = np.flatnonzero(changes).reshape(-1, 2).tolist()
        marks.extend(Label(video, first, None, stop - 1) for first, stop in runs)
        frame_counts[video] = len(mask)

    if not data.startswith(ZIP_MAGIC):
        add(PureWindowsPath(file_name).stem, data)
        return LabelFile("npy", tuple(marks), tuple(frame_counts), frame_counts=frame_counts)
    for member, content in unzip(data, MAX_UNPACKED_BYTES):
        name = member.filename
        if name.lower().endswith(".npy") and not PureWindowsPath(name).name.startswith("._"):
            if member.comment.startswith(NAME_COMMENT):
                name = member.comment.removeprefix(NAME_COMMENT).decode(errors="replace") + ".npy"
            with naming(quoted(member.filename)):
                add(name[: -len(".npy")], content)
    if not frame_counts:
        raise InputError("This zip is no XLSX workbook and holds no .npy masks.")
    return LabelFile("npy", tuple(marks), tuple(frame_counts), frame_counts=frame_counts)


def _mask(data: bytes) -> NDArray[np.bool_]:
    """Reads the header first, because np.load would allocate whatever size it claims."""
    with damaged(".npy file"), warnings.catch_warnings(action="ignore"):
        file = io.BytesIO(data)
        is_first_version = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
        frames = math.prod(shape)
        if sum(size > 1 for size in shape) > 1 or frames < 1 or dtype.kind not in "biuf":
            raise InputError(f"A mask has one number for each frame, not {dtype} {quoted(shape)}.")
        if frames > MAX_FRAMES:
            raise InputError(f"The mask is longer than the limit of {MAX_FRAMES:,} frames.")
        values: NDArray[Any] = np.frombuffer(data, dtype, frames, file.tell())
        mask: NDArray[np.bool_] = values == 1
        if (is_other := ~mask & (values != 0)).any():
            frame = int(is_other.argmax())
            raise InputError(f"A mask holds only 0 and 1, but frame {frame} is {values[frame]}.")
        return mask
