"""Words that group a project's videos, such as frontal and lateral."""

from collections.abc import Iterable

from analysis.errors import InputError
from dashboard.projects.models import Project
from dashboard.videos.models import Tag, Video

MAX_TAG_LENGTH = 50


def parse_tags(text: str) -> list[str]:
    names = list(dict.fromkeys(filter(None, (part.strip().lower() for part in text.split(",")))))
    if any(len(name) > MAX_TAG_LENGTH for name in names):
        raise InputError(f"A tag can have at most {MAX_TAG_LENGTH} characters.")
    return names


def add_tags(videos: Iterable[Video], names: list[str]) -> None:
    tags = (Tag(video=video, name=name) for video in videos for name in names)
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


def replace_tags(video: Video, text: str) -> None:
    names = parse_tags(text)
    video.tags.exclude(name__in=names).delete()
    add_tags([video], names)


def project_tags(project: Project) -> list[str]:
    tags = Tag.objects.filter(video__in=project.videos.all())
    return list(tags.values_list("name", flat=True).distinct())
