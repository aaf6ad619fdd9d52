"""Every account on the server, for its administrators."""

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from analysis.errors import InputError
from dashboard.accounts.keys import address_to_share
from dashboard.accounts.resets import reset_path
from dashboard.web import Request, cleaned

ACCOUNTS_PER_PAGE = 100


class ActionForm(forms.Form):
    account = forms.IntegerField()
    action = forms.ChoiceField(choices=[(a, a) for a in ("reset", "disable", "enable")])


@never_cache
def accounts(request: Request) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied("Only an administrator can manage accounts.")
    reset = None
    if request.method == "POST":
        asked = cleaned(ActionForm(request.POST))
        account = get_object_or_404(User, pk=asked["account"])
        if account == request.user:
            raise InputError("That is your own account. Its password is on your Account page.")
        if asked["action"] != "reset":
            account.is_active = asked["action"] == "enable"
            account.save(update_fields=["is_active"])
            return redirect(request.get_full_path())
        reset = {"account": account, "address": address_to_share(request, reset_path(account))}
    everyone = User.objects.annotate(projects=Count("memberships")).order_by(Lower("username"))
    page = Paginator(everyone, ACCOUNTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/accounts.html", {"page": page, "reset": reset})
