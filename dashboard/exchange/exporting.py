"""Choosing the marks that an export holds."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet

from analysis.label_formats.writing import LabelledVideo
from dashboard.labels.blind import open_videos
from dashboard.labels.truth import Labelling, truths
from dashboard.projects.models import Project
from dashboard.videos.models import Video


@dataclass(frozen=True)
class Selection:
    labelled: list[tuple[Video, Labelling]]
    disputed: list[Video]

    def for_writing(self) -> Iterator[LabelledVideo]:
        return ((video.name, video.table, marks.events) for video, marks in self.labelled)


def select(videos: QuerySet[Video], labeller: str = "") -> Selection:
    """The ground truth, or one labeller's marks."""
    known = truths(videos, labeller)
    playable = videos.exclude(duration_s=None)
    return Selection(
        [(video, known.by_video[video.pk]) for video in playable if video.pk in known.by_video],
        [video for video in playable if video.pk in known.disputed],
    )


def select_for(user: User, project: Project, labeller: str, video_id: int | None) -> Selection:
    """What `user` may see. A single video with no truth to give exports their own marks."""
    videos = project.videos.all() if labeller == user.username else open_videos(project, user)
    if video_id is None:
        return select(videos, labeller)
    selection = select(videos.filter(pk=video_id), labeller)
    if selection.labelled or labeller:
        return selection
    return select(project.videos.filter(pk=video_id), user.username)
