"""A project's alarms held against its marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from analysis.evaluation import Summary, summarise
from analysis.methods import Method
from analysis.outcomes import Outcome
from analysis.scoring import AlarmKind, Match, Protocol
from dashboard.labels.truth import truths
from dashboard.projects.models import Project
from dashboard.results.alarms import Findings, find_alarms
from dashboard.videos.models import Video


@dataclass(frozen=True)
class MethodScores:
    """By video id. A video is either in `outcomes` or in `left_out`, with the reason."""

    method: Method
    protocol: Protocol
    findings: Findings
    outcomes: dict[int, Outcome]
    left_out: dict[int, str]

    @cached_property
    def summary(self) -> Summary:
        return summarise(list(self.outcomes.values()), self.protocol)

    @property
    def is_tuned(self) -> bool:
        return self.method.settings != self.method.detector.settings()

    def match(self, video: Video) -> Match | None:
        outcome = self.outcomes.get(video.pk)
        return outcome.match(self.protocol) if outcome else None

    def alarms_in(self, video: Video) -> list[tuple[int, float, AlarmKind | None]]:
        """Each alarm's frame, time and kind. It has no kind where the video is not scored."""
        alarms, match = self.findings.alarms.get(video.pk), self.match(video)
        return [
            (frame, time_s, match.alarm_kinds[number] if match else None)
            for number, (frame, time_s) in enumerate(alarms.moments if alarms else ())
        ]


class Scoreboard:
    """Reads the videos and their marks once, and then scores any method on them."""

    def __init__(self, project: Project, videos: QuerySet[Video], protocol: Protocol) -> None:
        self.project, self.protocol = project, protocol
        self.videos: Sequence[Video] = list(videos.select_related("mask", "job"))
        self.truths = truths(videos)

    def score(self, method: Method) -> MethodScores:
        findings = find_alarms(self.videos, method, self.project.sampling)
        outcomes, left_out = {}, dict(findings.missing)
        for video in self.videos:
            if alarms := findings.alarms.get(video.pk):
                if truth := self.truths.by_video.get(video.pk):
                    outcomes[video.pk] = alarms.outcome(video.name, truth.onsets)
                else:
                    left_out[video.pk] = self.truths.why_missing(video.pk)
        return MethodScores(method, self.protocol, findings, outcomes, left_out)
