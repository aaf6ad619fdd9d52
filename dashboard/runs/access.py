"""Who may see a run. Its scores give away the marks of every video in it."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from dashboard.labels.blind import withheld_videos
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.runs.models import PaperTables, Run

WITHHELD = "Labelling is blind: this shows once you have finished every video in the run."


def withheld_runs(project: Project, user: User) -> QuerySet[Run]:
    return project.runs.filter(videos__in=withheld_videos(project, user))


def fetch_run(user: User, run_id: int, needs: Role = Role.VIEWER) -> Run:
    run = fetch(user, Run.objects.select_related("project", "job", "author"), needs, pk=run_id)
    if withheld_runs(run.project, user).filter(pk=run.pk).exists():
        raise PermissionDenied(WITHHELD)
    return run


def fetch_paper_runs(user: User, tables_id: int) -> tuple[PaperTables, list[Run]]:
    paper = fetch(user, PaperTables, Role.VIEWER, pk=tables_id)
    if withheld_runs(paper.project, user).filter(paper_tables=paper).exists():
        raise PermissionDenied(WITHHELD)
    return paper, list(paper.runs.select_related("job").order_by("number"))
