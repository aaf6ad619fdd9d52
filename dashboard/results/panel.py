"""What the charts on a video's page are drawn from."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from analysis.arrays import Bools, Floats
from analysis.descriptor import small_variation_bins
from analysis.errors import InputError
from analysis.evaluation import totals
from analysis.methods import COUNTER_TITLES, Method
from analysis.outcomes import Outcome
from analysis.sampling import Sampling
from analysis.scoring import Protocol
from dashboard.labels.truth import Labelling, truths
from dashboard.results.series import load_signals
from dashboard.videos.models import Video


def count_curves(video: Video, sampling: Sampling) -> dict[str, Any]:
    """All counters share one sampling, so the frames are given once."""
    curves: dict[str, Any] = {"frames": [], "after_gaps": [], "counts": {}}
    for counter in COUNTER_TITLES:
        with suppress(InputError):
            signals = load_signals(video, counter, sampling)
            curves["frames"] = signals.frames.tolist()
            curves["after_gaps"] = signals.samples_after_gaps.tolist()
            curves["counts"][counter] = signals.counts.tolist()
    return curves


def verdicts(
    video: Video, methods: list[Method], sampling: Sampling, protocol: Protocol
) -> dict[str, Any]:
    known = truths(Video.objects.filter(pk=video.pk))
    truth = known.by_video.get(video.pk)
    return {
        "is_counting": bool(video.job and video.job.is_active),
        "progress": video.job.progress if video.job else 0,
        "protocol": asdict(protocol),
        "onsets": [onset._asdict() for onset in truth.onsets] if truth else [],
        "whose": truth and truth.whose,
        "unscored": None if truth else known.why_missing(video.pk),
        "detectors": {
            method.detector.name: _describe(method)
            | _judge(video, method, sampling, protocol, truth)
            for method in methods
        },
    }


def explanation(video: Video, method: Method, sampling: Sampling, frame: int) -> dict[str, Any]:
    """Of the last sample at or before `frame`."""
    signals = load_signals(video, method.source, sampling)
    sample = max(0, int(np.searchsorted(signals.frames, frame, side="right")) - 1)
    explained = method.detector.explain(signals, method.settings, sample)
    return {
        "sentence": explained.sentence,
        "boxes": explained.boxes,
        "details": explained.details,
    }


def _describe(method: Method) -> dict[str, Any]:
    half_width = method.settings.get("half_width")
    return {
        "title": method.title,
        "counter": method.counter if method.uses_counter else None,
        "level_title": method.detector.level_title,
        "parameters": [asdict(p) | {"caption": p.caption} for p in method.detector.parameters],
        "settings": method.settings,
        "small_variation_bins": half_width and small_variation_bins(half_width),
    }


def _judge(
    video: Video, method: Method, sampling: Sampling, protocol: Protocol, truth: Labelling | None
) -> dict[str, Any]:
    try:
        signals = load_signals(video, method.source, sampling)
    except InputError as reason:
        return {"missing": str(reason)}
    detection = method.detect(signals)
    outcome = Outcome.of(video.name, signals, detection, truth.onsets if truth else ())
    kinds = outcome.match(protocol).alarm_kinds if truth else ["unscored"] * len(outcome.alarms_s)
    frames = signals.frames[detection.alarms].tolist()
    return {
        "level": _for_json(detection.level),
        "threshold": detection.threshold,
        "in_alarm": _stretches(detection.in_alarm),
        "alarms": [{"frame": f, "kind": kind} for f, kind in zip(frames, kinds, strict=True)],
        "totals": totals([outcome], protocol).to_json() if truth else None,
        "warnings": detection.warnings,
    }


def _for_json(values: Floats) -> list[float | None]:
    rounded = values.astype(np.float64).round(3).astype(object)
    rounded[~np.isfinite(values)] = None
    return list(rounded)


def _stretches(flags: Bools) -> list[list[int]]:
    """The first and last sample of each run of True."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    return [[first, stop - 1] for first, stop in edges.tolist()]
