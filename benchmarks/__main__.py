"""Runs the benchmarks and prints one Markdown table for each topic."""

import argparse
import subprocess
import sys
import time
from importlib import import_module

from benchmarks.harness import Figure

TOPICS = ("decoding", "counting", "surge", "tuning", "video", "project", "player", "load")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    topics = parser.parse_args().topics or TOPICS
    if unknown := set(topics) - set(TOPICS):
        parser.error(f"there is no topic {min(unknown)!r}")
    if len(topics) == 1:
        _print_table(*topics)
        return
    # A child's peak memory starts at its parent's, so no topic runs in a process that another grew.
    failed = [each for each in topics if subprocess.call([sys.executable, "-m", __package__, each])]
    if failed:
        sys.exit(f"These topics failed: {', '.join(failed)}.")


def _print_table(topic: str) -> None:
    started = time.monotonic()
    print(f"\n## {topic.title()}\n\n| What | Measured | Goal | Detail |\n|---|---|---|---|")
    for figure in import_module(f"benchmarks.{topic}").measure():
        cells = figure.what, _amount(figure.value, figure.unit), _goal(figure), figure.detail
        print("|", " | ".join(cells), "|", flush=True)
    print(f"\nThis took {(time.monotonic() - started) / 60:.1f} minutes.")


def _amount(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return f"{number}{unit}" if unit in ("x", "%", "") else f"{number} {unit}"


def _goal(figure: Figure) -> str:
    if figure.at_least is not None:
        bound, is_met = (
            f"≥ {_amount(figure.at_least, figure.unit)}",
            figure.value >= figure.at_least,
        )
    elif figure.at_most is not None:
        bound, is_met = f"≤ {_amount(figure.at_most, figure.unit)}", figure.value <= figure.at_most
    else:
        return ""
    return bound if is_met else f"{bound}: **missed**"


if __name__ == "__main__":
    main()
