from django.urls import path

from dashboard.upkeep import status, views

urlpatterns = [
    path("healthz", status.healthz, name="healthz"),
    path("status/", status.status_page, name="status"),
    path("bin/", views.bin_page, name="bin"),
    path("videos/<int:video_id>/delete/", views.delete_video, name="video-delete"),
    path("projects/<int:project_id>/delete/", views.delete_project, name="project-delete"),
    path("bin/videos/<int:video_id>/", views.binned_video, name="binned-video"),
    path("bin/projects/<int:project_id>/", views.binned_project, name="binned-project"),
]
