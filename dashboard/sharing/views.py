"""Making and revoking links, and downloads, for a project's members."""

from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analysis.errors import InputError
from dashboard.accounts.keys import address_to_share
from dashboard.projects.access import fetch
from dashboard.projects.models import Role
from dashboard.runs.access import fetch_paper_runs, fetch_run
from dashboard.sharing.exports import CONTENT_TYPES, PAPER_FILES, RUN_FILES
from dashboard.sharing.models import Link, live_links
from dashboard.web import Request, cleaned, download


class LinkForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Expires after",
        choices=[(1, "1 day"), (7, "1 week"), (30, "30 days"), (90, "90 days"), (365, "1 year")],
        coerce=int,
        initial=7,
    )
    with_footage = forms.BooleanField(
        label="Include the footage",
        required=False,
        help_text="The video, frames and thumbnails of the run's videos. Footage shows people.",
    )


@require_http_methods(["GET", "HEAD", "POST"])
def run_links(request: Request, run_id: int) -> HttpResponse:
    run = fetch_run(request.user, run_id, Role.OWNER)
    if not run.finished_at:
        raise InputError(f"Run {run.number} has no results to share.")
    if request.method == "POST":
        asked = cleaned(LinkForm(request.POST))
        expires_at = timezone.now() + timedelta(days=asked["days"])
        Link.objects.create(
            run=run, author=request.user, expires_at=expires_at, with_footage=asked["with_footage"]
        )
        return redirect("run-links", run.pk)
    links = [
        (link, address_to_share(request, link.get_absolute_url()))
        for link in live_links().filter(run=run).select_related("author")
    ]
    context = {"project": run.project, "run": run, "form": LinkForm(), "links": links}
    return render(request, "sharing/links.html", context)


@require_POST
def revoke(request: Request, link_id: int) -> HttpResponse:
    link = fetch(request.user, Link, Role.OWNER, pk=link_id)
    link.delete()
    messages.success(request, "The link was revoked.")
    return redirect("run-links", link.run_id)


@require_safe
def run_download(request: Request, run_id: int, name: str) -> HttpResponse:
    run = fetch_run(request.user, run_id)
    if name not in RUN_FILES:
        raise Http404
    protocol = run.recipe.protocol_named(request.GET.get("protocol", "")).name
    return _file(RUN_FILES[name](run, protocol), f"run-{run.number}-{protocol}-{name}")


@require_safe
def paper_download(request: Request, tables_id: int, name: str) -> HttpResponse:
    paper, runs = fetch_paper_runs(request.user, tables_id)
    if name not in PAPER_FILES:
        raise Http404
    if any(run.is_active for run in runs) or not any(run.finished_at for run in runs):
        raise InputError("These tables have no results yet.")
    protocol = runs[-1].recipe.protocol_named(request.GET.get("protocol", "")).name
    return _file(PAPER_FILES[name](paper, runs, protocol), f"trit-{protocol}-{name}")


def _file(text: str, file_name: str) -> HttpResponse:
    content_type = CONTENT_TYPES[file_name.rpartition(".")[2]]
    return download(text, file_name, f"{content_type}; charset=utf-8")
