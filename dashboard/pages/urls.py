from django.urls import path

from dashboard.pages import video_frames, video_masks, video_page, video_rate

urlpatterns = [
    path("videos/<int:video_id>/", video_page.video_page, name="video"),
    path("videos/<int:video_id>/progress/", video_page.progress, name="video-progress"),
    path("videos/<int:video_id>/next/", video_page.next_to_review, name="video-next"),
    path("videos/<int:video_id>/frames/", video_frames.frames, name="video-frames"),
    path("videos/<int:video_id>/rate/", video_rate.rate, name="video-rate"),
    path("videos/<int:video_id>/mask/", video_masks.mask, name="video-mask"),
]
