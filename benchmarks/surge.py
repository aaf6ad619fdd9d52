"""Whether surge's defaults hold on altered copies of the public footage, and what it costs."""

import time
import timeit
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from analysis.cores import thread_count
from analysis.detectors.surge import Surge
from analysis.detectors.surge_signals import NEW_VIEW
from analysis.evaluation import by_class, totals
from analysis.folders import Folder
from analysis.frames import FrameTable
from analysis.label_formats import read_label_file
from analysis.measure import measure as measure_video
from analysis.meters import Sample
from analysis.motion import read_motion
from analysis.outcomes import Onset, Outcome
from analysis.sampling import DEFAULT_PERIOD_S, Sampling
from analysis.scoring import PROTOCOLS
from analysis.signals import Signals
from analysis.sources import MOTION
from analysis.video.probe import probe
from analysis.video.reader import read_grey
from benchmarks.footage import made
from benchmarks.harness import PUBLIC_DATA, Figure, median_seconds

SURGE = Surge()
STRICT = PROTOCOLS["strict"]
NORMAL_CLIPS = "021", "022", "023", "024", "campus", "mall"
PAPER_SIZE = 554, 235


class Clip(NamedTuple):
    path: Path
    table: FrameTable
    onsets: Sequence[Onset]


class Copy(NamedTuple):
    """An FFmpeg filter and a later start. Clips below `least_fps` stay as they are."""

    name: str
    filter: str = "null"
    skipped_s: float = 0
    longest_lead_in_s: float = np.inf
    least_fps: float = 0

    def alters(self, clip: Clip) -> bool:
        return round(1 / clip.table.step_s, 2) >= self.least_fps


COPIES = (
    Copy("mirrored", "hflip"),
    Copy("halved", "scale=trunc(iw/4)*2:-2"),
    Copy("enlarged", "scale=trunc(iw*3/4)*2:-2"),
    Copy("dimmed", "lutyuv=y=16+(val-16)*0.4"),
    Copy("noisy", "noise=c0s=12:c0f=t"),
    Copy("3 s later", skipped_s=3.1),
    Copy("from 7 s before the onset", skipped_s=1, longest_lead_in_s=7),
    Copy("2 fps", "fps=2", least_fps=10),
    Copy("5 fps", "fps=5", least_fps=10),
    Copy("60 fps", "fps=60", least_fps=10),
)


def measure() -> Iterator[Figure]:
    clips = [
        clip._replace(onsets=panics)
        for name in ("med", "umn", "normal")
        for clip in _clips(name)
        if (panics := [onset for onset in clip.onsets if onset.label == "panic"])
        or clip.path.stem in NORMAL_CLIPS
    ]
    # Nothing is timed here, so the clips share the cores. A fork could hang in OpenCV.
    with ProcessPoolExecutor(thread_count(), get_context("spawn")) as pool:
        originals = [pool.submit(_outcome, clip.path, clip.onsets) for clip in clips]
        rows = {"Original": originals}
        for copy in COPIES:
            rows[copy.name.capitalize()] = [
                pool.submit(_outcome_of_copy, clip, copy) if copy.alters(clip) else original
                for clip, original in zip(clips, originals, strict=True)
            ]
        for name, outcomes in rows.items():
            yield from _figures(name, [outcome.result() for outcome in outcomes])

    (fight,) = (_outcome(clip.path, clip.onsets) for clip in _clips("med-full-rate"))
    detail = f"fight at {fight.onsets_s[0]:.1f} s; alarms at {np.round(fight.alarms_s, 1)} s"
    yield Figure("MED 013 at its full rate: alarms", len(fight.alarms_s), "", detail=detail)
    yield from _costs(clips[0].path)


def _clips(name: str) -> list[Clip]:
    path = PUBLIC_DATA / name
    labels = read_label_file(path / "labels.csv")
    folder = Folder(path, labels.videos)
    folder.probe()
    return [
        Clip(path / video, probe(path / video).timed(), onsets)
        for video, onsets, _ in folder.truths(labels)
    ]


def _outcome_of_copy(clip: Clip, copy: Copy) -> Outcome:
    starts_s = [onset.time_s - copy.longest_lead_in_s for onset in clip.onsets]
    first = int(np.searchsorted(clip.table.times_s, max(copy.skipped_s, *starts_s, 0)))
    filters = f"trim=start_frame={first},setpts=PTS-STARTPTS,{copy.filter}"
    x264 = "-c:v", "libx264", "-preset", "superfast", "-pix_fmt", "yuv420p"
    name = f"surge-{copy.name}-{clip.path.stem}.mp4"
    path = made(name, "-i", clip.path, "-vf", filters, "-fps_mode", "passthrough", *x264)
    start_s = clip.table.times_s[first]
    return _outcome(path, [Onset(time_s - start_s, label) for time_s, label in clip.onsets])


def _signals(path: Path) -> Signals:
    return measure_video(path, probe(path), [MOTION], Sampling())[MOTION]


def _outcome(path: Path, onsets: Sequence[Onset]) -> Outcome:
    signals = _signals(path)
    return Outcome.of(path.name, signals, SURGE.detect(signals, SURGE.settings()), onsets)


def _figures(name: str, outcomes: Sequence[Outcome]) -> Iterable[Figure]:
    panics = by_class(outcomes, STRICT)["panic"]
    normal = totals([outcome for outcome in outcomes if not outcome.onsets], STRICT)
    of_all = f"of {panics.found + panics.missed}"
    return (
        Figure(f"{name}: sudden onsets found", panics.found, "", at_least=17, detail=of_all),
        Figure(f"{name}: median delay", panics.median_delay_s or np.nan, "s", at_most=2),
        Figure(f"{name}: alarms on normal footage", normal.fp, "", at_most=1),
        Figure(f"{name}: its time in alarm", 100 * (normal.time_in_alarm or 0), "%", at_most=2),
    )


def _costs(path: Path) -> Iterator[Figure]:
    info, signals = probe(path), _signals(path)
    pictures = read_grey(path, info, signals.frames, max_side=info.width)
    # The paper's frame is MED's without its black bars, which are an eighth of it each.
    bar_px = info.height // 8
    greys = [
        np.asarray(cv2.resize(grey[bar_px:-bar_px], PAPER_SIZE), np.uint8) for grey in pictures
    ]
    samples = list(map(Sample, signals.times_s.tolist(), greys))
    # As in `measure`. Idle threads of OpenCV's pool would add their spinning to the CPU time.
    cv2.setNumThreads(1)
    runs_s = timeit.repeat(
        lambda: list(read_motion(samples)), timer=time.process_time, repeat=3, number=1
    )
    each_ms = 1000 * float(np.median(runs_s)) / len(samples)
    yield Figure("CPU for each sample at 554x235", each_ms, "ms", at_most=5)

    for hours in (1, 8):
        frames = np.arange(round(hours * 3600 / DEFAULT_PERIOD_S))
        channels = {name: np.resize(v, len(frames)) for name, v in signals.channels.items()}
        channels[NEW_VIEW] = frames == 0
        table = FrameTable.at_rate(len(frames), 1 / DEFAULT_PERIOD_S)
        yield Figure(
            f"Detecting on {hours} h of stored signals",
            _detecting_ms(Signals.on(table, frames, channels)),
            "ms",
            at_most=30 * hours,
        )


def _detecting_ms(signals: Signals) -> float:
    # A fresh copy each time, as nothing may be remembered from the run before.
    return 1000 * median_seconds(lambda: SURGE.detect(replace(signals), SURGE.settings()))
