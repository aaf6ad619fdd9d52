from typing import Literal

from django.http import HttpResponse
from ninja import File, Form, Router, Schema, UploadedFile
from pydantic import FiniteFloat

from analysis.label_formats import read_labels
from analysis.limits import MAX_TABLE_BYTES
from dashboard.api.common import Text
from dashboard.exchange import views
from dashboard.exchange.importing import Plan, import_labels
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.web import Request

router = Router(tags=["Label files"])
LABELS = "/projects/{int:project_id}/labels"


class Answers(Schema):
    """Only for a file that leaves these in doubt."""

    format: Text | None = None
    unit: Literal["frames", "seconds"] | None = None
    fps: FiniteFloat | None = None


class Imported(Schema):
    new_marks: int
    edited_marks: int
    newly_reviewed: int
    unmatched: list[str]
    unusable: list[str]
    notices: list[str]


@router.get(LABELS, url_name="labels")
def export_labels(
    request: Request,
    project_id: int,
    format: Literal["csv", "json", "npy"] = "csv",
    labeller: Text = "",
) -> HttpResponse:
    """The ground truth, or one labeller's marks, as the file that the Labels page gives."""
    return views.export(request, project_id)


@router.post(LABELS, response=Imported, url_name="labels")
def import_label_file(
    request: Request, project_id: int, file: File[UploadedFile], given: Form[Answers]
) -> Plan:
    """Adds the file's marks as yours, all or none. `unmatched` lists names that fit no video."""
    project = fetch(request.user, Project, Role.LABELLER, pk=project_id)
    label_file = read_labels(file.read(MAX_TABLE_BYTES + 1), file.name or "", **given.dict())
    return import_labels(project, request.user, label_file)
