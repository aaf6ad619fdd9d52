import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from analysis.errors import InputError, UnansweredError
from analysis.frames import check_rate
from analysis.label_formats import read_label_file
from analysis.video_files import videos_in
from dashboard.cli.options import number
from dashboard.cli.output import print_json, print_table, progress_bar, warn
from dashboard.exchange.importing import import_labels
from dashboard.jobs.launcher import temporary_worker
from dashboard.jobs.models import ACTIVE_STATES
from dashboard.projects.lookup import account_named, owned_or_new_project
from dashboard.projects.models import Project
from dashboard.videos import library
from dashboard.videos.models import State, Video
from dashboard.videos.processing import give_rate

POLL_S = 0.1


@dataclass
class Entry:
    """What became of one file."""

    name: str
    video: Video | None = None
    is_new: bool = False
    refusal: str = ""

    @property
    def error(self) -> str:
        if self.video and self.video.state == State.NEEDS_RATE:
            return f"{self.name} does not state its frame rate. Give it with --fps, or on its page."
        if self.video and self.video.job and self.video.state in (State.FAILED, State.CANCELLED):
            return self.video.job.error or f"The job for {self.name} was cancelled."
        return self.refusal

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.video.name if self.video else self.name,
            "url": self.video and self.video.get_absolute_url(),
            "state": self.video.state if self.video and not self.error else State.FAILED,
            "added": self.is_new,
            "warnings": [
                f"{w['code']}: {w['message']}" for w in getattr(self.video, "warnings", [])
            ],
            "error": self.error or None,
        }


class Command(BaseCommand):
    help = "Adds video files or folders from this computer's disk to a project."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--project", required=True, metavar="NAME", help="made if need be")
        parser.add_argument("--owner", required=True, metavar="USERNAME")
        parser.add_argument("--fps", type=number, metavar="R", help="for files that state no rate")
        parser.add_argument("--labels", type=Path, metavar="FILE", help="import these too; waits")
        parser.add_argument("--wait", action="store_true", help="return when their jobs have ended")
        parser.add_argument("--json", action="store_true", help="print JSON instead of a table")

    def handle(self, *, paths: list[Path], fps: float | None, **options: Any) -> None:
        if fps is not None:
            check_rate(fps)
        with _asking_on_the_page():
            labels = options["labels"] and read_label_file(options["labels"])
        files, owner = list(_files_in(paths)), account_named(options["owner"])
        project = owned_or_new_project(options["project"], owner)
        entries = []
        with progress_bar("Copying") as progress:
            for done, path in enumerate(files, 1):
                entries.append(_add(project, path, fps))
                progress(done / len(files))
        if options["wait"] or labels:
            _wait_for(entries)
        _report(project, entries, options["json"])
        if labels:
            with _asking_on_the_page():
                plan = import_labels(project, owner, labels, _by_file_name(entries))
            for notice in [*plan.notices, *(f"No video matches {n}." for n in plan.unmatched)]:
                warn(notice)
        if any(entry.error for entry in entries):
            raise SystemExit(1)


@contextmanager
def _asking_on_the_page() -> Iterator[None]:
    try:
        yield
    except UnansweredError as question:
        raise InputError(
            f"{question} Import it on the project's Labels page, which asks."
        ) from None


def _by_file_name(entries: list[Entry]) -> dict[str, Video]:
    """Labels mean these files, even where one was stored under another name."""
    videos: dict[str, Video] = {}
    for entry in entries:
        if entry.video and videos.setdefault(entry.name, entry.video) != entry.video:
            raise InputError(f"Two files are called {entry.name}, so no labels were imported.")
    return videos


def _files_in(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := videos_in(path):
            yield from (path / name for name in found)
        else:
            raise InputError(f"{path} holds no video files.")


def _add(project: Project, path: Path, fps: float | None) -> Entry:
    try:
        video, is_new = library.add_file(project, path, fps)
        if fps and video.state == State.NEEDS_RATE:
            give_rate(video, fps)
    except InputError as error:
        return Entry(path.name, refusal=str(error))
    return Entry(path.name, video, is_new)


def _wait_for(entries: list[Entry]) -> None:
    ids = {entry.video.pk for entry in entries if entry.video}
    videos = Video.with_binned.filter(pk__in=ids).select_related("job")
    with temporary_worker(), progress_bar("Preparing and counting") as progress:
        while busy := videos.filter(job__state__in=ACTIVE_STATES).count():
            progress(1 - busy / len(ids))
            time.sleep(POLL_S)
    ended = videos.in_bulk()
    for entry in entries:
        entry.video = entry.video and ended.get(entry.video.pk)


def _report(project: Project, entries: list[Entry], as_json: bool) -> None:
    rows = [entry.to_json() for entry in entries]
    if as_json:
        print_json({"project_url": project.get_absolute_url(), "videos": rows})
    else:
        table = [(r["name"], r["state"], "yes" if r["added"] else "no", r["url"]) for r in rows]
        print_table(["video", "state", "added", "page"], table)
    for entry in entries:
        if entry.error:
            warn(entry.error)
