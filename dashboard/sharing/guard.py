"""What stands in for the sign-in check on pages behind a link."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.sharing.models import live_links

View = Callable[..., HttpResponseBase]

# Requests a minute from one address. A playing video asks for many small ranges.
LIMITS = {"pages": 60, "files": 600}
PERIOD_S = 60
PRIVATE_HEADERS = {"Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex, nofollow, noarchive"}


def behind_link(kind: str) -> Callable[[View], View]:
    """Hands the view the live link for the address's token, in place of the token."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, token: str, **arguments: Any) -> HttpResponseBase:
            # A member sees exactly what the link's holder will, with no account menu.
            request.user = AnonymousUser()
            response = _too_many(request, kind) or _answer(view, request, token, arguments)
            for name, value in PRIVATE_HEADERS.items():
                response[name] = value
            response.setdefault("Cache-Control", "private, no-store")
            return response

        return login_not_required(require_safe(guarded))

    return decorate


def _answer(
    view: View, request: HttpRequest, token: str, arguments: dict[str, Any]
) -> HttpResponseBase:
    # A run's record is large, and a request for a file does not read it.
    links = live_links().select_related("run").defer("run__entries_json", "run__recipe_json")
    link = links.filter(token=token).first()
    if link is None:
        why = "It has expired, was revoked or is mistyped. Ask whoever sent it for a new one."
        return _refused(request, 404, "This link does not work", why)
    try:
        return view(request, link, **arguments)
    except Http404:
        return _refused(request, 404, "Not found", "This link does not include that.")


def _too_many(request: HttpRequest, kind: str) -> HttpResponse | None:
    """Wrong tokens count too. The period starts with the address's first request."""
    key = f"shared-{kind}-{request.META.get('REMOTE_ADDR')}"
    ends_s = cache.get_or_set(key, time.time() + PERIOD_S, PERIOD_S)
    counter = f"{key}-{ends_s}"
    cache.add(counter, 0, 2 * PERIOD_S)
    if cache.incr(counter) <= LIMITS[kind]:
        return None
    why = f"Shared links answer {LIMITS[kind]} requests a minute from one address. Try again soon."
    response = _refused(request, 429, "Too many requests", why)
    response["Retry-After"] = str(PERIOD_S)
    return response


def _refused(request: HttpRequest, status: int, heading: str, why: str) -> HttpResponse:
    return render(request, "sharing/refused.html", {"heading": heading, "why": why}, status=status)
