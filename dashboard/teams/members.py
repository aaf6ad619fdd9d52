"""Who is in a project, in which role, and how far each has come."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models.functions import Lower

from analysis.errors import InputError
from dashboard.labels.models import Review
from dashboard.projects.models import Membership, Project, Role
from dashboard.projects.owners import owned_only_by
from dashboard.sharing.models import Link
from dashboard.teams.assignments import Assignment


@dataclass(frozen=True)
class Progress:
    member: Membership
    finished: int
    assigned: int
    left: int

    @property
    def done(self) -> int:
        return self.assigned - self.left


def progress_of_members(project: Project) -> list[Progress]:
    videos = project.videos.all()
    reviews = Review.objects.filter(video__in=videos, agreed=False)
    finished = set(reviews.values_list("author", "video"))
    assigned = set(Assignment.objects.filter(video__in=videos).values_list("user", "video"))
    tallies = [
        Counter(user_id for user_id, _ in pairs)
        for pairs in (finished, assigned, assigned - finished)
    ]
    members = project.memberships.select_related("user").order_by("-role", Lower("user__username"))
    return [Progress(member, *(tally[member.user_id] for tally in tallies)) for member in members]


@transaction.atomic
def change_role(member: Membership, role: Role) -> None:
    _step_down(member, role)
    Membership.objects.filter(pk=member.pk).update(role=role)


@transaction.atomic
def remove(member: Membership) -> None:
    """Their marks, reviews and comments stay, under their name."""
    _step_down(member, Role.VIEWER)
    member.delete()


def _step_down(member: Membership, role: Role) -> None:
    # Without the lock, two owners could each leave on the strength of the other staying.
    project = member.project
    project.lock()
    if role < Role.OWNER:
        if owned_only_by(member.user).contains(project):
            raise InputError("A project must keep an owner. Make someone else an owner first.")
        # Otherwise they could come back through a link of their own.
        project.invitations.filter(author=member.user_id).delete()
        Link.objects.filter(run__project=project, author=member.user_id).delete()
    if role < Role.LABELLER:
        Assignment.objects.filter(video__project=project, user=member.user_id).delete()
