"""Whose marks count as the ground truth of a video."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import QuerySet

from analysis.evaluation import Onset
from analysis.events import Event
from dashboard.labels.models import Mark, Review
from dashboard.videos.models import Video

# Account names cannot hold spaces, so these never clash with one.
AGREED = "the agreed marks"
SIMULATOR = "the simulator"
NOT_REVIEWED = "not reviewed yet"
DISPUTED = "its labellers differ, and no owner has settled it"


@dataclass
class Labelling:
    """One person's marks on one video, or the agreed ones. None at all: nothing happens."""

    whose: str
    events: list[Event] = field(default_factory=list)
    onsets: list[Onset] = field(default_factory=list)
    finished: bool = False


@dataclass(frozen=True)
class Truths:
    by_video: dict[int, Labelling]
    disputed: set[int]

    def why_missing(self, video_id: int) -> str:
        return DISPUTED if video_id in self.disputed else NOT_REVIEWED


def labellings(videos: QuerySet[Video]) -> dict[int, dict[str, Labelling]]:
    """Everyone's marks, by video id and then by account name (or AGREED), in two queries."""
    found: dict[int, dict[str, Labelling]] = defaultdict(dict)

    def labelling(video_id: int, author: str | None, agreed: bool) -> Labelling:
        whose = AGREED if agreed else author or SIMULATOR
        return found[video_id].setdefault(whose, Labelling(whose))

    who = ("video_id", "author__username", "agreed")
    for review in Review.objects.filter(video__in=videos).values_list(*who):
        labelling(*review).finished = True
    marks = Mark.objects.filter(video__in=videos, deleted=False)
    for video_id, author, agreed, time_s, *fields in marks.values_list(
        *who, "time_s", "frame", "end_frame", "label", "note"
    ):
        event, owner = Event(*fields), labelling(video_id, author, agreed)
        owner.events.append(event)
        if event.is_onset:
            owner.onsets.append(Onset(time_s, event.label))
    return dict(found)


def truths(videos: QuerySet[Video], labeller: str = "") -> Truths:
    """The agreed marks where an owner has settled them; otherwise those that nobody contradicts.

    With `labeller`, that account's own marks instead.
    """
    by_video, disputed = {}, set()
    for video_id, by_whom in labellings(videos).items():
        agreed = by_whom.pop(AGREED, None)
        if labeller:
            if labeller in by_whom:
                by_video[video_id] = by_whom[labeller]
        elif agreed and agreed.finished:
            by_video[video_id] = agreed
        elif len({tuple(each.onsets) for each in by_whom.values()}) > 1:
            disputed.add(video_id)
        elif by_whom:
            by_video[video_id] = by_whom[min(by_whom)]
    return Truths(by_video, disputed)
