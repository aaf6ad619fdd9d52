"""Putting a label file's marks on the frames of real videos."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from analysis.errors import InputError, UnansweredError, naming
from analysis.events import Event
from analysis.frames import ROUNDING_SLACK_S, FrameTable
from analysis.label_formats.model import Label, LabelFile
from analysis.label_formats.names import match_names
from analysis.wording import abridged, quoted

# How far past a video's end an event may run, or its declared length be off: people round.
END_SLACK_S = 1.0
END_SLACK_FRAMES = 2


@dataclass
class Placement:
    """`events`, `untimed` and `problems` are by the video's name; a video is in only one of them.

    `unmatched` and the keys of `matches` are the file's names.
    """

    events: dict[str, list[Event]] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)
    untimed: list[str] = field(default_factory=list)
    problems: dict[str, list[str]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    matches: dict[str, str] = field(default_factory=dict)


def place(label_file: LabelFile, videos: Mapping[str, FrameTable | None]) -> Placement:
    """A table of None stands for a video that is not ready. The file's notices are carried over."""
    names = label_file.videos
    matches, notices = match_names(names, videos)
    placement = Placement(matches=matches, unmatched=[n for n in names if n not in matches])
    marks = defaultdict(list)
    for mark in label_file.marks:
        marks[mark.video].append(mark)
    events: dict[str, list[Event]] = {}
    problems: dict[str, list[str]] = defaultdict(list)
    for name, video in matches.items():
        table = videos[video]
        if table is None:
            placement.untimed += [video] if video not in placement.untimed else []
            continue
        placer = _Placer(label_file, name, video, table, notices)
        if marks[name]:
            with naming(label_file.file_name):
                placer.require_rate()
        events.setdefault(video, []).extend(placer.events(marks[name]))
        problems[video] += placer.problems
    for video, found in events.items():
        if problems[video]:
            placement.problems[video] = abridged(problems[video])
        else:
            placement.events[video] = sorted(dict.fromkeys(found), key=lambda event: event.frame)
    placement.notices = [*label_file.notices, *abridged(notices)]
    return placement


def frame_of(table: FrameTable, frame: int | None, time_s: float | None) -> int | None:
    """The frame that a row means, or None if that is outside the video."""
    if frame is None:
        return None if time_s is None else table.frame_at(time_s)
    if time_s is not None and not _agree(table, frame, time_s):
        raise InputError(
            f"frame {frame} is not at {time_s:.10g} s in this video ({length_of(table)}). "
            "Keep only the frames or only the times."
        )
    return frame if frame < len(table) else None


def length_of(table: FrameTable) -> str:
    return f"{table.duration_s:.2f} s, frames 0 to {len(table) - 1}"


def position_text(frame: int | None, time_s: float | None) -> str:
    return f"{time_s:.10g} s" if frame is None else f"frame {frame}"


def _agree(table: FrameTable, frame: int, time_s: float) -> bool:
    if frame >= len(table):
        return time_s >= float(table.times_s[-1])
    is_near = abs(table.times_s[frame] - time_s) <= max(ROUNDING_SLACK_S, table.step_s / 2)
    return bool(is_near) or table.frame_at(time_s) == frame


@dataclass
class _Placer:
    """Places the marks that the file has under `name`."""

    file: LabelFile
    name: str
    video: str
    table: FrameTable
    notices: list[str]
    problems: list[str] = field(default_factory=list)

    def require_rate(self) -> None:
        if self.file.assumed_fps:
            raise UnansweredError(
                "Label Studio counts frames at its project's rate, which the file omits. Give that "
                f"rate: {self.file.assumed_fps:g}, unless the labelling set-up has a frameRate.",
                needs="fps",
            )
        declared = self.file.frame_counts.get(self.name, len(self.table))
        if declared != len(self.table) and self.file.fps is None:
            raise UnansweredError(
                f"It declares {declared:,} frames for {quoted(self.name)}, but "
                f"{quoted(self.video)} has {len(self.table):,}. Give the frame rate at which the "
                "labels were counted.",
                needs="fps",
            )

    def events(self, marks: list[Label]) -> list[Event]:
        self._compare_lengths()
        events = []
        for mark in marks:
            try:
                events.append(self._event(mark))
            except InputError as error:
                self.problems.append(f"{self.file.where(mark)}: {error}")
        return events

    @property
    def _slack_s(self) -> float:
        return max(END_SLACK_S, END_SLACK_FRAMES * self.table.step_s)

    def _compare_lengths(self) -> None:
        declared_s, messages = self.file.durations_s.get(self.name), self.problems
        frames = self.file.frame_counts.get(self.name, len(self.table))
        if self.file.fps and frames != len(self.table):
            declared_s, messages = frames / self.file.fps, self.notices
        if declared_s and abs(declared_s - self.table.duration_s) > self._slack_s:
            messages.append(
                f"The labels were made on {declared_s:.2f} s of footage, but {quoted(self.video)} "
                f"lasts {self.table.duration_s:.2f} s."
            )

    def _event(self, mark: Label) -> Event:
        start = self._trusted(mark.frame, mark.time_s)
        frame = frame_of(self.table, *start)
        if frame is None:
            raise InputError(f"{position_text(*start)} is outside {self._described}.")
        end_frame = self._end_frame(mark)
        if end_frame is not None and end_frame < frame:
            raise InputError(f"it ends on frame {end_frame}, before its start on frame {frame}.")
        return Event(frame, end_frame, mark.label or "", mark.note or "")

    def _end_frame(self, mark: Label) -> int | None:
        frame, time_s = self._trusted(mark.end_frame, mark.end_time_s)
        found = frame_of(self.table, frame, time_s)
        if found is not None or (frame is None and time_s is None):
            return found
        if frame is None:
            excess_s = (time_s or 0) - self.table.duration_s
        else:
            excess_s = (frame + 1 - len(self.table)) * self.table.step_s
        overrun = f"the end, {position_text(frame, time_s)}, is outside {self._described}"
        if excess_s > self._slack_s:
            raise InputError(f"{overrun}.")
        self.notices.append(f"{self.file.where(mark)}: {overrun}, and was cut to the last frame.")
        return len(self.table) - 1

    def _trusted(self, frame: int | None, time_s: float | None) -> tuple[int | None, float | None]:
        """Given a rate, frame numbers go through time, unless they are plainly this video's."""
        if frame is None or time_s is None or self.file.fps is None:
            return frame, time_s
        is_own_frame = time_s != frame / self.file.fps and _agree(self.table, frame, time_s)
        if is_own_frame or self.file.frame_counts.get(self.name) == len(self.table):
            return frame, None
        return None, time_s

    @property
    def _described(self) -> str:
        return f"{quoted(self.video)} ({length_of(self.table)})"
