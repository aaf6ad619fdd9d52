"""What a column's heading means, however it is worded."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

FRAMES = "frames"
SECONDS = "seconds"
SECONDS_PER = {SECONDS: 1.0, "milliseconds": 0.001, "minutes": 60.0, "hours": 3600.0}
UNITS = {
    word: unit
    for unit, words in {
        FRAMES: "frame frames fr f",
        SECONDS: "s ss sec secs second seconds",
        "milliseconds": "ms msec millis millisecond milliseconds",
        "minutes": "min mins minute minutes",
        "hours": "h hr hrs hour hours",
    }.items()
    for word in words.split()
}
_LONGEST_HEADING = 80
_CLOCK_PATTERN = re.compile(r"(h+:)?(m+|min):(sec|ss?)([.,]\w+)?", re.IGNORECASE)


def _words(text: str) -> list[str]:
    return text.split()


_TIME = _words("time times timestamp timecode stamp t elapsed zeit temps tempo tiempo")
_START = _words(
    "start starts started starting begin begins beginning onset from first position at when "
    "beginn anfang debut inicio inizio"
)
_END = _words("end ends ended ending stop stops finish until to last ende fin fine")
_FILLER = _words("of in the no nr num number index idx id name names value is s")
_EVENT = _words("event anomaly incident video")
# Where several columns have one role, the one named by the earliest word is read.
_ROLES = {
    "video": _words(
        "video videos filename videoname videofile file clip recording movie media footage path "
        "sequence datei fichier archivo camera"
    ),
    "label": _words(
        "label labels class behavior behaviour category type event anomaly incident kind tag "
        "activity action abnormal anomalous gt annotation klasse classe clase"
    ),
    "note": _words("note notes comment comments remark remarks description details"),
    "count": _words(
        "count counts headcount groups group people persons person pedestrians crowd size total "
        "manual n anzahl blobs cascade flow"
    ),
    "view": _words("view views viewpoint perspective angle"),
}
# Words that may stand beside a role's own, as in "event type" and "camera angle".
_COMPANIONS = {"label": _EVENT, "note": _EVENT, "view": _words("camera video type")}


@dataclass(frozen=True)
class Meaning:
    """`role` is start, end, or a key of `_ROLES`. Of two columns, the lower `rank` is read."""

    role: str
    unit: str | None = None
    rank: int = 0


def heading_words(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:_LONGEST_HEADING])
    letters = unicodedata.normalize("NFKD", spaced).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=1024)
def meaning(heading: str) -> Meaning | None:
    """Every word must be known, so that "frame rate" is not taken for the frame."""
    words = heading_words(_CLOCK_PATTERN.sub(" time ", heading[:_LONGEST_HEADING]))
    if words[:1] == ["offset"]:  # The partner of "onset", whereas "time offset" is a shift.
        words[0] = "end"
    if position := _position(words):
        return position
    named = [word for word in words if word not in _FILLER]
    for role, names in _ROLES.items():
        own = [word for word in named if word in names]
        allowed = _COMPANIONS.get(role, [])
        if own and all(word in names or word in allowed for word in named):
            # "Video name" comes before "Video ID".
            is_serial = not {"id", "no", "nr", "number", "index"}.isdisjoint(words)
            return Meaning(role, rank=min(map(names.index, own)) + 100 * is_serial)
    return Meaning("video", rank=200) if words == ["name"] else None


def _position(words: list[str]) -> Meaning | None:
    units = {UNITS[word] for word in words if word in UNITS}
    others = {word for word in words if word not in UNITS} - {*_FILLER, *_EVENT}
    if len(units) > 1 or not others <= {*_TIME, *_START, *_END}:
        return None
    # Alone, these name a position; beside other words ("number of frames") they name a length.
    if not others and not (len(words) == 1 or "frame" in words):
        return None
    if not others and (not units or len(words[0]) == 1):
        return None
    rank = 2 * others.isdisjoint(_START) + (not units)
    unit = units.pop() if units else None if others.isdisjoint(_TIME) else SECONDS
    return Meaning("start" if others.isdisjoint(_END) else "end", unit, rank)
