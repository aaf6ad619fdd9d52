from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from dashboard.cli.output import progress_bar, warn
from dashboard.upkeep.backup import restore_backup
from dashboard.upkeep.serving import sole_use_of_data, stop_on_signals


class Command(BaseCommand):
    help = "Fills an empty installation, on SQLite or PostgreSQL, from a backup of either."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        stop_on_signals()
        with sole_use_of_data(), progress_bar("Restoring") as progress:
            contents = restore_backup(file, progress)
        print(f"Restored the database and {contents.videos:,} video(s) from {file}.")
        for name in contents.without_footage:
            warn(f"The backup has the marks of {name}, but not its footage.")
