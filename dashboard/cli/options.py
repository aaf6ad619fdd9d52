"""Options that several commands share."""

from argparse import ArgumentParser, Namespace

from analysis.sampling import DEFAULT_PERIOD_S, Sampling


def add_rate_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--fps", type=float, metavar="R", help="frames per second, for a file that states none"
    )


def add_sampling_options(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--period",
        type=float,
        default=DEFAULT_PERIOD_S,
        metavar="SECONDS",
        help="time from one sample to the next (default: 2/3)",
    )
    either.add_argument(
        "-F", dest="stride", type=int, metavar="FRAMES", help="take every Fth frame instead"
    )


def sampling_from(options: Namespace) -> Sampling:
    return Sampling(options.period, options.stride)
