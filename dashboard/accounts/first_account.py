"""The one-time link that makes an installation's first account."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac


def first_account_path() -> str | None:
    """None once any account exists, which is what makes the link single-use."""
    return None if User.objects.exists() else reverse("first-account", args=[_token()])


def opens_first_account(token: str) -> bool:
    return constant_time_compare(token, _token()) and not User.objects.exists()


def _token() -> str:
    return salted_hmac("first-account", "", algorithm="sha256").hexdigest()[:32]
