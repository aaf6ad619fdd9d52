"""A project's videos and marks as a run takes them, at one moment."""

from collections import defaultdict

from django.db.models import BigIntegerField, Count, F, QuerySet, Sum
from django.db.models.functions import Cast

from analysis.methods import MANUAL
from dashboard.labels.models import ManualCount, Mark
from dashboard.labels.truth import truths
from dashboard.projects.models import Project
from dashboard.results.series import WHY_NOT_COUNTED
from dashboard.runs.entries import Entry
from dashboard.runs.recipe import Recipe
from dashboard.videos.models import State, Tag, Video
from dashboard.videos.signals import signals_name, signals_path

# In these states a run counts what is not stored yet. It does not retry a video's failed job.
COUNTABLE = (State.READY, State.COUNTING)


def take_snapshot(project: Project, recipe: Recipe) -> list[Entry]:
    """Every video that the recipe asks for, scored or not, in a fixed number of queries."""
    videos = project.videos.all()
    if recipe.tags:
        videos = videos.filter(pk__in=Tag.objects.filter(name__in=recipe.tags).values("video"))
    tags = defaultdict(list)
    for video_id, name in Tag.objects.filter(video__in=videos).values_list("video_id", "name"):
        tags[video_id].append(name)
    truth, series = truths(videos, recipe.labeller), Series(videos, recipe)
    taken = Mark.objects.filter(video__in=videos, origin=Mark.Origin.ALARM, deleted=False)
    from_alarms = set(taken.values_list("video_id", "frame"))

    entries = []
    for video in videos.select_related("job", "mask"):
        entry = Entry(video_id=video.pk, name=video.name, sha256=video.sha256, tags=tags[video.pk])
        entries.append(entry)
        if (labelling := truth.by_video.get(video.pk)) is None:
            entry.left_out = truth.why_missing(video.pk)
        elif recipe.group_tags and set(recipe.group_tags).isdisjoint(entry.tags):
            entry.left_out = f"it is not tagged {' or '.join(recipe.group_tags)}"
        elif reason := series.why_missing(video):
            entry.left_out = reason
        else:
            frames = [event.frame for event in labelling.events if event.is_onset]
            entry.onsets, entry.onset_frames = sorted(labelling.onsets), sorted(frames)
            entry.whose, entry.given_fps = labelling.whose, video.given_fps
            entry.marks_from_alarms = any((video.pk, frame) in from_alarms for frame in frames)
            entry.mask, entry.series = series.describe(video)
    return entries


class Series:
    """What a recipe's detector would read on each video, known without opening any file."""

    def __init__(self, videos: QuerySet[Video], recipe: Recipe) -> None:
        self.recipe = recipe
        self.source = "" if recipe.is_external else recipe.method.source
        self.manual = _manual_checksums(videos) if self.source == MANUAL else {}

    def why_missing(self, video: Video) -> str:
        if not video.is_playable:
            return WHY_NOT_COUNTED[video.state]
        if self.recipe.given_alarms_s is not None:
            return "" if video.pk in self.recipe.given_alarms_s else "no alarms were sent for it"
        if self.source == MANUAL:
            return "" if video.pk in self.manual else "it has no manual counts"
        if video.state in COUNTABLE or not self.needs_counting(video):
            return ""
        return WHY_NOT_COUNTED[video.state]

    def needs_counting(self, video: Video) -> bool:
        is_measured = self.source not in ("", MANUAL)
        return is_measured and not signals_path(video, self.source, self.recipe.sampling).exists()

    def describe(self, video: Video) -> tuple[str, str]:
        """The name of the mask that applies, and of the series."""
        if self.recipe.is_external:
            return "", "given"
        if self.source == MANUAL:
            return "", f"{MANUAL}-{self.manual.get(video.pk)}"
        mask = video.mask.name if video.mask else ""
        return mask, signals_name(video, self.source, self.recipe.sampling)


def _manual_checksums(videos: QuerySet[Video]) -> dict[int, str]:
    weighted = (Cast("frame", BigIntegerField()) + 1) * (F("count") + 1)
    sums = (
        ManualCount.objects.filter(video__in=videos)
        .values_list("video_id")
        .annotate(Count("pk"), Sum("count"), weighted=Sum(weighted))
    )
    return {video_id: "-".join(map(str, figures)) for video_id, *figures in sums}
