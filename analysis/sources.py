"""Everything that can be measured on a video, by name. Importing this loads no vision library."""

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name

from analysis.errors import InputError
from analysis.meters import Meter, Reading, Sample


def _on_demand(function: str) -> Callable[[Iterable[Sample]], Iterator[Reading]]:
    return lambda samples: resolve_name(function)(samples)


COUNTERS = {
    "blobs": Meter("Moving shapes", 1, _on_demand("analysis.counters.blobs:count_blobs")),
    "cascade": Meter("Body detector", 1, _on_demand("analysis.counters.cascade:count_bodies")),
    "flow": Meter("Motion clusters", 1, _on_demand("analysis.counters.flow:count_clusters")),
}
DEFAULT_COUNTER = "blobs"
MOTION = "motion"
METERS = {
    **COUNTERS,
    MOTION: Meter("Motion", 2, _on_demand("analysis.motion:read_motion")),
}


def meter_named(name: str) -> Meter:
    if name not in METERS:
        raise InputError(f"There is no counter {name!r}. Choose from {', '.join(COUNTERS)}.")
    return METERS[name]
