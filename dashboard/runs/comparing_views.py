"""Pages that set several things side by side: two runs, the paper's tables, the counters."""

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import InputError
from analysis.methods import COUNTER_TITLES
from analysis.views_file import PAPER_VIEWS
from dashboard.labels.blind import open_videos
from dashboard.labels.models import ManualCount
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.runs import counters
from dashboard.runs.access import fetch_paper_runs, fetch_run
from dashboard.runs.comparison import compare, rescored_table
from dashboard.runs.page import VIDEOS_PER_PAGE
from dashboard.runs.paper import omissions, paper_tables, start_paper_tables
from dashboard.runs.staleness import why_out_of_date
from dashboard.web import Request, ticked_ids

COUNTED_PER_PAGE = 40


@require_safe
def compare_runs(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    asked = set(ticked_ids(request.GET, "run"))
    if len(asked) != 2:
        raise InputError("Tick exactly two runs to compare.")
    first, second = (fetch_run(request.user, run_id) for run_id in sorted(asked))
    if {first.project, second.project} != {project}:
        raise Http404
    # One name for both, so that neither falls back on a protocol of its own.
    protocol = second.recipe.protocol_named(request.GET.get("protocol", ""))
    comparison = compare(first, second, protocol.name)
    page = Paginator(comparison.rescored, VIDEOS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "comparison": comparison,
        "sides": [comparison.first, comparison.second],
        "protocol": protocol,
        "page": page,
        "table": rescored_table(comparison, list(page)),
    }
    return render(request, "runs/compare.html", context)


@require_POST
def start_paper(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    return redirect(
        start_paper_tables(project, request.user, request.POST.getlist("view") or PAPER_VIEWS)
    )


@require_safe
def paper_page(request: Request, tables_id: int) -> HttpResponse:
    paper, runs = fetch_paper_runs(request.user, tables_id)
    if "out-of-date" in request.GET:
        # It costs a snapshot for each run, so the page asks for it once the tables are shown.
        reasons = why_out_of_date(*runs)
        notice = {"project": paper.project, "recipe": runs[-1].recipe, "out_of_date": reasons}
        return render(request, "runs/paper_out_of_date.html", notice)
    recipe, name = runs[-1].recipe, request.GET.get("protocol", "")
    is_active = any(run.is_active for run in runs)
    if not is_active and "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Refresh": "true"})
    context = {
        "project": paper.project,
        "paper": paper,
        "runs": runs,
        "recipe": recipe,
        "is_active": is_active,
        "protocol": recipe.protocol_named(name),
        "tables": [] if is_active else paper_tables(runs, name),
        "omissions": omissions(paper, runs),
    }
    return render(request, "runs/paper.html", context)


@require_safe
def counters_page(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    videos = (
        open_videos(project, request.user)
        .exclude(duration_s=None)
        .select_related("mask", "job")
        .annotate(has_manual=Exists(ManualCount.objects.filter(video=OuterRef("pk"))))
        .order_by("-has_manual", "name")
    )
    page = Paginator(videos, COUNTED_PER_PAGE).get_page(request.GET.get("page"))
    counted = counters.load_counts(list(page), project.sampling)
    context = {"project": project, "page": page}
    if counted:
        by_id = {str(video.pk): video for video in counted}
        shown = by_id.get(request.GET.get("video", ""), page[0])
        links = {video.name: f"?page={page.number}&video={video.pk}" for video in counted}
        scope = "the videos on this page" if page.has_other_pages() else "all videos"
        context |= {
            "shown": shown,
            "has_manual": any(video.has_manual for video in page),
            "pooled": counters.agreement_table(f"Agreement over {scope}", list(counted.values())),
            "by_video": counters.videos_table(counted, links),
            "chart": [
                {
                    "name": f"{COUNTER_TITLES[name]} ({name})",
                    "counter": name,
                    "times_s": signals.times_s.round(3).tolist(),
                    "frames": signals.frames.tolist(),
                    "counts": signals.counts.tolist(),
                }
                for name, signals in counted[shown].items()
            ],
        }
    return render(request, "runs/counters.html", context)
