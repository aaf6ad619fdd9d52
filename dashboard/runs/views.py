"""The list of runs, the new-run form, and one run."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.errors import InputError
from analysis.limits import MAX_GRID_POINTS
from analysis.views_file import PAPER_VIEWS
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.runs import actions
from dashboard.runs.access import fetch_run, withheld_runs
from dashboard.runs.documents import video_json
from dashboard.runs.facts import chosen_in_words, facts
from dashboard.runs.forms import RunForm
from dashboard.runs.models import Result
from dashboard.runs.page import report_context, video_links
from dashboard.runs.staleness import why_out_of_date
from dashboard.videos.tags import project_tags
from dashboard.web import Request, cleaned, redirect_back

RUNS_PER_PAGE = 25


class LikeForm(forms.Form):
    like = forms.IntegerField(required=False)


@require_safe
def run_list(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    protocol = project.protocol(request.GET.get("protocol", ""))
    results = Result.objects.filter(protocol=protocol.name).defer("report_json")
    runs = (
        project.runs.defer("recipe_json", "entries_json")
        .select_related("job", "author")
        .prefetch_related(Prefetch("results", results, to_attr="shown"))
    )
    page = Paginator(runs, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    # Only an untuned recipe can be large: it may hold all of another detector's alarms.
    tuned = project.runs.filter(pk__in=[run.pk for run in page if run.tune != "none"])
    context = {
        "project": project,
        "protocol": protocol,
        "page": page,
        "is_active": any(run.is_active for run in page),
        "tuned_by_tag": {run.pk for run in tuned.defer("entries_json") if run.recipe.group_tags},
        "withheld": set(withheld_runs(project, request.user).values_list("pk", flat=True)),
        "tags": project_tags(project),
        "views": PAPER_VIEWS,
    }
    return render(request, "runs/list.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new_run(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    like = None
    if run_id := cleaned(LikeForm(request.GET))["like"]:
        earlier = fetch_run(request.user, run_id)
        if earlier.project != project or earlier.recipe.is_external:
            raise Http404
        like = earlier.recipe
    form = RunForm(project, request.POST if request.method == "POST" else None, like)
    if form.is_valid():
        try:
            return redirect(actions.start_run(project, request.user, form.recipe()))
        except InputError as error:
            form.add_error(None, str(error))
    context = {"project": project, "form": form, "max_points": MAX_GRID_POINTS}
    return render(request, "runs/new.html", context, status=400 if form.errors else 200)


@require_safe
def run_page(request: Request, run_id: int) -> HttpResponse:
    run = fetch_run(request.user, run_id)
    if not run.is_active and "HX-Request" in request.headers:
        return HttpResponse(headers={"HX-Refresh": "true"})
    if not run.finished_at:
        protocol = run.recipe.protocol_named("")
        context = {"project": run.project, "run": run, "facts": facts(run, protocol)}
        return render(request, "runs/unfinished.html", context)
    report = run.report(request.GET.get("protocol", ""))
    choices = [(g.tag, chosen_in_words(run.recipe, g.best)) for g in report.groups] or [("", "")]
    context = report_context(run, report, video_links(run, report), request.GET.get("page", "")) | {
        "project": run.project,
        "out_of_date": why_out_of_date(run),
        "adoptable": choices if actions.can_adopt(run) else [],
    }
    return render(request, "runs/run.html", context)


@require_safe
def run_video(request: Request, run_id: int, video_id: int) -> HttpResponse:
    run = fetch_run(request.user, run_id)
    found = video_json(run, video_id, request.GET.get("protocol", ""))
    if found is None:
        return JsonResponse({"error": f"Run {run.number} did not score this video."}, status=404)
    return JsonResponse(found)


@require_POST
def repeat(request: Request, run_id: int) -> HttpResponse:
    return redirect(actions.repeat(fetch_run(request.user, run_id, Role.LABELLER), request.user))


@require_POST
def stop(request: Request, run_id: int) -> HttpResponse:
    run = fetch_run(request.user, run_id, Role.LABELLER)
    actions.stop(run)
    return redirect(run)


@require_POST
def adopt(request: Request, run_id: int) -> HttpResponse:
    run = fetch_run(request.user, run_id, Role.OWNER)
    actions.adopt(run, request.POST.get("protocol", ""), request.POST.get("tag", ""))
    messages.success(request, f"{run.title}, with these settings, is now the project's default.")
    return redirect_back(request)


@require_POST
def delete(request: Request, run_id: int) -> HttpResponse:
    run = fetch_run(request.user, run_id, Role.OWNER)
    actions.delete(run)
    messages.success(request, f"Run {run.number} was deleted.")
    return redirect("run-list", run.project_id)
