"""Counters held against each other and against manual counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations

import numpy as np

from analysis.counter_agreement import counter_agreement
from analysis.errors import InputError
from analysis.methods import COUNTER_TITLES, MANUAL
from analysis.sampling import Sampling
from analysis.signals import COUNT, Signals
from analysis.sources import COUNTERS
from dashboard.labels.models import ManualCount
from dashboard.results.series import load_signals
from dashboard.runs.tables import Column, Table
from dashboard.templatetags.display import ratio, tenths
from dashboard.videos.models import Video

# Each video's series by counter. Manual counts need not cover every sample here.
Counts = dict[str, Signals]
PAIRS = list(combinations([MANUAL, *COUNTERS], 2))


def load_counts(videos: Sequence[Video], sampling: Sampling) -> dict[Video, Counts]:
    manual = defaultdict(list)
    typed = ManualCount.objects.filter(video__in=videos).order_by("frame")
    for video_id, *frame_and_count in typed.values_list("video_id", "frame", "count"):
        manual[video_id].append(frame_and_count)
    found: dict[Video, Counts] = {video: {} for video in videos}
    for video, counts in found.items():
        for counter in COUNTERS:
            with suppress(InputError):
                counts[counter] = load_signals(video, counter, sampling)
        if video.pk in manual:
            frames, values = np.array(manual[video.pk]).T
            counts[MANUAL] = Signals.on(video.table, frames, {COUNT: values})
    return found


def agreement_table(title: str, videos: Sequence[Counts]) -> Table:
    columns = [
        *(Column("Counter"), Column("Against"), Column("Samples", "{:,}".format)),
        *(Column("Correlation", ratio), Column("Mean absolute difference", tenths)),
    ]
    rows = []
    for one, other in PAIRS:
        pairs = [(each[one], each[other]) for each in videos if one in each and other in each]
        if pairs:
            rows.append([one, other, *counter_agreement(pairs)])
    note = "On the frames that both counted. The detector follows the trend, not the level."
    return Table(title, columns, rows, note)


def videos_table(counted: Mapping[Video, Counts], links: Mapping[str, str]) -> Table:
    names = [n for n in COUNTER_TITLES if any(n in counts for counts in counted.values())]
    pairs = [pair for pair in PAIRS if set(pair) <= set(names)]
    columns = [
        Column("Video"),
        *(Column(name, tenths, "Mean count") for name in names),
        *(Column(f"{one} with {other}", ratio, "Correlation") for one, other in pairs),
    ]
    rows = [
        [
            video.name,
            *(float(counts[name].counts.mean()) if name in counts else None for name in names),
            *(_correlation(counts, *pair) for pair in pairs),
        ]
        for video, counts in counted.items()
    ]
    return Table(
        "By video", columns, rows, "A dash: not counted, or a count that never varies.", links
    )


def _correlation(counts: Counts, one: str, other: str) -> float | None:
    if one not in counts or other not in counts:
        return None
    return counter_agreement([(counts[one], counts[other])]).correlation
