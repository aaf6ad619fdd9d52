from django.urls import include, path

urlpatterns = [
    path("", include("dashboard.accounts.urls")),
    path("", include("dashboard.projects.urls")),
    path("", include("dashboard.videos.urls")),
    path("", include("dashboard.labels.urls")),
    path("", include("dashboard.exchange.urls")),
    path("", include("dashboard.results.urls")),
    path("", include("dashboard.runs.urls")),
    path("", include("dashboard.sharing.urls")),
    path("", include("dashboard.teams.urls")),
    path("", include("dashboard.upkeep.urls")),
    path("", include("dashboard.pages.urls")),
    path("", include("dashboard.api.urls")),
]
