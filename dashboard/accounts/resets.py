"""Choosing a new password through a link, from an administrator or by mail."""

from typing import Any
from urllib.parse import urlsplit

from axes.utils import reset as lift_lockout
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode

from dashboard.accounts.forms import NewPasswordForm
from dashboard.accounts.keys import digest_of

SECONDS_BETWEEN_MAILS = 300


def reset_path(user: User) -> str:
    """It stops working once the password changes or the user signs in."""
    who = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password-reset", args=[who, default_token_generator.make_token(user)])


class ChoosePassword(PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    form_class = NewPasswordForm
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("project-list")

    def form_valid(self, form: Any) -> HttpResponse:
        lift_lockout(username=form.user.username)
        messages.success(self.request, "Password changed.")
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if not self.validlink:
            return render(self.request, "accounts/dead_link.html", status=404)
        return super().render_to_response(context, **options)


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    """The answer is the same whether or not an account has the address."""
    if not settings.SENDS_MAIL:
        return render(request, "accounts/ask_administrator.html")
    form = PasswordResetForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/forgotten.html", {"form": form})
    recipient = digest_of(form.cleaned_data["email"].casefold())
    if cache.add(f"reset-mail-{recipient}", True, SECONDS_BETWEEN_MAILS):
        # Never the request's Host header: its sender would choose where the link leads.
        public = urlsplit(settings.PUBLIC_URL)
        form.save(
            domain_override=public.netloc,
            use_https=public.scheme == "https",
            subject_template_name="accounts/reset_subject.txt",
            email_template_name="accounts/reset_mail.txt",
        )
    messages.success(request, "If an account has that address, a link is on its way to it.")
    return redirect("login")
