"""Two runs side by side. Videos are paired by their content, so renaming one changes nothing."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

from analysis.evaluation import onset_changes
from analysis.outcomes import Onset, Outcome
from analysis.wording import some_of
from dashboard.runs.facts import chosen_in_words, facts
from dashboard.runs.models import Run
from dashboard.runs.page import video_links
from dashboard.runs.report import Report, VideoScore
from dashboard.runs.tables import HEADLINES, Column, Table
from dashboard.templatetags.display import DASH


class Side:
    def __init__(self, run: Run, protocol: str) -> None:
        self.run, self.headline = run, HEADLINES[run.tune]
        self.report: Report = run.report(protocol)
        self.links = video_links(run, self.report)
        self.videos = {run.scored[v.outcome.video].sha256: v for v in self.report.videos}

    @property
    def outcomes(self) -> list[Outcome]:
        return [replace(video.outcome, video=sha256) for sha256, video in self.videos.items()]

    @property
    def facts(self) -> dict[str, str]:
        chosen = {
            f"Best on all {group.tag or 'the'} videos": chosen_in_words(self.run.recipe, group.best)
            for group in self.report.groups
        }
        return facts(self.run, self.report.protocol) | chosen

    def names_missing_from(self, other: "Side") -> list[str]:
        return [v.outcome.video for sha256, v in self.videos.items() if sha256 not in other.videos]


class Difference(NamedTuple):
    what: str
    before: str
    after: str


class ChangedOnset(NamedTuple):
    video: str
    onset: Onset
    url: str


@dataclass(frozen=True)
class Comparison:
    """`gained` and `lost` are what the second run found and the first missed, and the reverse."""

    first: Side
    second: Side
    changed: list[Difference]
    unchanged: list[Difference]
    gained: list[ChangedOnset]
    lost: list[ChangedOnset]
    only_first: str
    only_second: str
    remarked: str
    rescored: list[tuple[VideoScore, VideoScore]]


def compare(first_run: Run, second_run: Run, protocol: str) -> Comparison:
    first, second = Side(first_run, protocol), Side(second_run, protocol)
    before, after = first.facts, second.facts
    differences = [
        Difference(what, before.get(what, DASH), after.get(what, DASH)) for what in before | after
    ]
    changes = onset_changes(
        first.outcomes, second.outcomes, first.report.protocol, second.report.protocol
    )
    shared = [(first.videos[key], v) for key, v in second.videos.items() if key in first.videos]
    return Comparison(
        first=first,
        second=second,
        changed=[each for each in differences if each.before != each.after],
        unchanged=[each for each in differences if each.before == each.after],
        gained=[_changed_onset(second, *change) for change in changes.gained],
        lost=[_changed_onset(second, *change) for change in changes.lost],
        only_first=some_of(first.names_missing_from(second)),
        only_second=some_of(second.names_missing_from(first)),
        remarked=some_of([b.outcome.video for a, b in shared if a.onset_frames != b.onset_frames]),
        rescored=[(a, b) for a, b in shared if a.match.tally != b.match.tally],
    )


def rescored_table(comparison: Comparison, pairs: list[tuple[VideoScore, VideoScore]]) -> Table:
    columns = [Column("Video")] + [
        Column(title, str, f"Run {side.run.number}")
        for side in (comparison.first, comparison.second)
        for title in ("Found", "Missed", "False")
    ]
    counts = attrgetter("tp", "fn", "fp")
    rows = [[b.outcome.video, *counts(a.match.tally), *counts(b.match.tally)] for a, b in pairs]
    return Table("Videos that scored differently", columns, rows, links=comparison.second.links)


def _changed_onset(side: Side, sha256: str, onset: Onset) -> ChangedOnset:
    name = side.videos[sha256].outcome.video
    entry, link = side.run.scored[name], side.links.get(name)
    frame = entry.onset_frames[entry.onsets.index(onset)]
    return ChangedOnset(name, onset, f"{link}&frame={frame}" if link else "")
