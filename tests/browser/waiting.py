import time

PATIENCE_S = 60


def eventually(check):
    """Repeats a function's assertions until they hold, for what `expect` cannot wait for."""
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        try:
            return check()
        except AssertionError:
            time.sleep(0.05)
    return check()
