from django.contrib.auth.decorators import login_not_required
from django.urls import path

from dashboard.api.root import api

routes = api.urls
# The API checks tokens itself, and takes no notice of a browser's session.
for pattern in routes[0]:
    login_not_required(pattern.callback)  # type: ignore[union-attr]

urlpatterns = [path("api/v1/", routes)]
