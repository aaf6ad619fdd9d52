"""Personal tokens for the API."""

from django.contrib.auth.models import User
from django.utils import timezone

from dashboard.accounts.keys import digest_of, new_key
from dashboard.accounts.models import Token

# Lets people, and tools that scan for leaked secrets, tell what the string is.
PREFIX = "tw_"


def issue_token(user: User, name: str) -> str:
    key = PREFIX + new_key()
    user.tokens.create(name=name, digest=digest_of(key))
    return key


def holder_of(key: str) -> User | None:
    tokens = Token.objects.filter(digest=digest_of(key), user__is_active=True)
    token = tokens.select_related("user").first()
    if token is None:
        return None
    # By the day, so that a script which only reads does not write on every request.
    if token.used_on != timezone.localdate():
        Token.objects.filter(pk=token.pk).update(used_on=timezone.localdate())
    return token.user
