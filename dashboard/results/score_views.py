"""The Scores page and its downloads."""

from collections import defaultdict
from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.labels.blind import open_videos, withheld_videos
from dashboard.labels.models import Mark
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.results.alarms import methods_of
from dashboard.results.choices import chosen_method, chosen_protocol
from dashboard.results.score_table import alarms_csv, score_rows, scores_csv
from dashboard.results.scoreboard import MethodScores, Scoreboard
from dashboard.videos.models import Video
from dashboard.web import Request, csv_download

VIDEOS_PER_PAGE = 50


def open_scoreboard(request: Request, project_id: int) -> Scoreboard:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    videos = open_videos(project, request.user)
    return Scoreboard(project, videos, chosen_protocol(project, request.GET))


@require_safe
def scores(request: Request, project_id: int) -> HttpResponse:
    board = open_scoreboard(request, project_id)
    project = board.project
    columns = [board.score(method) for method in methods_of(project)]
    scored = [video for video in board.videos if any(video.pk in c.outcomes for c in columns)]
    page = Paginator(scored, VIDEOS_PER_PAGE).get_page(request.GET.get("page"))
    from_alarms = Mark.objects.filter(origin=Mark.Origin.ALARM, deleted=False)
    context = {
        "project": project,
        "protocol": board.protocol,
        "columns": columns,
        "page": page,
        "rows": [(video, [column.match(video) for column in columns]) for video in page],
        "left_out": _left_out(board.videos, columns),
        "withheld": withheld_videos(project, request.user).count(),
        "from_alarms": from_alarms.filter(video__in=open_videos(project, request.user)).count(),
    }
    return render(request, "results/scores.html", context)


@require_safe
def scores_download(request: Request, project_id: int) -> HttpResponse:
    board = open_scoreboard(request, project_id)
    text = scores_csv(score_rows(board, methods_of(board.project)))
    return csv_download(text, f"{board.project.name} scores.csv")


@require_safe
def alarms_download(request: Request, project_id: int) -> HttpResponse:
    board = open_scoreboard(request, project_id)
    text = alarms_csv(board, board.score(chosen_method(board.project, request.GET)))
    return csv_download(text, f"{board.project.name} alarms.csv")


def _left_out(videos: Sequence[Video], columns: list[MethodScores]) -> dict[str, list[Video]]:
    """By reason. A reason that holds for only some of the methods names them."""
    by_reason = defaultdict(list)
    for video in videos:
        reasons = {c.method.title: c.left_out[video.pk] for c in columns if video.pk in c.left_out}
        if len(reasons) == len(columns):
            by_reason[next(iter(reasons.values()))].append(video)
        else:
            for title, reason in reasons.items():
                by_reason[f"{title}: {reason}"].append(video)
    return dict(by_reason)
