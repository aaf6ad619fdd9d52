import sys
from typing import Any

from django.core.management.commands import migrate

from dashboard.upkeep.upgrade import is_behind, keep_copy_of_sqlite


class Command(migrate.Command):
    """Django's own, which first refuses newer data and copies an SQLite database."""

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"]
        if is_behind() and not only_looks and (copy := keep_copy_of_sqlite()):
            print(f"Upgrading the database. The old one is kept as {copy}", file=sys.stderr)
        super().handle(*args, **options)
