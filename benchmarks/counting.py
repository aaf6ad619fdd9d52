"""The counters against the textbook version: speed, agreement with labelled counts, and memory."""

import hashlib
import json
import statistics
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from analysis.sources import COUNTERS
from analysis.video.probe import probe
from benchmarks import footage
from benchmarks.harness import CACHE, PUBLIC_DATA, ROOT, TRITWATCH, Figure, Usage, run_process

TEXTBOOK = ROOT / "tests" / "reference" / "textbook.py"
ALL = ",".join(COUNTERS)
SPEED_GOALS = {"blobs": 4, "cascade": 4, "flow": 30, ALL: 15}
LABELLED = {"mall.mp4": "mall_people.csv", "campus.avi": "campus_people.csv"}
CORRELATION_SLACK = 0.05
MEMORY_GOAL_MB = 500


def measure() -> Iterator[Figure]:
    yield from _speed("2 min of 480p", footage.two_minutes_480p(), SPEED_GOALS)
    yield from _speed("20 s of 1080p", footage.clip_1080p(), {})
    yield from _whole_data_set()
    yield from _correlations()
    yield from _memory()


def _speed(title: str, video: Path, goals: dict[str, int]) -> Iterator[Figure]:
    for names in SPEED_GOALS:
        plain_s = sum(_textbook(video, name)["seconds"] for name in names.split(","))
        runs = (json.loads(_count(video, names).output) for _ in range(3))
        ours_s = statistics.median(run["seconds"] for run in runs)
        yield Figure(
            f"Counting {names}, {title}, against the textbook",
            plain_s / ours_s,
            "x",
            at_least=goals.get(names),
            detail=f"{ours_s:.2f} s against {plain_s:.2f} s",
        )


def _whole_data_set() -> Iterator[Figure]:
    """The textbook runs on every sixth video only, because its flow counter is so slow."""
    videos = sorted((PUBLIC_DATA / "med").glob("*.mp4"))
    ours = {video: _count(video, ALL) for video in videos}
    seconds = {video: json.loads(usage.output)["seconds"] for video, usage in ours.items()}
    some = videos[::6]
    plain_s = sum(_textbook(video, name)["seconds"] for video in some for name in COUNTERS)
    ours_s = sum(seconds[video] for video in some)
    yield Figure(
        f"Counting {ALL}, {len(some)} videos of MED, against the textbook",
        plain_s / ours_s,
        "x",
        at_least=1,
        detail=f"{ours_s:.1f} s against {plain_s:.0f} s; all 31 in {sum(seconds.values()):.0f} s",
    )
    peak_mb = max(usage.peak_mb for usage in ours.values())
    yield Figure("Peak memory, all counters on MED", peak_mb, "MB", at_most=MEMORY_GOAL_MB)


def _correlations() -> Iterator[Figure]:
    for file, labels in LABELLED.items():
        video = PUBLIC_DATA / "normal" / file
        people = np.loadtxt(PUBLIC_DATA / "counts" / labels, delimiter=",", skiprows=1, usecols=1)
        ours = json.loads(_count(video, ALL).output)
        times_s = probe(video).timed().times_s
        for name in COUNTERS:
            plain = _textbook_counts(video, name)
            plain_people = np.interp(plain["times_s"], times_s, people)
            plain_r = statistics.correlation(plain["counts"], plain_people.tolist())
            yield Figure(
                f"Correlation of {name} with the people in {file}",
                statistics.correlation(ours["counts"][name], people[ours["frames"]].tolist()),
                "r",
                at_least=plain_r - CORRELATION_SLACK,
                detail=f"the textbook's is {plain_r:.2f}",
            )


def _memory() -> Iterator[Figure]:
    short_mb = _count(footage.one_minute_480p(), ALL).peak_mb
    yield Figure(
        "Peak memory, all counters on 10 min of 480p",
        _count(footage.ten_minutes_480p(), ALL).peak_mb,
        "MB",
        at_most=MEMORY_GOAL_MB,
        detail=f"{short_mb:.0f} MB on 1 min",
    )


def _count(video: Path, names: str) -> Usage:
    return run_process([*TRITWATCH, "count", video, "--counter", names, "--json"])


@cache
def _textbook(video: Path, name: str) -> Any:
    return json.loads(run_process([sys.executable, TEXTBOOK, video, name]).output)


def _textbook_counts(video: Path, name: str) -> Any:
    """Kept between runs: they take ten minutes, and their time is not what is compared."""
    inputs = hashlib.sha256(TEXTBOOK.read_bytes() + video.read_bytes()).hexdigest()
    kept = CACHE / f"textbook-{name}-{version('opencv-python-headless')}-{inputs[:16]}.json"
    if not kept.exists():
        kept.write_text(json.dumps(_textbook(video, name)))
    return json.loads(kept.read_text())
