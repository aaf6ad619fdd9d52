"""Faults in what the user gave us, as opposed to faults in the program."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal


class InputError(Exception):
    """Its message is one plain line that names the cause, shown to the user as it is."""


class UnansweredError(InputError):
    """The input can be read in several ways; `needs` names the answer that would settle it."""

    def __init__(self, message: str, needs: Literal["fps", "unit", "format"]) -> None:
        super().__init__(message)
        self.needs = needs


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Puts `place` in front of any InputError's message."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


@contextmanager
def damaged(kind: str) -> Iterator[None]:
    """For libraries that answer a damaged file with any exception at all."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"This {kind} is damaged or cut short. Save it again.") from error
