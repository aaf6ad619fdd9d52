"""The options that choose a detector, its counter and its settings."""

from argparse import ArgumentParser, Namespace
from typing import Any

from analysis.descriptor import small_variation_bins
from analysis.detectors import DEFAULT_DETECTOR, DETECTORS
from analysis.detectors.base import Parameter
from analysis.detectors.trit import Trit
from analysis.detectors.trit_rule import DIRECTIONS
from analysis.errors import InputError
from analysis.methods import Method
from analysis.sources import COUNTERS, DEFAULT_COUNTER
from dashboard.cli.options import checked_counter
from dashboard.cli.output import warn

_SMALL = "small"


def add_method_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--detector",
        metavar="NAME",
        help=f"{' or '.join(DETECTORS)} (default: the one whose options you give, "
        f"or else {DEFAULT_DETECTOR})",
    )
    groups = {name: parser.add_argument_group(f"options of {name}") for name in DETECTORS}
    groups[Trit.name].add_argument(
        "--counter", metavar="NAME", help=f"{', '.join(COUNTERS)} (default: {DEFAULT_COUNTER})"
    )
    for name, detector in DETECTORS.items():
        for parameter in detector.parameters:
            groups[name].add_argument(
                *_flags(parameter),
                dest=parameter.name,
                metavar="N" if parameter.whole else "X",
                help=f"{parameter.caption} (default: {parameter.default:g})".replace("%", "%%"),
            )
    groups[Trit.name].add_argument(
        "--quiet-bins",
        metavar="N[,N...]",
        help=f"more bins to count as quiet, or '{_SMALL}' for those of small variations",
    )
    groups[Trit.name].add_argument(
        "--direction", metavar="NAME", help=f"{', '.join(DIRECTIONS)} (default: both)"
    )


def method_from(options: Namespace, *, on_counts: bool = False) -> Method:
    """Refuses options of another detector, and impossible settings."""
    owners = [name for name in DETECTORS if _given(options, name)]
    implied = Trit.name if on_counts else next(iter(owners), DEFAULT_DETECTOR)
    counter = DEFAULT_COUNTER if options.counter is None else checked_counter(options.counter)
    method = Method.named(options.detector or implied, counter)
    name = method.detector.name
    for owner in owners:
        if owner != name and (foreign := _given(options, owner).keys() - {"counter"}):
            flag = _long_flag(min(foreign))
            raise InputError(f"{flag} is an option of the {owner} detector, not of {name}.")
    # Not refused, so that one script can loop over the detectors.
    if options.counter and not method.uses_counter:
        warn(f"The {name} detector uses no counter, so --counter has no effect.")

    settings = _given(options, name)
    settings.pop("counter", None)
    bins = settings.pop("quiet_bins", None)
    method = method.with_settings(settings)
    if bins == _SMALL:
        bins = small_variation_bins(method.settings["half_width"])
    elif bins:
        bins = bins.split(",")
    return method.with_settings({"quiet_bins": bins}) if bins else method


def parameter_named(method: Method, name: str) -> str:
    """The parameter that a name, a flag's spelling or a symbol stands for."""
    for parameter in method.detector.parameters:
        if name.replace("-", "_") == parameter.name or (name and name == parameter.symbol):
            return parameter.name
    known = ", ".join(parameter.name for parameter in method.detector.parameters)
    raise InputError(f"The {method.detector.name} detector has no setting {name!r}, only {known}.")


def _given(options: Namespace, detector: str) -> dict[str, Any]:
    names = [*DETECTORS[detector].settings(), *(["counter"] if detector == Trit.name else [])]
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _flags(parameter: Parameter) -> list[str]:
    short = [f"-{parameter.symbol}"] if len(parameter.symbol) == 1 else []
    return [*short, _long_flag(parameter.name)]


def _long_flag(name: str) -> str:
    return "--" + name.replace("_", "-")
