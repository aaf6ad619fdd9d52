"""The only way to get an account, after the first, or to get into a project."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from analysis.errors import InputError
from dashboard.accounts.keys import digest_of, new_key
from dashboard.projects.models import Project, Role
from dashboard.teams.models import Invitation


def invite(project: Project, author: User, role: Role, days: int, note: str = "") -> str:
    """Returns the link's path, which cannot be had again."""
    key, expires_at = new_key(), timezone.now() + timedelta(days=days)
    project.invitations.create(
        author=author, role=role, note=note, digest=digest_of(key), expires_at=expires_at
    )
    return reverse("invitation", args=[key])


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(
        expires_at__gt=timezone.now(), project__binned_at=None, author__is_active=True
    )


def invitation_for(key: str) -> Invitation | None:
    matching = live_invitations().filter(digest=digest_of(key))
    return matching.select_related("project", "author").first()


def has_use_for(user: User, invitation: Invitation) -> bool:
    """An owner who tries out their own link must neither use it up nor lose their role."""
    return not invitation.project.memberships.filter(user=user, role__gte=invitation.role).exists()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    # Of two requests that hold the same invitation, only one can delete its row.
    deleted, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not deleted:
        raise InputError("This invitation has just been used or revoked.")
    invitation.project.memberships.update_or_create(user=user, defaults={"role": invitation.role})
