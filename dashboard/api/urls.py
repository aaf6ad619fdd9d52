from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import RedirectView

from dashboard.api.root import api

routes = api.urls
# The API checks tokens itself, and takes no notice of a browser's session.
for pattern in routes[0]:
    login_not_required(pattern.callback)  # type: ignore[type-var]

to_docs = login_not_required(RedirectView.as_view(pattern_name="api:openapi-view"))

urlpatterns = [path("api/v1/", to_docs, name="api"), path("api/v1/", routes)]
