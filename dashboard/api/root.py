"""The API as a whole: who is calling, and how refusals are worded."""

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.template.defaultfilters import filesizeformat
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from analysis import __version__
from analysis.errors import InputError
from dashboard.accounts.tokens import holder_of
from dashboard.api import counts, label_files, marks, projects, results, runs, uploads, videos

DESCRIPTION = """
Make a personal token on your Account page and send it as `Authorization: Bearer TOKEN`.
It may do what you may do, and blind labelling applies to it too.

Frames count from 0, and times are seconds from the first frame. Lists take `limit` and `offset`.
A refusal has a 4xx status and the body `{"error": "what is wrong"}`.
"""


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := holder_of(token):
            request.user = user
        return user


api = NinjaAPI(
    title="Tritwatch API",
    version=__version__,
    description=DESCRIPTION,
    urls_namespace="api",
    auth=PersonalToken(),
    # By default, Swagger UI may ask a public service to check the schema.
    docs=Swagger({"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)
for resource in projects, videos, uploads, marks, label_files, counts, results, runs:
    api.add_router("", resource.router)


def refuse(request: HttpRequest, error: Exception) -> HttpResponse:
    headers = {}
    match error:
        case AuthenticationError():
            status, why = 401, "Send a personal token, as Authorization: Bearer TOKEN."
            headers["WWW-Authenticate"] = "Bearer"
        case RequestDataTooBig():
            limit = filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
            status, why = 413, f"A JSON body can have at most {limit}."
        case HttpError():
            status, why = error.status_code, str(error)
        case Http404():
            status, why = 404, "That does not exist, or is in a project that you are not in."
        case PermissionDenied():
            status, why = 403, str(error)
        case ValidationError():
            first = error.errors[0]
            where = [str(part) for part in first["loc"][1:] if part != "given"]
            status, why = 422, f"{'.'.join(where) or 'The body'}: {first['msg']}"
        case _:
            status, why = 400, str(error)
    return JsonResponse({"error": why}, status=status, headers=headers)


for kind in HttpError, Http404, PermissionDenied, ValidationError, RequestDataTooBig, InputError:
    api.add_exception_handler(kind, refuse)  # type: ignore[arg-type]
