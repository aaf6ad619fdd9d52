"""Which video a name in a file means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PureWindowsPath
from typing import NamedTuple

from analysis.wording import quoted

# A list, because names such as "City.of.God.2002" have dots but no extension.
_EXTENSION = re.compile(
    r"\.(mp4|m4v|mov|avi|mkv|webm|wmv|asf|flv|mpe?g|m?ts|m2ts|vob|3gp|ogv|mxf|dav|gif|zip|"
    r"h?26[45]|hevc|m[12]v|mjpe?g|obu|ivf|nut|dv|rm|rmvb|y4m|3g2|f4v|divx)$",
    re.IGNORECASE,
)
# Eight digits that make a date belong to the name.
_UPLOAD_PREFIX = re.compile(r"^(?!(19|20)\d\d[01]\d[0-3]\d)[0-9a-f]{8}-(?=.)")
# In Shift-JIS, Big5 and GBK, a letter's second byte can be a backslash. Read as Windows-1252, that
# letter looks like the end of a folder, and what follows it like the name of another video.
_CUT_LETTER = re.compile(
    r"(?:(?P<latin_word>[A-Za-z]{2}[à-ÿ])|[\x80-\u02dc\u2013-\u2122])\\[^\\/]*$"
)
_NUMBERED = re.compile(r"(video|test|)[ _-]?0*([0-9]{1,9})")
# Where every folder holds a "cam.mp4", each name is held against each video.
_NAMES_REMEMBERED = 16_384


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
        looseness, found = _closest(name, videos_by_key)
        if len(found) > 1:
            notices.append(f"{quoted(name)} could be {quoted(found[0])} or {quoted(found[1])}.")
        if len(found) != 1:
            continue
        if (cut := _CUT_LETTER.search(name)) and not _share_a_folder(name, found[0]):
            if not cut["latin_word"]:
                notices.append(
                    f"{quoted(name)} looks garbled, so it was not taken for {quoted(found[0])}. "
                    "Save the file as CSV UTF-8 or XLSX, with / between any folders."
                )
                continue
            notices.append(f"{quoted(name)} was taken for {quoted(found[0])}.")
        claims[found[0]][name] = looseness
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


def _closest(name: str, videos_by_key: dict[tuple[int, str], list[str]]) -> tuple[int, list[str]]:
    """The videos that share the name's strictest key, and how loose that key is."""
    for looseness, text in enumerate(_keys(name)):
        sharing = videos_by_key.get((looseness, text), []) if text else []
        if found := [video for video in sharing if not _are_unrelated(name, video)]:
            if len(found) > 1:
                found = [video for video in found if _share_a_folder(name, video)] or found
            return looseness, found
    return 0, []


@lru_cache(maxsize=_NAMES_REMEMBERED)
def _parts(name: str) -> _Parts:
    # NFKC and casefold would make different letters one: a garbled "¹" and "1", or "ß" and "ss".
    path = " ".join(unicodedata.normalize("NFC", name).lower().split()).replace("\\", "/")
    folder, _, base = path.rpartition("/")
    stem = without_extension(base)
    return _Parts(folder, stem, base[len(stem) :])


@lru_cache(maxsize=_NAMES_REMEMBERED)
def _folder(name: str) -> PureWindowsPath:
    return PureWindowsPath(_parts(name).folder)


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
    # A full path is from wherever the file was labelled, so its folders rule nothing out.
    are_relative = all(folder.parts and not folder.anchor for folder in map(_folder, (name, video)))
    if are_relative and not _share_a_folder(name, video):
        return True
    if ours.stem == theirs.stem:
        return False
    if _UPLOAD_PREFIX.match(ours.stem) and _UPLOAD_PREFIX.match(theirs.stem):
        return True
    our_number, their_number = _NUMBERED.fullmatch(ours.stem), _NUMBERED.fullmatch(theirs.stem)
    if not our_number or not their_number:
        return False
    return bool(ours.extension) or len({our_number[1], their_number[1]} - {""}) > 1


def _share_a_folder(name: str, video: str) -> bool:
    """Whether both have folders, and these agree from the file up as far as both go."""
    ours, theirs = _folder(name).parts[::-1], _folder(video).parts[::-1]
    return bool(ours and theirs) and ours[: len(theirs)] == theirs[: len(ours)]


def _are_different_files(names: list[str]) -> bool:
    parts = zip(*map(_parts, names), strict=True)
    return any(len(set(values) - {""}) > 1 for values in parts)
