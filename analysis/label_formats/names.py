"""Which video a name in a file means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import NamedTuple

from analysis.wording import quoted

# A list, because names such as "City.of.God.2002" have dots but no extension.
_EXTENSION = re.compile(
    r"\.(mp4|m4v|mov|avi|mkv|webm|wmv|asf|flv|mpe?g|m?ts|m2ts|vob|3gp|ogv|mxf|dav|gif|zip|"
    r"h?26[45]|hevc|m[12]v|mjpe?g|obu|ivf|nut|dv|rm|rmvb|y4m|3g2|f4v|divx)$",
    re.IGNORECASE,
)
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-(?=.)")
_NUMBERED = re.compile(r"(video|test|)[ _-]?0*([0-9]{1,9})")


class _Parts(NamedTuple):
    folder: str
    stem: str
    extension: str


def has_extension(name: str) -> bool:
    return _EXTENSION.search(name) is not None


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def without_upload_prefix(name: str) -> str:
    """Label Studio puts eight hexadecimal digits before an uploaded file's name."""
    return _UPLOAD_PREFIX.sub("", name)


def match_names(names: Iterable[str], videos: Iterable[str]) -> tuple[dict[str, str], list[str]]:
    """The video for each name that means exactly one, and a notice for each doubt."""
    videos_by_key = defaultdict(list)
    for video in videos:
        for key in enumerate(_keys(video)):
            videos_by_key[key].append(video)
    claims: dict[str, dict[str, int]] = defaultdict(dict)
    notices = []
    for name in names:
        for looseness, text in enumerate(_keys(name)):
            found = videos_by_key.get((looseness, text), []) if text else []
            found = [video for video in found if not _are_unrelated(name, video)]
            if len(found) == 1:
                claims[found[0]][name] = looseness
            elif found:
                notices.append(f"{quoted(name)} could be {quoted(found[0])} or {quoted(found[1])}.")
            if found:
                break
    matches: dict[str, str] = {}
    for video, claimants in claims.items():
        kept = list(claimants)
        if _are_different_files(kept):
            closest = min(claimants.values())
            kept = [name for name in kept if claimants[name] == closest]
        if _are_different_files(kept):
            notices.append(
                f"Both {quoted(kept[0])} and {quoted(kept[1])} could be {quoted(video)}."
            )
        else:
            matches |= dict.fromkeys(kept, video)
    return matches, notices


def _parts(name: str) -> _Parts:
    path = unicodedata.normalize("NFKC", name).casefold().strip().replace("\\", "/")
    folder, _, base = path.rpartition("/")
    stem = without_extension(base)
    return _Parts(folder, stem, base[len(stem) :])


def _keys(name: str) -> list[str]:
    """From the strictest way to compare two names to the loosest."""
    folder, stem, extension = _parts(name)
    numbered = _NUMBERED.fullmatch(stem)
    return [
        name,
        f"{folder}/{stem}{extension}",
        stem + extension,
        f"{folder}/{stem}",
        stem,
        # Label Studio also turns spaces into underscores.
        without_upload_prefix(stem).replace(" ", "_"),
        numbered[2] if numbered else "",
    ]


def _are_unrelated(name: str, video: str) -> bool:
    """Pairs that share a loose key by chance: video1 and test1, two prefixes, or two folders."""
    ours, theirs = _parts(name), _parts(video)
    if _are_other_folders(ours.folder, theirs.folder):
        return True
    if ours.stem == theirs.stem:
        return False
    if _UPLOAD_PREFIX.match(ours.stem) and _UPLOAD_PREFIX.match(theirs.stem):
        return True
    our_number, their_number = _NUMBERED.fullmatch(ours.stem), _NUMBERED.fullmatch(theirs.stem)
    if not our_number or not their_number:
        return False
    return bool(ours.extension) or len({our_number[1], their_number[1]} - {""}) > 1


def _are_other_folders(one: str, other: str) -> bool:
    """A full path is from wherever the file was labelled, so its folders say nothing."""
    if not one or not other:
        return False
    paths = PureWindowsPath(one), PureWindowsPath(other)
    if any(path.anchor for path in paths):
        return False
    from_the_file_up = zip(*(reversed(path.parts) for path in paths), strict=False)
    return any(ours != theirs for ours, theirs in from_the_file_up)


def _are_different_files(names: list[str]) -> bool:
    parts = zip(*map(_parts, names), strict=True)
    return any(len(set(values) - {""}) > 1 for values in parts)
