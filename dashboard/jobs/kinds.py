"""What each kind of job runs, and the lane in which it waits."""

from dataclasses import dataclass

from analysis.cores import thread_count

SHORT, LONG = LANES = ("short", "long")


@dataclass(frozen=True)
class Kind:
    # A dotted path, so that only the process which runs the job imports the decoder.
    handler: str
    lane: str


KINDS = {
    "ingest": Kind("dashboard.videos.ingest.ingest", SHORT),
    "analyse": Kind("dashboard.results.analyse.analyse", LONG),
    "run": Kind("dashboard.runs.execute.execute", SHORT),
    "counting run": Kind("dashboard.runs.execute.execute", LONG),
    "demo": Kind("dashboard.demo.fill", SHORT),
}
HOUSEKEEPING = "dashboard.upkeep.sweep.sweep"


def kinds_in(lane: str) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.lane == lane]


def slots_in(lane: str) -> int:
    """How many of a lane's jobs one worker runs at once."""
    return 2 if lane == SHORT else min(thread_count(), 4)
