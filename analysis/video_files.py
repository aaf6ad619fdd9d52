"""Finding the videos in a folder."""

from collections.abc import Set
from pathlib import Path

from analysis.label_formats.names import has_extension


def videos_in(folder: Path, labelled: Set[str] = frozenset()) -> list[str]:
    """The files that look like videos or that the labels name, less hidden ones."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())
    return sorted(
        path.as_posix()
        for path in paths
        if not any(part.startswith(".") for part in path.parts)
        and (has_extension(path.name) or not labelled.isdisjoint([path.name, path.as_posix()]))
    )
