"""Phrases that messages share."""

from collections.abc import Sequence

ITEMS_SHOWN = 3


def some_of(items: Sequence[str]) -> str:
    more = len(items) - ITEMS_SHOWN
    return ", ".join(items[:ITEMS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
