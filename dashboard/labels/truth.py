"""Whose marks count as the ground truth of a video."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from analysis.events import Event
from analysis.outcomes import Onset
from dashboard.labels.models import Mark, Review
from dashboard.videos.models import Video

# Account names cannot hold spaces, so these never clash with one.
AGREED = "the agreed marks"
SIMULATOR = "the simulator"
REVIEW_QUEUE = "the review queue"
NOT_REVIEWED = "not reviewed yet"
DISPUTED = "its labellers differ, and no owner has settled it"


@dataclass
class Labelling:
    """One person's marks on one video, or the agreed ones. None at all: nothing happens."""

    whose: str
    events: list[Event] = field(default_factory=list)
    onsets: list[Onset] = field(default_factory=list)
    finished: bool = False
    only_from_alarms: bool = True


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
    for video_id, author, agreed, origin, time_s, *fields in marks.values_list(
        *who, "origin", "time_s", "frame", "end_frame", "label", "note"
    ):
        event, owner = Event(*fields), labelling(video_id, author, agreed)
        owner.events.append(event)
        owner.only_from_alarms &= origin == Mark.Origin.ALARM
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
        elif truth := _uncontested(list(by_whom.values())):
            by_video[video_id] = truth
        elif by_whom:
            disputed.add(video_id)
    return Truths(by_video, disputed)


def labellers(videos: QuerySet[Video]) -> list[str]:
    """Everyone who has marked or finished one of the videos, whether or not they are a member."""
    theirs = Q(video__in=videos, agreed=False)
    marked = Q(pk__in=Mark.objects.filter(theirs, deleted=False).values("author"))
    finished = Q(pk__in=Review.objects.filter(theirs).values("author"))
    return sorted(User.objects.filter(marked | finished).values_list("username", flat=True))


def _uncontested(everyone: list[Labelling]) -> Labelling | None:
    """Only the most complete work competes: half a labelling does not contradict a whole one."""
    rivals = [each for each in everyone if each.finished]
    rivals = rivals or [each for each in everyone if not each.only_from_alarms]
    if not rivals:
        return _pooled(everyone) if len(everyone) > 1 else next(iter(everyone), None)
    if len(rivals) == 1:
        return rivals[0]
    if len({tuple((e.frame, e.label) for e in each.events) for each in rivals}) > 1:
        return None
    events = []
    for versions in zip(*(each.events for each in rivals), strict=True):
        ends = {event.end_frame for event in versions} - {None}
        if len(ends) > 1:
            return None
        notes = dict.fromkeys(event.note for event in versions if event.note)
        events.append(replace(versions[0], end_frame=next(iter(ends), None), note="\n".join(notes)))
    return replace(rivals[0], whose=", ".join(sorted(each.whose for each in rivals)), events=events)


def _pooled(confirmations: list[Labelling]) -> Labelling:
    """People who share a review queue each confirm some of a video's alarms."""
    events = (event for each in confirmations for event in each.events)
    onsets = (onset for each in confirmations for onset in each.onsets)
    return Labelling(REVIEW_QUEUE, sorted(events, key=lambda e: (e.frame, e.label)), sorted(onsets))
