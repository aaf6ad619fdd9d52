"""What people say about a video: marks, reviews and manual counts."""
