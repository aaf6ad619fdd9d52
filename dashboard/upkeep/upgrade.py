"""Bringing stored data up to this version, without putting it at risk."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from analysis import __version__
from analysis.errors import InputError
from dashboard.upkeep.databases import write_snapshot


def upgrade() -> None:
    """Migrates, if there is anything to migrate."""
    # Commands that start together on a fresh data folder must not both create its tables.
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if is_behind():
            call_command("migrate", verbosity=0, interactive=False)


def ensure_tables() -> None:
    """A team's database changes only when someone asks for it, as other hosts may be using it."""
    if connection.vendor == "sqlite":
        upgrade()
    elif is_behind():
        raise InputError("The database is not ready for this version. Run: tritwatch migrate")


def is_behind(database: str = DEFAULT_DB_ALIAS) -> bool:
    """Whether migrations are due. Refuses data that a newer version has migrated."""
    executor = MigrationExecutor(connections[database])
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise InputError(
            f"This data was written by a newer Tritwatch than {__version__} (it has the migration "
            f"{'.'.join(unknown[0])}). Upgrade Tritwatch to open it."
        )
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def keep_copy_of_sqlite() -> Path | None:
    if connection.vendor != "sqlite" or not connection.introspection.table_names():
        return None
    copy = Path(settings.DATA_DIR, f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
    write_snapshot(copy)
    return copy
