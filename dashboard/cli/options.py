"""Options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from fractions import Fraction

from analysis.errors import InputError
from analysis.sampling import DEFAULT_PERIOD_S, Sampling
from analysis.sources import COUNTERS


def number(text: str) -> float:
    """Rates and periods are often quoted as fractions: 30000/1001, 2/3."""
    try:
        return float(Fraction(text) if "/" in text else text)
    except (ValueError, ArithmeticError):
        raise ArgumentTypeError(f"{text!r} is not a number such as 29.97 or 2/3") from None


def checked_counter(name: str) -> str:
    if name not in COUNTERS:
        raise InputError(f"There is no counter {name!r}. Choose from {', '.join(COUNTERS)}.")
    return name


def add_rate_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fps", type=number, metavar="R", help="frames per second, for a file that states none"
    )


def add_sampling_options(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--period",
        type=number,
        default=DEFAULT_PERIOD_S,
        metavar="SECONDS",
        help="time from one sample to the next (default: 2/3)",
    )
    either.add_argument(
        "-F", dest="stride", type=int, metavar="FRAMES", help="take every Fth frame instead"
    )


def sampling_from(options: Namespace) -> Sampling:
    return Sampling(options.period, options.stride)
