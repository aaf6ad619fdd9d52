"""Moving every row between an SQLite file and the installation's database, of either kind."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

ROWS_AT_ONCE = 500


@contextmanager
def opened(sqlite_file: Path) -> Iterator[str]:
    """Makes the file one of Django's databases for a while, under the alias that is yielded."""
    alias = "snapshot"
    described = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": sqlite_file}}
    connections.settings[alias] = connections.configure_settings(described)[DEFAULT_DB_ALIAS]
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def write_snapshot(sqlite_file: Path) -> None:
    """The database as it was at one moment. Nobody who is writing to it has to wait."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(sqlite_file)) as target:
            connection.connection.backup(target)
            # One file, with no write-ahead log beside it.
            target.execute("PRAGMA journal_mode=DELETE")
        return
    with opened(sqlite_file) as snapshot:
        call_command("migrate", database=snapshot, verbosity=0)
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            replace_rows(source=DEFAULT_DB_ALIAS, target=snapshot)


def replace_rows(source: str, target: str) -> None:
    """All or nothing. Both databases must be migrated to this version."""
    models = apps.get_models(include_auto_created=True)
    operations = connections[target].ops
    tables = [model._meta.db_table for model in models]
    # Foreign keys are checked only at the end, so the order of tables does not matter.
    with transaction.atomic(target), connections[target].cursor() as cursor:
        for statement in operations.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in operations.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_table(model: type[Model], source: str, target: str) -> None:
    """In plain SQL, since `bulk_create` would stamp every row with today's date."""
    database, fields = connections[target], model._meta.concrete_fields
    quoted = database.ops.quote_name
    columns = ", ".join(quoted(str(field.column)) for field in fields)
    places = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quoted(model._meta.db_table)} ({columns}) VALUES ({places})"
    stored = model._base_manager.using(source).order_by()
    rows = (
        [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
        for row in stored.values_list(*(field.attname for field in fields)).iterator(ROWS_AT_ONCE)
    )
    with database.cursor() as cursor:
        while batch := list(islice(rows, ROWS_AT_ONCE)):
            cursor.executemany(insert, batch)
