"""UCF-Crime's and XD-Violence's lists: a video on each line, then pairs of frame numbers."""

import re
from collections.abc import Iterator

from analysis.errors import InputError, UnansweredError
from analysis.label_formats.model import Label, LabelFile
from analysis.small_files import check_rows
from analysis.tables.sheets import numbered_lines
from analysis.wording import quoted

_WHOLE = re.compile(r"-?[0-9]{1,18}")
_XD_CODES = re.compile(r"_label_(\w\d?(?:-\w\d?){0,2})")
_XD_CLASSES = {
    "B1": "fighting",
    "B2": "shooting",
    "B4": "riot",
    "B5": "abuse",
    "B6": "car accident",
    "G": "explosion",
}


def recognise(text: str) -> str | None:
    _, words, numbers = next(_lines(text), (0, [], []))
    if any(map(_XD_CODES.search, words)):
        return "xd-violence"
    if not words or not numbers or len(numbers) % 2:
        return None
    if len(words) == 2 and words[1].isalpha() and len(numbers) >= 4:
        return "ucf-crime"
    raise UnansweredError(
        "This list of numbers has no header, so it could count from 1 (ucf-crime) or from 0 with "
        "the end left out (xd-violence). Give the format.",
        needs="format",
    )


def read_ucf_crime(text: str) -> LabelFile:
    """Name, class, then pairs counted from 1 with the end included. -1 -1 is no event."""
    marks, videos = [], []
    for line, words, numbers in _lines(text):
        if len(words) < 2 or not numbers:
            raise InputError(f"Line {line} should be a video, a class and pairs of frame numbers.")
        videos.append(" ".join(words[:-1]))
        for first, last in _pairs(line, numbers):
            if (first, last) == (-1, -1):
                continue
            if first < 1:
                raise InputError(f"Line {line} has frame {first}, but UCF-Crime counts from 1.")
            marks.append(Label(videos[-1], first - 1, None, last - 1, None, words[-1], None, line))
        check_rows(len(marks))
    return LabelFile("ucf-crime", tuple(marks), tuple(videos))


def read_xd_violence(text: str) -> LabelFile:
    """Name, then pairs counted from 0 with the end left out. The name holds the classes."""
    marks, videos = [], []
    for line, words, numbers in _lines(text):
        video = " ".join(words)
        codes = _XD_CODES.search(words[-1]) if words else None
        if len(words) != 1 and not codes:
            raise InputError(f"Line {line} ({quoted(video)}) should be a video and frame numbers.")
        videos.append(video)
        classes = [_XD_CLASSES.get(code) for code in codes[1].split("-")] if codes else []
        label = ", ".join(filter(None, classes)) or None
        for first, stop in _pairs(line, numbers):
            if first < 0:
                raise InputError(f"Line {line} has frame {first}, but XD-Violence counts from 0.")
            marks.append(Label(video, first, None, stop - 1, None, label, None, line))
        check_rows(len(marks))
    return LabelFile("xd-violence", tuple(marks), tuple(videos))


def _lines(text: str) -> Iterator[tuple[int, list[str], list[int]]]:
    """Each line's leading words, and the whole numbers that end it."""
    for line, content in numbered_lines(text):
        words, numbers = content.split(), []
        if words and words[0] != "#":
            while len(words) > 1 and _WHOLE.fullmatch(words[-1]):
                numbers.append(int(words.pop()))
            yield line, words, numbers[::-1]


def _pairs(line: int, numbers: list[int]) -> Iterator[tuple[int, int]]:
    if len(numbers) % 2:
        raise InputError(f"Line {line} has an odd count of frame numbers: one end is missing.")
    return zip(numbers[::2], numbers[1::2], strict=True)
