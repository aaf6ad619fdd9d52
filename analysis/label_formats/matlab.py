"""MED's and UCSD's MATLAB scripts, which count from 1. They are parsed, never run."""

import heapq
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from analysis.errors import InputError
from analysis.label_formats.model import Label, LabelFile
from analysis.limits import MAX_FRAMES
from analysis.small_files import check_rows
from analysis.tables.sheets import numbered_lines
from analysis.wording import quoted

_MED_CLASSES = {0: None, 1: "panic", 2: "fight", 3: "congestion", 4: "obstacle", 5: None}
_TELLTALE = re.compile(
    r"(?:^|[;\r])[ \t]{0,40}\w{1,64}"
    r"(?: *(?P<med>= *zeros *\()|(?P<ucsd>\{[\w +]{1,20}\}\.gt_frame))",
    re.MULTILINE | re.ASCII,
)
_DECLARATION = re.compile(r"(\w+)=zeros\((?:1,(\d+)|(\d+),1)\)", re.ASCII)
_ASSIGNMENT = re.compile(
    r"(\w+)\((?:1,)?(?:(\d+|end)(?::(\d+|end))?|:)(?:,1)?\)=(\d{1,9})", re.ASCII
)
_UCSD_VIDEO = re.compile(r"\w+\{(end\+1|\d{1,6})\}\.gt_frame=\[?([\d:, ]*)\]?", re.ASCII)
_UCSD_RANGE = re.compile(r"(\d+)(?::(\d+))?")
_HOUSEKEEPING = re.compile(r"\w+\{\d+\}=\w+|\w+=(\{\}|cell\([\d,]+\))|(clear|clc|close|save)\b.*")


class _Span(NamedTuple):
    first: int
    last: int
    value: int
    line: int


def recognise(text: str) -> str | None:
    found = _TELLTALE.search(text)
    return found.lastgroup if found else None


def read_med(text: str) -> LabelFile:
    """Each video is an array of classes, in which later lines overwrite earlier ones."""
    lengths: dict[str, int] = {}
    spans: dict[str, list[_Span]] = {}
    for line, statement in _statements(text):
        if declared := _DECLARATION.fullmatch(statement):
            lengths[declared[1]] = _frame(declared[2] or declared[3], line)
            spans[declared[1]] = []
        elif (assigned := _ASSIGNMENT.fullmatch(statement)) and assigned[1] in lengths:
            video, start, stop, value = assigned.groups()
            first, last = (
                lengths[video] if bound == "end" else _frame(bound, line)
                for bound in (start or "1", stop or start or "end")
            )
            if first <= last:  # In MATLAB a backward range is empty.
                spans[video].append(_Span(first, last, int(value), line))
                lengths[video] = max(lengths[video], last)
        else:
            raise _unreadable(line, statement, "video01(1,830:1515)=4")
    marks = []
    for video in spans:
        for first, last, value, line in _final_spans(spans[video]):
            if value not in _MED_CLASSES:
                raise InputError(f"Line {line} has the class {value}, but MED's are 0 to 5.")
            if label := _MED_CLASSES[value]:
                marks.append(Label(video, first - 1, None, last - 1, None, label, None, line))
    return LabelFile("med", tuple(marks), tuple(lengths), frame_counts=lengths)


def read_ucsd(text: str) -> LabelFile:
    """The videos have no names: the first is the data set's Test001."""
    marks: dict[int, list[Label]] = {}
    highest = ranges = 0
    for line, statement in _statements(text):
        found = _UCSD_VIDEO.fullmatch(statement)
        parts = found[2].replace(",", " ").split() if found else []
        bounds = [bound for part in parts if (bound := _UCSD_RANGE.fullmatch(part))]
        if not found or len(bounds) < len(parts):
            raise _unreadable(line, statement, "TestVideoFile{end+1}.gt_frame = [60:152]")
        check_rows(ranges := ranges + len(bounds))
        number = highest + 1 if found[1] == "end+1" else int(found[1])
        highest = max(highest, number)
        spans = [_Span(_frame(b[1], line), _frame(b[2] or b[1], line), 1, line) for b in bounds]
        if any(span.last < span.first for span in spans):
            raise InputError(f"Line {line} ends before it starts.")
        marks[number] = [
            Label(f"Test{number:03}", span.first - 1, None, span.last - 1, line=line)
            for span in _final_spans(spans)
        ]
    every_mark = tuple(mark for video_marks in marks.values() for mark in video_marks)
    return LabelFile("ucsd", every_mark, tuple(f"Test{number:03}" for number in marks))


def _statements(text: str) -> Iterator[tuple[int, str]]:
    """Without comments, and with spaces only between words."""
    unfinished: list[str] = []
    seen, in_block_comment = 0, False
    for line, content in numbered_lines(text):
        check_rows(seen := seen + max(1, content.count(";")))
        if content.strip() in ("%{", "%}"):
            in_block_comment = content.strip() == "%{"
        uncommented = "" if in_block_comment else content.partition("%")[0]
        code, continues, _ = uncommented.partition("...")
        unfinished.append(code)
        if continues:
            continue
        for statement in " ".join(" ".join(unfinished).split()).split(";"):
            compact = re.sub(r" (?!\w)|(?<!\w) ", "", statement)
            if compact and not _HOUSEKEEPING.fullmatch(compact):
                yield line, compact
        unfinished = []
    if "".join(unfinished).strip():
        raise InputError("The last line is unfinished: the file seems to be cut short.")


def _frame(digits: str, line: int) -> int:
    if float(digits) > MAX_FRAMES:
        raise InputError(f"Line {line} goes past the limit of {MAX_FRAMES:,} frames.")
    if float(digits) < 1:
        raise InputError(f"Line {line} has frame 0, but MATLAB counts from 1.")
    return int(float(digits))


def _final_spans(spans: list[_Span]) -> list[_Span]:
    """What is left when each span overwrites those before it, with equal neighbours joined."""
    edges = sorted({span.first for span in spans} | {span.last + 1 for span in spans})
    waiting = sorted(range(len(spans)), key=lambda index: -spans[index].first)
    latest_first: list[int] = []
    final: list[_Span] = []
    for first, stop in pairwise(edges):
        while waiting and spans[waiting[-1]].first <= first:
            heapq.heappush(latest_first, -waiting.pop())
        while latest_first and spans[-latest_first[0]].last < first:
            heapq.heappop(latest_first)
        if latest_first:
            span = spans[-latest_first[0]]._replace(first=first, last=stop - 1)
            if final and (final[-1].last + 1, final[-1].value) == (first, span.value):
                span = final.pop()._replace(last=span.last)
            final.append(span)
    return final


def _unreadable(line: int, statement: str, example: str) -> InputError:
    return InputError(f"Line {line} ({quoted(statement)}) is not a label such as {example}.")
