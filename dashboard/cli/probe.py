"""`tritwatch probe`: a video's frames, size, times and warnings."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from dashboard.cli.options import add_rate_option
from dashboard.cli.output import print_json, print_table, progress_bar, warn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "video", type=Path, metavar="VIDEO", help="a video, or a zip of numbered frames"
    )
    add_rate_option(parser)


def run(options: Namespace) -> None:
    from analysis.video.info import RATE_UNKNOWN
    from analysis.video.probe import probe

    with progress_bar(options.video.name) as progress:
        info = probe(options.video, options.fps, progress=progress)
    table = info.table
    warnings = {notice.code: notice.message for notice in info.warnings}
    if table is None:
        warnings[RATE_UNKNOWN.code] = "The file does not state its frame rate. Give it with --fps."
    duration_s = None if table is None else table.duration_s
    if options.json:
        print_json(
            {
                "frames": info.frames,
                "width": info.width,
                "height": info.height,
                "codec": info.codec,
                "duration_s": duration_s,
                "times_s": None if table is None else table.times_s.tolist(),
                "warnings": [f"{code}: {message}" for code, message in warnings.items()],
            }
        )
        return
    fps = None if table is None else info.frames / table.footage_s
    size = f"{info.width}x{info.height}"
    print_table(
        ["video", "frames", "size", "codec", "duration (s)", "frames a second"],
        [[options.video.name, info.frames, size, info.codec, duration_s, fps]],
    )
    for message in warnings.values():
        warn(message)
