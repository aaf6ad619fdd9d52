import sys
from typing import Any

from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS

from dashboard.upkeep.upgrade import is_behind, keep_copy_of_sqlite


class Command(migrate.Command):
    """Django's own, which first refuses newer data and copies an SQLite database."""

    def handle(self, *args: Any, **options: Any) -> None:
        database = options["database"]
        is_live = database == DEFAULT_DB_ALIAS and not (
            options["plan"] or options["check_unapplied"]
        )
        if is_behind(database) and is_live and (copy := keep_copy_of_sqlite()):
            print(f"Upgrading the database. The old one is kept as {copy}", file=sys.stderr)
        super().handle(*args, **options)
