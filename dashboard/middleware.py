"""Rules that hold for every request."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from analysis.errors import InputError
from dashboard.web import is_from_script, redirect_back

# Plotly writes inline styles, and saves charts by way of data: and blob: images.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Content-Security-Policy", POLICY)
        return response


class CompressText(GZipMiddleware):
    """Video and pictures would not shrink, and compressing a byte range would break seeking."""

    def process_response(self, request: HttpRequest, response: Any) -> HttpResponseBase:
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json"))
        if is_text and response.status_code == 200:
            return super().process_response(request, response)
        return response  # type: ignore[no-any-return]


class RequireSignIn(LoginRequiredMiddleware):
    """A script gets a 401 that it can act on, rather than the sign-in page's HTML."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if is_from_script(request):
            return JsonResponse({"error": "You are signed out. Sign in again."}, status=401)
        return super().handle_no_permission(request, view_func)


class ShowInputErrors(MiddlewareMixin):
    """Turns an InputError from any view into a message that the user sees."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_from_script(request) and isinstance(error, InputError | PermissionDenied):
            status = 400 if isinstance(error, InputError) else 403
            return JsonResponse({"error": str(error)}, status=status)
        if not isinstance(error, InputError):
            return None
        if request.method == "GET":
            return render(request, "400.html", {"exception": error}, status=400)
        messages.error(request, str(error))
        return redirect_back(request)
