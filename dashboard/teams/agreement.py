"""The Agreement page: how labellers compare, and which videos an owner has to settle."""

from dataclasses import dataclass

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analysis.labeller_agreement import Onsets, compare_labellers, pooled_f1
from dashboard.labels.blind import open_videos, withheld_videos
from dashboard.labels.models import MarkChange
from dashboard.labels.truth import AGREED, Labelling, labellings, truths
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.results.choices import chosen_protocol
from dashboard.teams.late_changes import changed_since_settling, late_changes
from dashboard.videos.models import Video
from dashboard.web import Request

VIDEOS_PER_PAGE = 50


@dataclass(frozen=True)
class Standing:
    video: Video
    labellings: list[Labelling]
    is_disputed: bool
    is_settled: bool
    changed_since_settling: bool
    late: list[MarkChange]

    @property
    def onsets(self) -> Onsets:
        """Of those who have finished: half-done work would count as disagreement."""
        finished = (each for each in self.labellings if each.finished)
        return {each.whose: [onset.time_s for onset in each.onsets] for each in finished}


def standings(videos: QuerySet[Video]) -> list[Standing]:
    """The videos that call for comparing. Those that need an owner's eye come first."""
    marked, disputed = labellings(videos), truths(videos).disputed
    late, stale = late_changes(videos), changed_since_settling(videos)
    found = []
    for video in videos:
        by_whom = marked.get(video.pk, {})
        agreed = by_whom.pop(AGREED, None)
        is_settled = agreed is not None and agreed.finished
        if len(by_whom) > 1 or is_settled or video.pk in late:
            each = [by_whom[name] for name in sorted(by_whom)]
            flags = video.pk in disputed, is_settled, video.pk in stale
            found.append(Standing(video, each, *flags, late.get(video.pk, [])))
    return sorted(
        found, key=lambda s: (not s.is_disputed, not s.changed_since_settling, not s.late)
    )


@require_safe
def agreement(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    protocol = chosen_protocol(project, request.GET)
    found = standings(open_videos(project, request.user))
    pairs = compare_labellers((standing.onsets for standing in found), protocol)
    page = Paginator(found, VIDEOS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "protocol": protocol,
        "pairs": pairs,
        "f1": pooled_f1(pairs),
        "compared": sum(len(standing.onsets) > 1 for standing in found),
        "disputed": [standing.video for standing in found if standing.is_disputed],
        "late": len({change.mark_id for standing in found for change in standing.late}),
        "withheld": withheld_videos(project, request.user).count(),
        "page": page,
        "rows": [(each, compare_labellers([each.onsets], protocol)) for each in page],
    }
    return render(request, "teams/agreement.html", context)
