"""Label Studio's JSON and JSON-MIN exports of timeline labels.

Its "frames" are time slots of the project's rate, counted from 1, whatever the video's own rate.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from analysis.errors import InputError, damaged
from analysis.label_formats.model import Label, LabelFile
from analysis.label_formats.names import has_extension, without_upload_prefix
from analysis.limits import MAX_FRAMES
from analysis.wording import quoted

DEFAULT_FPS = 24.0


def is_export(content: object) -> bool:
    first = content[0] if isinstance(content, list) and content else content
    return isinstance(first, dict) and ("annotations" in first or "annotation_id" in first)


def read_label_studio(content: Any, fps: float | None) -> LabelFile:
    rate = fps or DEFAULT_FPS
    marks, quiet, notices = [], [], []
    with damaged("Label Studio export"):
        tasks = content if isinstance(content, list) else [content]
        for number, (task, video) in enumerate(zip(tasks, _names(tasks), strict=True), 1):
            annotations = _annotations(task)
            if not annotations:
                notices.append(f"{quoted(video)} has no finished annotation: it was left out.")
                continue
            if len(annotations) > 1:
                notices.append(
                    f"The {len(annotations)} annotations of {quoted(video)} were merged."
                )
            values = [value for annotation in annotations for value in annotation]
            if any("sequence" in value for value in values):
                raise InputError(f"Task {number} holds boxes. Only timeline labels can be read.")
            marks += [
                Label(video, None, (first - 1) / rate, None, (last - 1) / rate, label, None, number)
                for first, last, label in _slots(values, number)
            ]
            if values and not any("ranges" in value for value in values):
                notices.append(f"{quoted(video)} has no timeline labels: it was left out.")
            else:
                quiet.append(video)
    if fps is None:
        notices.append(
            f"Label Studio omits its project's frame rate. Times assume its default, {rate:g}."
        )
    assumed_fps = rate if fps is None and marks else None
    return LabelFile(
        "label-studio",
        tuple(marks),
        tuple(quiet),
        tuple(notices),
        assumed_fps=assumed_fps,
        row_name="Task",
    )


def _names(tasks: list[Any]) -> list[str]:
    """The upload prefix stays only where it tells two videos apart."""
    stored = [_stored_name(task, number) for number, task in enumerate(tasks, 1)]
    plain = {name: without_upload_prefix(name.rpartition("/")[2]) for name in stored}
    uses = Counter(plain.values())
    return [plain[name] if uses[plain[name]] == 1 else name for name in stored]


def _stored_name(task: dict[str, Any], number: int) -> str:
    fields = task.get("data", task)
    for key, value in sorted(fields.items(), key=lambda field: field[0] != "video"):
        if isinstance(value, str):
            address, _, query = value.partition("?")
            path = unquote(query[2:] if query.startswith("d=") else address)
            if has_extension(path) or (key == "video" and path):
                return path
    raise InputError(f"Task {number} names no video.")


def _annotations(task: dict[str, Any]) -> list[list[dict[str, Any]]]:
    if "annotation_id" in task:
        lists = [value for value in task.values() if isinstance(value, list)]
        return [[value for values in lists for value in values if isinstance(value, dict)]]
    return [
        [result["value"] for result in annotation["result"] if "value" in result]
        for annotation in task.get("annotations", [])
        if not annotation.get("was_cancelled")
    ]


def _slots(values: list[dict[str, Any]], task: int) -> Iterator[tuple[float, float, str | None]]:
    for value in values:
        labels = ", ".join(value.get("timelinelabels") or [])
        for span in value.get("ranges", []):
            first, last = float(span["start"]), float(span["end"])
            if not (1 <= first <= MAX_FRAMES and 1 <= last <= MAX_FRAMES):
                raise InputError(
                    f"Task {task} has the range {first:g} to {last:g}. Its frames count from 1, "
                    f"up to the limit of {MAX_FRAMES:,}."
                )
            yield first, last, labels or None
