from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from dashboard.cli.output import progress_bar, warn
from dashboard.upkeep.backup import write_backup
from dashboard.upkeep.serving import stop_on_signals


class Command(BaseCommand):
    help = "Saves the database and the videos to one zip file. The server may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **_: Any) -> None:
        stop_on_signals()
        with progress_bar("Backing up") as progress:
            contents = write_backup(file, progress)
        print(f"Saved the database and {contents.videos:,} video(s) to {file}.")
        for name in contents.without_footage:
            warn(f"The footage of {name} is missing from the media folder, so it was not saved.")
