"""A project always keeps an owner whose account is not disabled."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from dashboard.projects.models import Membership, Project, Role


def owned_only_by(user: User) -> QuerySet[Project]:
    """Also those in the bin, since it takes an owner to restore one."""
    owners = Membership.objects.filter(role=Role.OWNER)
    others = owners.filter(user__is_active=True).exclude(user=user)
    owned = Project.with_binned.filter(pk__in=owners.filter(user=user).values("project"))
    return owned.exclude(pk__in=others.values("project"))


@transaction.atomic
def disable(account: User, heir: User | None) -> bool:
    """`heir` gets the projects that would have no owner. If they need one, nothing changes."""
    # Locked, so that another owner cannot leave on the strength of this one staying.
    list(Project.with_binned.select_for_update(of=["self"]).filter(memberships__user=account))
    for project in owned_only_by(account):
        if heir is None:
            return False
        project.memberships.update_or_create(user=heir, defaults={"role": Role.OWNER})
    User.objects.filter(pk=account.pk).update(is_active=False)
    return True
