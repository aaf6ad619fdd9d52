"""Phrases that messages share."""

from collections.abc import Sequence

ITEMS_SHOWN = 3
_MOST_NOTICES = 20
_LONGEST_QUOTE = 60


def some_of(items: Sequence[str]) -> str:
    more = len(items) - ITEMS_SHOWN
    return ", ".join(items[:ITEMS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def abridged(messages: list[str]) -> list[str]:
    more = len(messages) - _MOST_NOTICES
    return [*messages[:_MOST_NOTICES], f"And {more:,} more."] if more > 1 else messages


def quoted(value: object) -> str:
    """A value from a file, made short and printable for a one-line message."""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…")
