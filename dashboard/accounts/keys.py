"""Secrets that are shown once. Only a digest is stored, so a copy of the database opens nothing."""

import hashlib
import secrets

from django.conf import settings
from django.http import HttpRequest


def new_key() -> str:
    return secrets.token_urlsafe(32)


def digest_of(key: str) -> str:
    """A key is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(key.encode()).hexdigest()


def address_to_share(request: HttpRequest, path: str) -> str:
    """Whoever makes a link may be on localhost, which is no use to the person who gets it."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
