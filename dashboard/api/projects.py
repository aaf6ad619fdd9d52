from typing import Annotated

from django.db.models import F, QuerySet
from ninja import Router, Schema, Status
from ninja.pagination import paginate
from pydantic import StringConstraints

from dashboard.api.common import Input, Paging, Text
from dashboard.projects.access import create_project, fetch, projects_of
from dashboard.projects.models import MAX_NAME_LENGTH, Project, Role
from dashboard.web import Request

router = Router(tags=["Projects"])


class NewProject(Input):
    name: Annotated[
        Text, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
    ]


class ProjectOut(Schema):
    id: int
    name: str
    role: str
    blind: bool
    classes: list[str]
    detector: str
    counter: str

    @staticmethod
    def resolve_role(project: Project) -> str:
        return Role(project.role).label.lower()


@router.get("/projects", response=list[ProjectOut], url_name="projects")
@paginate(Paging)
def list_projects(request: Request) -> QuerySet[Project]:
    role = F("memberships__role")
    return projects_of(request.user).annotate(role=role)  # type: ignore[no-redef]


@router.post("/projects", response={201: ProjectOut}, url_name="projects")
def add_project(request: Request, given: NewProject) -> Status[Project]:
    """You become its owner."""
    return Status(201, get_project(request, create_project(request.user, given.name).pk))


@router.get("/projects/{int:project_id}", response=ProjectOut, url_name="project")
def get_project(request: Request, project_id: int) -> Project:
    return fetch(request.user, Project, Role.VIEWER, pk=project_id)
