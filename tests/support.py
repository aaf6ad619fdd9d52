"""Where test data lives, and what to do when something that a test needs is missing."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
AWKWARD_VIDEOS = DATA / "awkward-videos"
TRITWATCH = [sys.executable, str(ROOT / "manage.py")]


def require(found, what):
    """Returns `found`. If it is missing, skips the test, or fails it under CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is missing")
    return found


def public_data(name):
    """A path in the folder of third-party footage and label files, which is not distributed."""
    path = Path(os.environ.get("TRITWATCH_TEST_DATA", ROOT.parent / "shared" / "data")) / name
    require(path.exists(), f"The third-party test data ({name})")
    return path


def tritwatch(*arguments, **options):
    """Runs the command as a user does."""
    command = [*TRITWATCH, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def tritwatch_json(*arguments, **options):
    result = tritwatch(*arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)
