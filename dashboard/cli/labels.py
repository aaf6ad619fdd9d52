"""`tritwatch labels`: what a label file means."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.label_formats import FORMATS, read_label_file
from analysis.label_formats.model import COLUMNS
from dashboard.cli.options import number
from dashboard.cli.output import print_json, print_table, printable, warn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_label_options(parser, rate_flag="--fps")


def add_label_options(parser: ArgumentParser, rate_flag: str) -> None:
    group = parser.add_argument_group("reading the labels")
    group.add_argument("--format", choices=FORMATS, help="by default, recognised from the content")
    group.add_argument(
        "--unit", choices=["frames", "seconds"], help="the unit of a column that states none"
    )
    group.add_argument(
        rate_flag, type=number, metavar="R", help="the rate at which their frames were counted"
    )


def run(options: Namespace) -> None:
    found = read_label_file(options.file, format=options.format, fps=options.fps, unit=options.unit)
    for notice in found.notices:
        warn(notice)
    rows = [[getattr(mark, column) for column in COLUMNS] for mark in found.marks]
    if options.json:
        print_json(
            {
                "format": found.format,
                "marks": [dict(zip(COLUMNS, row, strict=True)) for row in rows],
                "quiet_videos": found.quiet_videos,
                "frame_counts": found.frame_counts,
                "notices": found.notices,
            }
        )
        return
    print(f"Format: {FORMATS[found.format]}")
    print(f"Marks: {len(rows):,} (frames count from 0, and a range includes its last frame)")
    if rows:
        print_table(COLUMNS, rows)
    for video, frames in found.frame_counts.items():
        print(f"Declared length: {printable(video)}, {frames:,} frames")
    for video in found.quiet_videos:
        print(f"Reviewed, nothing happens: {printable(video)}")
