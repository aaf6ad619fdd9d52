"""The Team page, and the page behind an invitation's link."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts.forms import NewAccountForm
from dashboard.accounts.keys import address_to_share
from dashboard.accounts.views import sign_in
from dashboard.projects.access import fetch
from dashboard.projects.models import Membership, Project, Role
from dashboard.teams import invitations, members
from dashboard.teams.models import Invitation
from dashboard.web import Request, cleaned


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int, initial=Role.LABELLER)


class InvitationForm(RoleForm):
    note = forms.CharField(label="Who it is for", max_length=100, required=False)
    days = forms.TypedChoiceField(
        label="Expires after",
        choices={1: "1 day", 7: "1 week", 30: "30 days"},
        coerce=int,
        initial=7,
    )


@never_cache
def team(request: Request, project_id: int) -> HttpResponse:
    is_inviting = request.method == "POST"
    needs = Role.OWNER if is_inviting else Role.VIEWER
    project = fetch(request.user, Project, needs, pk=project_id)
    address = None
    if is_inviting:
        path = invitations.invite(project, request.user, **cleaned(InvitationForm(request.POST)))
        address = address_to_share(request, path)
    rows = members.progress_of_members(project)
    waiting = invitations.live_invitations().filter(project=project).select_related("author")
    context = {
        "project": project,
        "rows": rows,
        "own": next(row for row in rows if row.member.user == request.user),
        "roles": Role.choices,
        "form": InvitationForm(),
        "address": address,
        "invitations": waiting,
    }
    return render(request, "teams/people.html", context)


@require_POST
def change_role(request: Request, member_id: int) -> HttpResponse:
    member = fetch(request.user, Membership, Role.OWNER, pk=member_id)
    role = Role(cleaned(RoleForm(request.POST))["role"])
    members.change_role(member, role)
    messages.success(request, f"The role of {member.user} is now {role.label.lower()}.")
    return redirect("team", member.project_id)


@require_POST
def remove(request: Request, member_id: int) -> HttpResponse:
    """Anyone may leave. Removing someone else takes an owner."""
    is_leaving = request.user.memberships.filter(pk=member_id).exists()
    needs = Role.VIEWER if is_leaving else Role.OWNER
    member = fetch(request.user, Membership, needs, pk=member_id)
    members.remove(member)
    messages.success(request, f"{member.user} has left {member.project}. Any marks are kept.")
    return redirect("project-list") if is_leaving else redirect("team", member.project_id)


@require_POST
def revoke(request: Request, invitation_id: int) -> HttpResponse:
    invitation = fetch(request.user, Invitation, Role.OWNER, pk=invitation_id)
    invitation.delete()
    messages.success(request, "The invitation was revoked.")
    return redirect("team", invitation.project_id)


@login_not_required
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link changes nothing, because chat and mail programs open links too."""
    invitation = invitations.invitation_for(key)
    if invitation is None:
        return render(request, "accounts/dead_link.html", status=404)
    form = None
    if not isinstance(request.user, User):
        form = NewAccountForm(request.POST or None)
        if form.is_valid():
            with transaction.atomic():
                user = form.create()
                invitations.accept(invitation, user)
            sign_in(request, user)
            return redirect(invitation.project)
    elif not invitations.has_use_for(request.user, invitation):
        messages.info(request, "You are in this project already. The invitation is still unused.")
        return redirect(invitation.project)
    elif request.method == "POST":
        invitations.accept(invitation, request.user)
        return redirect(invitation.project)
    return render(request, "teams/join.html", {"invitation": invitation, "form": form})
