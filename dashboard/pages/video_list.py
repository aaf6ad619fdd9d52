"""A project's home page: its videos, how far each has come, and actions on several at once."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import InputError
from dashboard.jobs.models import ACTIVE_STATES, Job
from dashboard.jobs.queue import any_worker_alive, cancel_all
from dashboard.labels.blind import left_for, open_videos
from dashboard.labels.truth import truths
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.results.scoreboard import MethodScores, Scoreboard
from dashboard.upkeep.bin import bin_videos
from dashboard.videos.models import Mask, Tag, Video
from dashboard.videos.processing import apply_mask, start_jobs
from dashboard.videos.tags import add_tags, parse_tags, project_tags
from dashboard.web import Request, cleaned, is_from_script, redirect_back, ticked_ids

VIDEOS_PER_PAGE = 50
STOPPED = (Job.State.FAILED, Job.State.CANCELLED)
SHOW = {
    "": "All videos",
    "unreviewed": "Not reviewed",
    "mine": "Left for me",
    "untagged": "Without tags",
    "stopped": "Failed or cancelled",
}
OWNER_ACTIONS = ("mask", "delete")


class FilterForm(forms.Form):
    q = forms.CharField(required=False)
    tag = forms.CharField(required=False)
    show = forms.ChoiceField(choices=SHOW, required=False)


class ActionForm(forms.Form):
    action = forms.ChoiceField(
        choices=[(a, a) for a in ("tag", "untag", "cancel", "retry", *OWNER_ACTIONS)]
    )
    tags = forms.CharField(required=False)
    mask = forms.IntegerField(required=False)
    every_match = forms.BooleanField(required=False)


@require_safe
def video_list(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    matching = _filtered(project, request.user, request.GET)
    listed = matching.select_related("job", "mask").prefetch_related("tags")
    page = Paginator(listed, VIDEOS_PER_PAGE).get_page(request.GET.get("page"))
    busy = project.videos.filter(job__state__in=ACTIVE_STATES).count()
    if project.simulated and not busy:
        # The demo's next clip may still be being drawn.
        busy = Job.objects.filter(kind="demo", state__in=ACTIVE_STATES).count()
    # While jobs run the list refreshes every second, and pooled scores would be of a part only.
    visible = open_videos(project, request.user)
    scored = visible.filter(pk__in=[video.pk for video in page]) if busy else visible
    board = Scoreboard(project, scored, project.protocol())
    scores = board.score(project.method())
    context = {
        "project": project,
        "page": page,
        "rows": [_row(video, board, scores) for video in page],
        "to_label": set(
            _left_for_me(project.videos.all(), request.user).values_list("pk", flat=True)
        ),
        "scores": scores,
        "busy": busy,
        "no_worker": not any_worker_alive(),
        "has_videos": project.videos.exists(),
        "tags": project_tags(project),
        "show": SHOW,
    }
    return render(
        request, f"videos/{'list_rows' if is_from_script(request) else 'list'}.html", context
    )


@require_POST
@transaction.atomic
def act_on_videos(request: Request, project_id: int) -> HttpResponse:
    needs = Role.OWNER if request.POST.get("action") in OWNER_ACTIONS else Role.LABELLER
    project = fetch(request.user, Project, needs, pk=project_id)
    given = cleaned(ActionForm(request.POST))
    if given["every_match"]:
        ids = list(_filtered(project, request.user, request.GET).values_list("pk", flat=True))
    else:
        ids = ticked_ids(request.POST, "video")
    videos = project.videos.filter(pk__in=ids)
    if not videos.exists():
        raise InputError("Choose at least one video.")
    match given["action"]:
        case "tag":
            add_tags(videos, parse_tags(given["tags"]))
        case "untag":
            Tag.objects.filter(video__in=videos, name__in=parse_tags(given["tags"])).delete()
        case "cancel":
            cancel_all(Job.objects.filter(pk__in=videos.values("job")))
        case "retry":
            # Also those that are ready: a new release's counter may have nothing stored yet.
            start_jobs(videos.exclude(job__state__in=ACTIVE_STATES))
        case "mask":
            mask = given["mask"] and fetch(
                request.user, Mask, needs, pk=given["mask"], project=project
            )
            apply_mask(videos, mask or None)
        case "delete":
            bin_videos(videos)
    return redirect_back(request)


def _filtered(project: Project, user: User, query: QueryDict) -> QuerySet[Video]:
    given = cleaned(FilterForm(query))
    videos = project.videos.all()
    for word in given["q"].split():
        tagged = Tag.objects.filter(name__contains=word.lower()).values("video")
        videos = videos.filter(Q(name__icontains=word) | Q(name__contains=word) | Q(pk__in=tagged))
    if given["tag"]:
        videos = videos.filter(tags__name=given["tag"])
    match given["show"]:
        case "unreviewed":
            return videos.exclude(pk__in=truths(open_videos(project, user)).by_video)
        case "mine":
            return _left_for_me(videos, user)
        case "untagged":
            return videos.filter(tags=None)
        case "stopped":
            return videos.filter(job__state__in=STOPPED)
    return videos


def _left_for_me(videos: QuerySet[Video], user: User) -> QuerySet[Video]:
    return left_for(user, videos.filter(assignees=user))


def _row(video: Video, board: Scoreboard, scores: MethodScores) -> dict[str, Any]:
    alarms = scores.findings.alarms.get(video.pk)
    detector_warnings = alarms.facts["warnings"] if alarms else []
    return {
        "video": video,
        "withheld": not alarms and video.pk not in scores.left_out,
        "truth": board.truths.by_video.get(video.pk),
        "disputed": video.pk in board.truths.disputed,
        "alarms": alarms,
        "match": scores.match(video),
        "warnings": [*(warning["message"] for warning in video.warnings), *detector_warnings],
    }
