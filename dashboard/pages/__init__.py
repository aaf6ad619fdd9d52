"""The two pages that draw on every app: the video list and a video's own page."""
