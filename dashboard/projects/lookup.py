"""Finding accounts and projects by name, for commands that an administrator runs on the server."""

from django.contrib.auth.models import User

from analysis.errors import InputError
from dashboard.projects.access import create_project
from dashboard.projects.models import MAX_NAME_LENGTH, Project, Role


def account_named(username: str) -> User:
    if user := User.objects.filter(username=username).first():
        return user
    raise InputError(f"There is no account {username!r}. Make one with createsuperuser.")


def project_named(name: str, owner: str = "") -> Project:
    if project := _find(name, owner):
        return project
    raise InputError(f"There is no project {name!r}{f' owned by {owner}' if owner else ''}.")


def owned_or_new_project(name: str, owner: User) -> Project:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise InputError(f"A project's name must have 1 to {MAX_NAME_LENGTH} characters.")
    return _find(name, owner.username) or create_project(owner, name)


def _find(name: str, owner: str) -> Project | None:
    projects = Project.objects.filter(name=name)
    if owner:
        projects = projects.filter(memberships__user__username=owner, memberships__role=Role.OWNER)
    if projects.count() > 1:
        remedy = "Rename one" if owner else "Name its owner with --owner"
        raise InputError(f"Several projects are called {name!r}. {remedy}.")
    return projects.first()
