"""The one way in which views get at a project, or at anything that belongs to one."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from dashboard.projects.models import Membership, Project, Role

Row = TypeVar("Row", bound=Model)


def fetch(user: User, rows: type[Row] | QuerySet[Row], needs: Role, /, **lookup: Any) -> Row:
    """A project, or a row with a `project`. To anyone outside the project it does not exist."""
    row = get_object_or_404(rows, **lookup)
    project: Project = getattr(row, "project", row)  # type: ignore[arg-type]
    membership = Membership.objects.filter(project=project, user=user).first()
    if membership is None or (project.binned_at and project is not row):
        raise Http404
    project.role = Role(membership.role)
    if project.role < needs:
        raise PermissionDenied(
            f"This needs the {needs.label.lower()} role, and yours is {project.role.label.lower()}."
        )
    return row


def projects_of(user: User) -> QuerySet[Project]:
    return Project.objects.filter(memberships__user=user)


def create_project(owner: User, name: str) -> Project:
    with transaction.atomic():
        project = Project.objects.create(name=name)
        project.memberships.create(user=owner, role=Role.OWNER)
    return project
