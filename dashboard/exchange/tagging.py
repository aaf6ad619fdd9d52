"""Tagging videos from a table of their views, such as the paper's frontal and lateral."""

from collections import Counter

from django.db import transaction
from django.template.defaultfilters import pluralize

from analysis.errors import InputError, naming
from analysis.views_file import PAPER_VIEWS, read_views
from analysis.wording import some_of
from dashboard.projects.models import Project
from dashboard.videos.tags import add_tags, parse_tags


@transaction.atomic
def tag_views(project: Project, content: bytes, file_name: str) -> str:
    """Adds to the tags that the videos have, and says what happened."""
    videos = {video.name: video for video in project.videos.prefetch_related("tags")}
    views = read_views(content, file_name, videos)
    with naming(file_name):
        tags = {name: parse_tags(",".join(sorted(given))) for name, given in views.items()}
        if not any(tags.values()):
            raise InputError("It gives a view for no video in this project. Add the videos first.")
    totals = Counter(tag for given in tags.values() for tag in given)
    for tag in totals:
        add_tags((videos[name] for name, given in tags.items() if tag in given), [tag])

    each = ", ".join(f"{count} {tag}" for tag, count in totals.most_common())
    outcome = f"Tagged {len(tags)} video{pluralize(len(tags))}: {each}."
    if missed := [name for name in videos if name not in tags]:
        outcome += f" It gives no view for {some_of(missed)}."
    known_views = {*PAPER_VIEWS, *totals}
    # The tags that were fetched with the videos are those from before.
    if mixed := [
        name
        for name, given in tags.items()
        if len(known_views & {*given, *(tag.name for tag in videos[name].tags.all())}) > 1
    ]:
        outcome += f" More than one view is now on {some_of(mixed)}: remove the wrong tag."
    return outcome
