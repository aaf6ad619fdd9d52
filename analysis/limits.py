"""The sizes past which input is refused. docs/limits.md states them for users."""

MAX_UPLOAD_BYTES = 50 * 1024**3
MAX_PIXELS = 8192 * 4320
MAX_DURATION_S = 48 * 3600
MAX_FRAMES = 6_000_000
MAX_ZIP_FRAMES = 200_000
MAX_TABLE_BYTES = 32 * 1024**2
MAX_TABLE_ROWS = 500_000
MAX_GRID_POINTS = 10_000
