from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from analysis.errors import InputError, UnansweredError
from analysis.events import Event
from analysis.label_formats import FORMATS, LabelFile, read_labels, writing
from analysis.limits import MAX_TABLE_BYTES
from analysis.views_file import lists_views
from dashboard.exchange.exporting import select_for
from dashboard.exchange.importing import import_labels, plan_import
from dashboard.exchange.models import LabelImport
from dashboard.exchange.tagging import tag_views
from dashboard.labels.truth import labellers
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.web import Request, cleaned, download, redirect_back

MARKS_PER_PAGE = 100
# A video in which nothing happens still gets a row.
NO_EVENT: Sequence[Event | None] = [None]
EXPORTS: dict[str, tuple[Callable[..., str | bytes], str, str]] = {
    "csv": (writing.labels_csv, "labels.csv", "text/csv; charset=utf-8"),
    "json": (writing.labels_json, "labels.json", "application/json"),
    "npy": (writing.masks_zip, "frame masks.zip", "application/zip"),
}


class FileForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)


class AnswersForm(forms.Form):
    fps = forms.FloatField(label="Frame rate", required=False)
    unit = forms.ChoiceField(choices=[(u, u) for u in ("frames", "seconds")], required=False)
    format = forms.ChoiceField(choices=FORMATS, required=False)


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=[(name, name) for name in EXPORTS], required=False)
    labeller = forms.CharField(required=False)
    video = forms.IntegerField(required=False)


@require_safe
def labels(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    labeller = cleaned(ExportForm(request.GET))["labeller"]
    selection = select_for(request.user, project, labeller, None)
    rows = [
        {"video": video, "whose": marks.whose, "event": event}
        for video, marks in selection.labelled
        for event in marks.events or NO_EVENT
    ]
    context = {
        "project": project,
        "labeller": labeller,
        "labellers": labellers(project.videos.all()),
        "selection": selection,
        "page": Paginator(rows, MARKS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "exchange/labels.html", context)


@require_safe
def export(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    asked = cleaned(ExportForm(request.GET))
    write, file_name, content_type = EXPORTS[asked["format"] or "csv"]
    selection = select_for(request.user, project, asked["labeller"], asked["video"])
    subject = selection.labelled[0][0] if asked["video"] and selection.labelled else project
    return download(write(selection.for_writing()), f"{subject} {file_name}", content_type)


def imports(request: Request, project_id: int) -> HttpResponse:
    """POST hands in a file. GET previews all that this person has handed in.

    A table of views holds no labels and needs no preview: it tags the videos at once.
    """
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    pending = project.label_imports.filter(user=request.user)
    if request.method != "POST":
        context = {"previews": [_preview(each) for each in pending], "formats": FORMATS}
        return render(request, "exchange/previews.html", context)
    file = cleaned(FileForm(request.POST, request.FILES))["file"]
    # One byte past the limit is enough for the reader to refuse it by name.
    new = LabelImport(project=project, user=request.user, file_name=file.name)
    new.content = file.read(MAX_TABLE_BYTES + 1)
    try:
        with suppress(UnansweredError):
            _read(new)
    except InputError:
        if not lists_views(new.content):
            raise
        return JsonResponse({"tagged": tag_views(project, new.content, new.file_name)})
    pending.filter(file_name=new.file_name).delete()
    new.save()
    return JsonResponse({})


@require_POST
def settle_import(request: Request, import_id: int) -> HttpResponse:
    pending = fetch(request.user, LabelImport, Role.LABELLER, pk=import_id, user=request.user)
    action = request.POST.get("action")
    if action == "answer":
        answers = cleaned(AnswersForm(request.POST))
        given = {name: value for name, value in answers.items() if name in request.POST}
        LabelImport.objects.filter(pk=pending.pk).update(**given)
        return redirect_back(request)
    if action == "import":
        plan = import_labels(pending.project, request.user, _read(pending))
        added, videos = plan.new_marks, len(plan.changes)
        messages.success(
            request,
            f"Imported {pending.file_name}: {added} new mark{pluralize(added)}, "
            f"{videos} video{pluralize(videos)} reviewed.",
        )
    pending.delete()
    return redirect_back(request)


def _read(pending: LabelImport) -> LabelFile:
    answers: dict[str, Any] = {"format": pending.format or None, "unit": pending.unit or None}
    return read_labels(bytes(pending.content), pending.file_name, fps=pending.fps, **answers)


def _preview(pending: LabelImport) -> dict[str, Any]:
    try:
        plan = plan_import(pending.project, pending.user, _read(pending))
    except UnansweredError as question:
        asking = str(question).removeprefix(f"{pending.file_name}: ")
        return {"pending": pending, "question": question, "asking": asking}
    except InputError as error:
        return {"pending": pending, "error": error}
    return {"pending": pending, "plan": plan}
