"""Everything that a run was asked to do, checked and with no choice left to a default."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from analysis.errors import InputError
from analysis.grid import Axes, build_grid, checked_axes
from analysis.limits import MAX_FRAMES
from analysis.methods import Method
from analysis.sampling import Sampling
from analysis.scoring import PROTOCOLS, Protocol
from dashboard.projects.models import Project

LEAVE_ONE_OUT = "leave-one-out"
TUNE_TITLES = {
    LEAVE_ONE_OUT: "Leave-one-out",
    "all": "Tuned on all videos",
    "none": "Fixed settings",
}


class Recipe(BaseModel, frozen=True):
    """`given_alarms_s` holds the alarms of someone else's detector, by video id."""

    detector: str
    counter: str
    settings: dict[str, Any]
    tune: str
    axes: dict[str, list[int | float]]
    sampling: Sampling
    tags: list[str]
    group_tags: list[str]
    labeller: str
    protocol: str
    protocols: dict[str, Protocol]
    given_alarms_s: dict[int, list[float]] | None = None

    @property
    def is_external(self) -> bool:
        return self.given_alarms_s is not None

    @property
    def method(self) -> Method:
        return Method.named(self.detector, self.counter)

    def protocol_named(self, name: str) -> Protocol:
        """By default, the one that the run was started with."""
        return self.protocols.get(name, self.protocols[self.protocol])


def recipe_for(
    project: Project,
    *,
    detector: str = "",
    counter: str = "",
    settings: Mapping[str, Any] | None = None,
    tune: str = LEAVE_ONE_OUT,
    axes: Axes | None = None,
    sampling: Sampling | None = None,
    tags: Sequence[str] = (),
    group_tags: Sequence[str] = (),
    labeller: str = "",
    protocol: str = "",
    windows: Mapping[str, tuple[float | None, float | None]] | None = None,
) -> Recipe:
    """What is not given comes from the project, and the grid from the detector.

    `tags` keeps the videos that have any of them. `windows` gives (before_s, after_s) by protocol.
    """
    windows = windows or {}
    if unknown := {protocol or project.protocol_name, *windows} - PROTOCOLS.keys():
        raise InputError(f"There is no protocol {min(unknown)!r}. Choose {', '.join(PROTOCOLS)}.")
    if sampling and (sampling.stride or 0) > MAX_FRAMES:
        raise InputError(f"The frame step F can be at most {MAX_FRAMES:,}.")
    method = project.method(detector, counter)
    chosen = {**method.settings, **(settings or {})}
    if tune == "none":
        checked, fixed = {}, method.detector.settings(chosen)
    else:
        checked = checked_axes(method.detector, axes)
        if not checked:
            raise InputError("Tuning needs values to try for at least one setting.")
        first_point = build_grid(method.detector, chosen, checked)[0]
        fixed = {name: value for name, value in first_point.items() if name not in checked}
    return Recipe(
        detector=method.detector.name,
        counter=method.counter,
        settings=fixed,
        tune=tune,
        axes=checked,
        sampling=sampling or project.sampling,
        tags=list(dict.fromkeys(tags)),
        group_tags=list(dict.fromkeys(group_tags)) if checked else [],
        labeller=labeller,
        protocol=protocol or project.protocol_name,
        protocols={
            name: project.protocol(name).with_window(*windows.get(name, (None, None)))
            for name in PROTOCOLS
        },
    )
