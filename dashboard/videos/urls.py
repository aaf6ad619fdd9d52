from django.urls import path

from dashboard.videos import tus, views

urlpatterns = [
    path("projects/<int:project_id>/uploads/", tus.create, name="upload-create"),
    path("uploads/<uuid:upload_id>/", tus.resume, name="upload"),
    path("videos/<int:video_id>/files/<str:name>", views.derived_file, name="video-file"),
    path("videos/<int:video_id>/details/", views.edit_details, name="video-details"),
]
