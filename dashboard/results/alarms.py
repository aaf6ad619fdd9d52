"""Each video's alarms under a project's current settings."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import prefetch_related_objects

from analysis import __version__
from analysis.detectors import DETECTORS
from analysis.errors import InputError
from analysis.methods import COUNTER_TITLES, MANUAL, Method
from analysis.outcomes import Onset, Outcome
from analysis.sampling import Sampling
from dashboard.labels.models import ManualCount
from dashboard.projects.models import Project
from dashboard.results.models import StoredAlarms
from dashboard.results.series import load_signals
from dashboard.videos.models import Video
from dashboard.videos.signals import signals_name


@dataclass(frozen=True)
class Alarms:
    """One method's alarms in one video. Only `outcome` needs the video's marks."""

    frames: list[int]
    facts: dict[str, Any]

    @property
    def moments(self) -> list[tuple[int, float]]:
        """Each alarm's frame and time."""
        return list(zip(self.frames, self.facts["alarms_s"], strict=True))

    def outcome(self, video_name: str, onsets: Sequence[Onset]) -> Outcome:
        return Outcome(video=video_name, onsets=onsets, **self.facts)


@dataclass
class Findings:
    """By video id: the alarms, or else the reason why there are none to give."""

    alarms: dict[int, Alarms] = field(default_factory=dict)
    missing: dict[int, str] = field(default_factory=dict)


def methods_of(project: Project) -> list[Method]:
    """Every method that the project can be scored on, its default first."""
    has_manual = ManualCount.objects.filter(video__in=project.videos.all()).exists()
    counters = [name for name in COUNTER_TITLES if name != MANUAL or has_manual]
    methods = [project.method(), *(project.method(d, c) for d in DETECTORS for c in counters)]
    return list({method.key: method for method in methods}.values())


def find_alarms(videos: Sequence[Video], method: Method, sampling: Sampling) -> Findings:
    """Uses what is stored where it is current, and stores what it has to work out."""
    findings, fresh = Findings(), []
    stored = _stored(videos, method)
    if method.source == MANUAL:
        prefetch_related_objects(videos, "manual_counts")
    settings = json.dumps(method.settings, sort_keys=True)
    for video in videos:
        fingerprint = _fingerprint(video, method, sampling, settings)
        found = stored.get((video.pk, fingerprint))
        if found is None:
            try:
                found = _detect(video, method, sampling)
            except InputError as reason:
                findings.missing[video.pk] = str(reason)
                continue
            if fingerprint:
                row = StoredAlarms(video=video, method_key=method.key, fingerprint=fingerprint)
                row.found = found
                fresh.append(row)
        findings.alarms[video.pk] = Alarms(**found)
    StoredAlarms.objects.bulk_create(
        fresh,
        update_conflicts=True,
        unique_fields=["video", "method_key"],
        update_fields=["fingerprint", "found"],
    )
    return findings


def _stored(videos: Iterable[Video], method: Method) -> dict[tuple[int, str], Any]:
    rows = StoredAlarms.objects.filter(video__in=[v.pk for v in videos], method_key=method.key)
    values = rows.values_list("video_id", "fingerprint", "found")
    return {(video_id, fingerprint): found for video_id, fingerprint, found in values}


def _fingerprint(video: Video, method: Method, sampling: Sampling, settings: str) -> str:
    """Empty for manual counts, which change with each key press and so are never stored."""
    if method.source == MANUAL:
        return ""
    signals = signals_name(video, method.source, sampling)
    return f"{__version__} {video.given_fps} {signals} {settings}"


def _detect(video: Video, method: Method, sampling: Sampling) -> dict[str, Any]:
    signals = load_signals(video, method.source, sampling)
    detection = method.detect(signals)
    facts = Outcome.of(video.name, signals, detection, onsets=()).to_json()
    for about_the_video in "video", "onsets", "tags", "settings":
        del facts[about_the_video]
    return {"frames": signals.frames[detection.alarms].tolist(), "facts": facts}
