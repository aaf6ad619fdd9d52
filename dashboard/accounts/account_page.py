"""A person's own account: password, mail address and tokens."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from dashboard.accounts.forms import ChangePasswordForm, MailAddressForm, TokenForm
from dashboard.accounts.tokens import issue_token
from dashboard.web import Request, cleaned


@never_cache
def account(request: Request) -> HttpResponse:
    user, sent = request.user, {request.POST.get("form"): request.POST}
    password_form = ChangePasswordForm(user, sent.get("password"))
    mail_form = MailAddressForm(user, sent.get("mail"))
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Password changed. Your other browsers are signed out.")
        return redirect("account")
    if mail_form.is_valid():
        mail_form.save()
        messages.success(request, "Mail address saved.")
        return redirect("account")
    context = {
        "password_form": password_form,
        "mail_form": mail_form if settings.SENDS_MAIL else None,
        "key": "token" in sent and issue_token(user, cleaned(TokenForm(request.POST))["name"]),
        "tokens": user.tokens.all(),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token was revoked.")
    return redirect("account")
