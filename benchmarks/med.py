"""The Motion Emotion Dataset, measured as `tritwatch evaluate` measures it."""

from collections.abc import Sequence

from analysis.folders import Folder
from analysis.label_formats import read_label_file
from analysis.sampling import Sampling
from analysis.tuning import Case
from benchmarks.harness import PUBLIC_DATA

MED = PUBLIC_DATA / "med"


def med_cases(counters: Sequence[str]) -> dict[str, list[Case]]:
    """Each video is tagged with its view."""
    labels = read_label_file(MED / "labels.csv")
    folder = Folder(MED, labels.videos)
    folder.probe()
    cases = folder.measure(folder.truths(labels, MED / "views.csv"), counters, Sampling())
    if folder.left_out:
        raise SystemExit(f"{folder.left_out[0].video}: {folder.left_out[0].cause}")
    return cases
