"""What a label file would change in one person's marks, and then changing exactly that."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from analysis.errors import InputError
from analysis.events import Event
from analysis.frames import FrameTable
from analysis.label_formats import LabelFile
from analysis.label_formats.names import match_names
from analysis.label_formats.placing import place
from dashboard.labels.marks import add_marks, change_mark, set_reviewed
from dashboard.labels.models import Mark, Review
from dashboard.projects.models import Project
from dashboard.videos.library import numbered
from dashboard.videos.models import State, Video

_LIKENESSES: list[Callable[[Mark, Event], bool]] = [
    lambda mark, event: mark.event == event,
    lambda mark, event: mark.label == event.label,
    lambda mark, event: True,
]


@dataclass
class VideoChange:
    video: Video
    named: str
    is_quiet: bool
    was_reviewed: bool
    new: list[Event] = field(default_factory=list)
    edits: list[tuple[Mark, dict[str, Any]]] = field(default_factory=list)
    unchanged: int = 0
    # Marks that are there now and that the file does not mention. An import never deletes.
    kept: int = 0


@dataclass
class Plan:
    changes: list[VideoChange] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)
    waiting_for: list[str] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def new_marks(self) -> int:
        return sum(len(change.new) for change in self.changes)

    @property
    def edited_marks(self) -> int:
        return sum(len(change.edits) for change in self.changes)

    @property
    def newly_reviewed(self) -> int:
        return sum(not change.was_reviewed for change in self.changes)

    @property
    def obstacle(self) -> str:
        """Why it cannot be imported as things stand."""
        if self.waiting_for:
            first, *others = self.waiting_for
            more = f" and {len(others)} more" if others else ""
            return f"Waiting for {first}{more} to be prepared."
        if self.problems:
            return f"Nothing is imported until the file is mended. {self.problems[0]}"
        return "" if self.changes else "It names no video that is ready in this project."


@dataclass
class _Tables(Mapping[str, FrameTable | None]):
    """Opened one at a time: together, those of a thousand hours would take a gigabyte."""

    videos: Mapping[str, Video]

    def __getitem__(self, name: str) -> FrameTable | None:
        return self.videos[name].table if self.videos[name].is_playable else None

    def __iter__(self) -> Iterator[str]:
        return iter(self.videos)

    def __len__(self) -> int:
        return len(self.videos)


def plan_import(
    project: Project, user: User, label_file: LabelFile, videos: Mapping[str, Video] | None = None
) -> Plan:
    """`videos` are those that the file may mean, by name. By default, all of the project's."""
    if videos is None:
        videos = {video.name: video for video in project.videos.select_related("job")}
    matches, _ = match_names(label_file.videos, videos)
    named = {name: videos[name] for name in matches.values()}
    if waiting_for := [name for name, video in named.items() if video.state == State.PREPARING]:
        return Plan(waiting_for=waiting_for)
    placement = place(label_file, _Tables(videos))

    own = {"video__project": project, "author": user, "agreed": False}
    reviewed = set(Review.objects.filter(**own).values_list("video_id", flat=True))
    marks = defaultdict(list)
    for mark in Mark.objects.filter(deleted=False, **own):
        marks[mark.video_id].append(mark)
    in_file = {name: theirs for theirs, name in matches.items()}
    classes = {name.casefold(): name for name in project.classes}
    plan = Plan(
        unmatched=placement.unmatched,
        unusable=placement.untimed,
        problems=[problem for each in placement.problems.values() for problem in each],
        notices=placement.notices
        + [
            f"{numbered(name, 2)} came under the same name as {name}. These labels go on {name}; "
            "to put them on the other, rename the two videos first."
            for name in named
            if numbered(name, 2) in videos and numbered(name, 2) not in named
        ],
    )
    for name, events in placement.events.items():
        video = videos[name]
        change = VideoChange(video, in_file[name], not events, video.pk in reviewed)
        spelt = (replace(e, label=classes.get(e.label.casefold(), e.label)) for e in events)
        _compare(change, list(dict.fromkeys(spelt)), marks[video.pk])
        plan.changes.append(change)
    return plan


@transaction.atomic
def import_labels(
    project: Project, user: User, label_file: LabelFile, videos: Mapping[str, Video] | None = None
) -> Plan:
    """All or nothing. The lock makes a second, simultaneous import find nothing left to add."""
    project.lock()
    plan = plan_import(project, user, label_file, videos)
    if plan.obstacle:
        raise InputError(f"{label_file.file_name}: {plan.obstacle}")
    for change in plan.changes:
        add_marks(change.video, user, change.new, origin=Mark.Origin.IMPORTED)
        for mark, fields in change.edits:
            change_mark(mark, user, **fields)
        if not change.was_reviewed:
            set_reviewed(change.video, user, True)
    return plan


def _compare(change: VideoChange, events: list[Event], marks: list[Mark]) -> None:
    """A mark on the same frame is the same mark; the file may give its class, end or note."""
    unclaimed = defaultdict(list)
    for own in marks:
        unclaimed[own.frame].append(own)
    # The closest likenesses pair up first, for frames on which several events begin.
    for is_alike in _LIKENESSES:
        unpaired: list[Event] = []
        for event in events:
            mark = next((m for m in unclaimed[event.frame] if is_alike(m, event)), None)
            if mark is None:
                unpaired.append(event)
                continue
            unclaimed[event.frame].remove(mark)
            given = {"label": event.label, "end_frame": event.end_frame, "note": event.note}
            if fields := {k: v for k, v in given.items() if v not in (None, "", getattr(mark, k))}:
                change.edits.append((mark, fields))
            else:
                change.unchanged += 1
        events = unpaired
    change.new = events
    change.kept = sum(map(len, unclaimed.values()))
