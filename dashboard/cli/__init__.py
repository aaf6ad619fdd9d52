"""The `tritwatch` command. A subcommand is imported only when it runs, so start-up is quick."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

from analysis import __version__
from analysis.errors import InputError, UnansweredError

# Each is a module of this package with `add_arguments(parser)` and `run(options)`.
FILE_COMMANDS = {
    "probe": "Show a video's frames, size, times and warnings",
    "count": "Count the groups of people in a video",
    "detect": "Find the alarms in a video or a counts file",
    "evaluate": "Score a folder of videos against a label file",
    "labels": "Show what a label file means",
}
DASHBOARD_COMMANDS = {
    "up": "Start the web server and a worker",
    "worker": "Start one more worker, for the Redis set-up",
    "add": "Add videos from this computer's disk to a project",
    "export": "Write a project's labels, alarms or scores as CSV",
    "backup": "Save the database and the videos to one file",
    "restore": "Fill an empty installation from a backup",
    "createsuperuser": "Make an administrator's account",
    "changepassword": "Change an account's password",
}
NEED_TABLES = ("add", "export", "backup", "createsuperuser", "changepassword", "shell", "worker")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see --help)\n")


def main() -> None:
    name, *arguments = sys.argv[1:] or ["--help"]
    if name == "help":
        name, *arguments = *arguments, "--help"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if name in ("-h", "--help"):
            print(_usage())
        elif name == "--version":
            print(__version__)
        elif name in FILE_COMMANDS:
            _run_on_files(name, arguments)
        else:
            _run_on_dashboard(name, arguments)
    except UnansweredError as error:
        sys.exit(f"tritwatch: {error} (--{error.needs})")
    except InputError as error:
        sys.exit(f"tritwatch: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Python flushes standard output again on exit, which would fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _usage() -> str:
    lines = ["usage: tritwatch COMMAND [--help]"]
    for title, commands in ("On files", FILE_COMMANDS), ("On the dashboard", DASHBOARD_COMMANDS):
        lines += ["", f"{title}:", *(f"  {name:<17}{does}" for name, does in commands.items())]
    return "\n".join([*lines, "", "Django's own commands, such as migrate and shell, work too."])


def _run_on_files(name: str, arguments: list[str]) -> None:
    command = import_module(f"{__name__}.{name}")
    parser = _Parser(prog=f"tritwatch {name}", description=FILE_COMMANDS[name])
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    command.run(parser.parse_args(arguments))


def _run_on_dashboard(name: str, arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line, get_commands
    from django.db import OperationalError

    os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
    django.setup()
    if name not in get_commands():
        raise InputError(f"There is no command {name!r} (see --help).")
    try:
        if name in NEED_TABLES and not {"-h", "--help"} & set(arguments):
            from dashboard.upkeep.upgrade import ensure_tables

            ensure_tables()
        execute_from_command_line(["tritwatch", name, *arguments])
    except OperationalError as error:
        raise InputError(f"The database cannot be used: {str(error).splitlines()[0]}") from None
