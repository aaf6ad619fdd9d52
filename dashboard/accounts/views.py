from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from dashboard.accounts.first_account import opens_first_account
from dashboard.accounts.forms import NewAccountForm
from dashboard.projects.access import create_project, projects_of


class SignIn(LoginView):
    template_name = "accounts/login.html"

    def has_accounts(self) -> bool:
        return User.objects.exists()


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


@login_not_required
@transaction.atomic
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not opens_first_account(token):
        raise Http404
    form = NewAccountForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/first_account.html", {"form": form})
    user = form.create(is_superuser=True, is_staff=True)
    sign_in(request, user)
    return redirect(projects_of(user).first() or create_project(user, "First project"))
