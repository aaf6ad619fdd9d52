from django.urls import path

from dashboard.labels import views

urlpatterns = [
    path("videos/<int:video_id>/marks/", views.marks, name="video-marks"),
    path("videos/<int:video_id>/marks/<uuid:mark_id>/history/", views.history, name="mark-history"),
    path("videos/<int:video_id>/changes/", views.changes, name="video-changes"),
    path("videos/<int:video_id>/counts/", views.counts, name="video-counts"),
    path("videos/<int:video_id>/counts/import/", views.import_counts, name="video-counts-import"),
]
