"""A folder of videos and its label file, turned into cases to evaluate."""

from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import NamedTuple, TypeVar

from analysis.cores import thread_count
from analysis.errors import InputError
from analysis.frames import check_rate
from analysis.label_formats import LabelFile
from analysis.label_formats.names import match_names
from analysis.label_formats.placing import place
from analysis.measure import measure
from analysis.outcomes import Onset
from analysis.sampling import Sampling
from analysis.signals import Signals
from analysis.small_files import read_bytes
from analysis.tuning import Case, Truth
from analysis.video.info import Progress, VideoInfo, no_progress
from analysis.video.probe import probe
from analysis.video_files import videos_in
from analysis.views_file import read_views

Result = TypeVar("Result")

# Each video already spreads over the cores. A second fills the pauses as one starts and ends.
_VIDEOS_AT_ONCE = 2


class LeftOut(NamedTuple):
    """A video that is merely not reviewed is no fault."""

    video: str
    cause: str
    is_fault: bool = True


class Folder:
    """Call `probe`, `truths` and `measure` in turn. A video that fails one is left out of the next.

    Videos go by their path from the folder, which is their file name unless it has subfolders.
    """

    def __init__(self, path: Path, labelled: Sequence[str]) -> None:
        """`labelled` are the names that the label file uses."""
        if not path.is_dir():
            raise InputError(f"{path} {'is not a folder' if path.exists() else 'does not exist'}.")
        self._path = path
        self._infos: dict[str, VideoInfo] = {}
        self.needs_rate = False
        videos = videos_in(path, set(labelled))
        matches, self.notices = match_names(labelled, videos)
        if not matches:
            raise InputError(
                f"{path} has none of the videos that are labelled, such as {labelled[0]!r}."
            )
        self._reviewed = sorted(set(matches.values()))
        self.left_out = [
            *(
                LeftOut(n, f"It is labelled, but was not found in {path}.")
                for n in labelled
                if n not in matches
            ),
            *(
                LeftOut(video, "It is not reviewed: the labels do not name it.", is_fault=False)
                for video in sorted(set(videos).difference(self._reviewed))
            ),
        ]
        self._videos = videos

    def probe(self, fps: float | None = None, progress: Progress = no_progress) -> None:
        if fps is not None:
            check_rate(fps)  # Once, not for each video.

        def timed(video: str, progress: Progress) -> VideoInfo:
            info = probe(self._path / video, name=video, progress=progress)
            self.needs_rate |= info.table is None
            info = info if fps is None else info.with_rate(fps)
            info.timed()
            return info

        self._infos = self._for_each(self._reviewed, timed, progress)
        for video, info in self._infos.items():
            self.notices += [f"{video}: {notice.message}" for notice in info.warnings]

    def truths(self, labels: LabelFile, views_file: Path | None = None) -> list[Truth]:
        # Every video is offered, so that each name means what it meant before any failed.
        tables = {video: info.timed() for video, info in self._infos.items()}
        placement = place(labels, dict.fromkeys(self._videos) | tables)
        self.notices = list(dict.fromkeys([*self.notices, *placement.notices]))
        for video, problems in placement.problems.items():
            self.left_out.append(LeftOut(video, f"{labels.file_name}: {' '.join(problems)}"))
        views = (
            read_views(read_bytes(views_file), views_file.name, self._videos) if views_file else {}
        )
        return [
            Truth(
                video,
                [
                    Onset(float(tables[video].times_s[e.frame]), e.label)
                    for e in events
                    if e.is_onset
                ],
                sorted(views.get(video, ())),
            )
            for video, events in sorted(placement.events.items())
        ]

    def measure(
        self,
        truths: Sequence[Truth],
        sources: Sequence[str],
        sampling: Sampling,
        progress: Progress = no_progress,
    ) -> dict[str, list[Case]]:
        """The cases for each source, all from one decode."""

        def signals_of(video: str, progress: Progress) -> dict[str, Signals]:
            info = self._infos[video]
            return measure(self._path / video, info, sources, sampling, progress=progress)

        measured = self._for_each([truth.video for truth in truths], signals_of, progress)
        return {
            source: [
                Case(video, measured[video][source], onsets, tags)
                for video, onsets, tags in truths
                if video in measured
            ]
            for source in sources
        }

    def _for_each(
        self, videos: Sequence[str], work: Callable[[str, Progress], Result], progress: Progress
    ) -> dict[str, Result]:
        shares, stopping = dict.fromkeys(videos, 0.0), Event()

        def attempt(video: str) -> Result | InputError:
            def report(share: float) -> None:
                if stopping.is_set():
                    raise CancelledError
                shares[video] = share
                progress(sum(shares.values()) / len(shares))

            try:
                return work(video, report)
            except InputError as error:
                return error

        results: dict[str, Result] = {}
        pool = ThreadPoolExecutor(min(_VIDEOS_AT_ONCE, thread_count()))
        try:
            for video, result in zip(videos, pool.map(attempt, videos), strict=True):
                if isinstance(result, InputError):
                    self.left_out.append(LeftOut(video, str(result)))
                else:
                    results[video] = result
        finally:
            # Otherwise Ctrl-C would wait for the videos in hand to end.
            stopping.set()
            pool.shutdown(cancel_futures=True)
        return results
