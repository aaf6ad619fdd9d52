from django.urls import path

from dashboard.results import review_views, score_views, video_views

urlpatterns = [
    path("projects/<int:project_id>/scores/", score_views.scores, name="scores"),
    path("projects/<int:project_id>/scores.csv", score_views.scores_download, name="scores-csv"),
    path("projects/<int:project_id>/alarms.csv", score_views.alarms_download, name="alarms-csv"),
    path("projects/<int:project_id>/method/", video_views.adopt, name="method-adopt"),
    path("projects/<int:project_id>/review/", review_views.review_queue, name="review"),
    path("videos/<int:video_id>/results/counts/", video_views.counts, name="video-curves"),
    path("videos/<int:video_id>/results/alarms/", video_views.alarms, name="video-alarms"),
    path("videos/<int:video_id>/results/why/", video_views.explanation, name="video-why"),
    path("videos/<int:video_id>/results/decision/", review_views.decide, name="alarm-decision"),
]
