from django.urls import path

from dashboard.pages import (
    project_settings,
    video_frames,
    video_list,
    video_masks,
    video_page,
    video_rate,
)

urlpatterns = [
    path("projects/<int:project_id>/", video_list.video_list, name="video-list"),
    path(
        "projects/<int:project_id>/videos/actions/", video_list.act_on_videos, name="video-actions"
    ),
    path(
        "projects/<int:project_id>/settings/",
        project_settings.project_settings,
        name="project-settings",
    ),
    path("videos/<int:video_id>/", video_page.video_page, name="video"),
    path("videos/<int:video_id>/progress/", video_page.progress, name="video-progress"),
    path("videos/<int:video_id>/next/", video_page.next_to_review, name="video-next"),
    path("videos/<int:video_id>/frames/", video_frames.frames, name="video-frames"),
    path("videos/<int:video_id>/rate/", video_rate.rate, name="video-rate"),
    path("videos/<int:video_id>/mask/", video_masks.mask, name="video-mask"),
]
