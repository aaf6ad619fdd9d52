from django.urls import path

from dashboard.sharing import public_views, views

SHARED_VIDEO = "shared/<slug:token>/videos/<int:video_id>"

urlpatterns = [
    path("runs/<int:run_id>/links/", views.run_links, name="run-links"),
    path("links/<int:link_id>/revoke/", views.revoke, name="link-revoke"),
    path("runs/<int:run_id>/downloads/<str:name>", views.run_download, name="run-download"),
    path(
        "paper-tables/<int:tables_id>/downloads/<str:name>",
        views.paper_download,
        name="paper-tables-download",
    ),
    path("shared/<slug:token>/", public_views.shared_run, name="shared-run"),
    path(f"{SHARED_VIDEO}/", public_views.shared_video, name="shared-video"),
    path(f"{SHARED_VIDEO}/files/<str:name>", public_views.shared_file, name="shared-file"),
]
