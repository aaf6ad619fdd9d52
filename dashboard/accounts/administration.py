"""Every account on the server, for its administrators."""

from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from analysis.errors import InputError
from dashboard.accounts.keys import address_to_share
from dashboard.accounts.resets import reset_path
from dashboard.projects.owners import disable, owned_only_by
from dashboard.web import Request, cleaned

ACCOUNTS_PER_PAGE = 100


class ActionForm(forms.Form):
    account = forms.IntegerField()
    action = forms.ChoiceField(choices=[(a, a) for a in ("reset", "disable", "enable")])


class HeirForm(forms.Form):
    def __init__(self, account: User, data: QueryDict) -> None:
        super().__init__(data)
        active = User.objects.filter(is_active=True).exclude(pk=account.pk)
        self.fields["heir"] = forms.ModelChoiceField(
            active.order_by(Lower("username")), label="New owner", required=False
        )


@never_cache
def accounts(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only an administrator can manage accounts.")
    context: dict[str, Any] = {}
    if request.method == "POST" and not (context := _act(request)):
        return redirect(request.get_full_path())
    everyone = User.objects.annotate(projects=Count("memberships")).order_by(Lower("username"))
    page = Paginator(everyone, ACCOUNTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/accounts.html", context | {"page": page})


def _act(request: Request) -> dict[str, Any]:
    """Returns what the page then has to show or ask, if anything."""
    asked = cleaned(ActionForm(request.POST))
    account = get_object_or_404(User, pk=asked["account"])
    if account == request.user:
        raise InputError("That is your own account. Its password is on your Account page.")
    match asked["action"]:
        case "reset":
            address = address_to_share(request, reset_path(account))
            return {"reset": {"account": account, "address": address}}
        case "enable":
            User.objects.filter(pk=account.pk).update(is_active=True)
        case "disable":
            form = HeirForm(account, request.POST)
            if not disable(account, cleaned(form)["heir"]):
                projects = owned_only_by(account).count()
                return {"hand_over": {"account": account, "projects": projects, "form": form}}
    return {}
