"""The one place that opens or writes a video."""
