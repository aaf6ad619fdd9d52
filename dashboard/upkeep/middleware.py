from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.deprecation import MiddlewareMixin


class ExplainUnknownHost(MiddlewareMixin):
    """Django's own refusal says only "Bad Request", and is the first thing a new server shows."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.get_host()
        except DisallowedHost:
            return HttpResponseBadRequest(
                "Tritwatch is not set up for this address. On the server, give it in "
                "TRITWATCH_URL, or add its host name to TRITWATCH_ALLOWED_HOSTS.\n",
                content_type="text/plain",
            )
        return None
