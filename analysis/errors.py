"""Faults in what the user gave us, as opposed to faults in the program."""

from typing import Literal


class InputError(Exception):
    """Its message is one plain line that names the cause, shown to the user as it is."""


class UnansweredError(InputError):
    """The input can be read in several ways; `needs` names the answer that would settle it."""

    def __init__(self, message: str, needs: Literal["fps", "unit", "format"]) -> None:
        super().__init__(message)
        self.needs = needs
