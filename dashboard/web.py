"""Small things that views in every app need."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from pydantic import BaseModel, ValidationError

from analysis.errors import InputError

Body = TypeVar("Body", bound=BaseModel)


class Request(HttpRequest):
    """A request that has passed the sign-in check."""

    user: User


def is_from_script(request: HttpRequest) -> bool:
    return "X-Requested-With" in request.headers or "HX-Request" in request.headers


def redirect_back(request: HttpRequest) -> HttpResponse:
    previous = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(previous, {request.get_host()})
    return redirect(previous if is_ours else "project-list")


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The form's values, for forms that are not shown again with their errors."""
    for name, errors in form.errors.items():
        field = f"{form[name].label}: " if name in form.fields else ""
        raise InputError(f"{field}{errors[0]}")
    return form.cleaned_data


def ticked_ids(sent: QueryDict, name: str) -> list[int]:
    """Without what cannot be an id: SQLite raises an error on a number past 64 bits."""
    return [int(text) for text in sent.getlist(name) if text.isdecimal() and len(text) < 19]


def json_body(request: HttpRequest, shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "The request"
        raise InputError(f"{where}: {first['msg']}") from None


def download(content: str | bytes, file_name: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=file_name)
    headers = {"Content-Disposition": disposition}
    return HttpResponse(content, content_type=content_type, headers=headers)


def csv_download(text: str, file_name: str) -> HttpResponse:
    return download(text, file_name, "text/csv; charset=utf-8")
