"""`tritwatch count`: the number of groups in each sample of a video."""

import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.sources import COUNTERS, DEFAULT_COUNTER
from dashboard.cli.options import (
    add_rate_option,
    add_sampling_options,
    checked_counter,
    sampling_from,
)
from dashboard.cli.output import print_json, print_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("video", type=Path, metavar="VIDEO")
    parser.add_argument(
        "--counter",
        default=DEFAULT_COUNTER,
        metavar="NAME[,NAME...]",
        help=f"any of {', '.join(COUNTERS)}, all from one decode (default: {DEFAULT_COUNTER})",
    )
    add_sampling_options(parser)
    add_rate_option(parser)


def run(options: Namespace) -> None:
    from dashboard.cli.measuring import measure_video

    names = [checked_counter(name.strip()) for name in options.counter.split(",")]
    for name in names:
        # A meter that is given no samples only loads its libraries, which `seconds` leaves out.
        list(COUNTERS[name].read([]))
    sampling = sampling_from(options)

    started = time.perf_counter()
    signals = measure_video(options.video, options.fps, names, sampling)
    seconds = time.perf_counter() - started

    frames, times_s = signals[names[0]].frames.tolist(), signals[names[0]].times_s.tolist()
    counts = {name: measured.counts.tolist() for name, measured in signals.items()}
    if options.json:
        print_json({"frames": frames, "times_s": times_s, "counts": counts, "seconds": seconds})
    else:
        print_table(
            ["frame", "time_s", *counts], zip(frames, times_s, *counts.values(), strict=True)
        )
