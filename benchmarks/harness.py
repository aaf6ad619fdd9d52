"""What every benchmark shares. A topic is a module with `measure() -> Iterator[Figure]`."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

ROOT = Path(__file__).parent.parent
TRITWATCH = [sys.executable, str(ROOT / "manage.py")]
PUBLIC_DATA = Path(os.environ.get("TRITWATCH_TEST_DATA", ROOT.parent / "shared" / "data"))
# Long inputs take minutes to make, so they are kept between runs.
CACHE = user_cache_path("tritwatch-benchmarks")


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""


class Usage(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def median_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(repeats))


def peak_mb_of(pid: int) -> float:
    """The most memory that a live process has held."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status + "VmHWM: 0")[0]) / 1024


def run_process(command: Sequence[str | Path]) -> Usage:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, resources = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Usage(time.perf_counter() - started, resources.ru_maxrss / 1024, output)
