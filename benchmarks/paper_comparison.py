"""Writes docs/paper-comparison.md. Run with `python -m benchmarks.paper_comparison`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from string import Template

import numpy as np

from analysis.descriptor import small_variation_bins
from analysis.detectors.base import Settings
from analysis.detectors.trit import Trit
from analysis.evaluation import Summary, summarise, totals
from analysis.scoring import PROTOCOLS
from analysis.tuning import Case, evaluate
from analysis.tuning_results import Evaluation
from analysis.views_file import PAPER_VIEWS
from benchmarks.harness import ROOT
from benchmarks.med import med_cases

TRIT, PAPER, STRICT = Trit(), PROTOCOLS["paper"], PROTOCOLS["strict"]
NORMAL_VIDEOS = ("021", "022", "023", "024")
PAPER_NAMES = {"flow": "COF", "cascade": "CD", "blobs": "BD", "manual": "MC"}
# The paper's Tables 5 to 7: precision, recall and F1 in percent, tuned on all and leave-one-out.
PUBLISHED = {
    "frontal": {
        "flow": ((62.50, 83.33, 71.43), (48.28, 58.33, 52.83)),
        "cascade": ((70.97, 91.67, 80.00), (70.97, 91.67, 80.00)),
        "blobs": ((63.33, 79.17, 70.37), (50.00, 66.67, 57.14)),
        "manual": ((84.61, 91.67, 88.00), (68.42, 59.09, 63.41)),
    },
    "lateral": {
        "flow": ((92.31, 100.0, 96.00), (63.64, 63.64, 63.64)),
        "cascade": ((84.61, 91.67, 88.00), (80.00, 66.67, 72.73)),
        "blobs": ((85.71, 100.0, 92.31), (71.43, 90.91, 80.00)),
        "manual": ((100.0, 100.0, 100.0), (100.0, 100.0, 100.0)),
    },
    "pooled": {
        "flow": ((71.11, 88.89, 79.01), (52.50, 60.00, 56.00)),
        "cascade": ((75.00, 91.67, 82.50), (73.17, 83.33, 77.92)),
        "blobs": ((70.45, 86.11, 77.50), (56.52, 74.29, 64.20)),
        "manual": ((88.89, 94.12, 91.43), (79.31, 71.87, 75.41)),
    },
}
OPTIONS: dict[str, Settings] = {
    "none": {},
    "small variations are quiet": {"quiet_bins": small_variation_bins(2)},
    "break-up only": {"direction": "break-up"},
    "formation only": {"direction": "formation"},
}
CHANCE_HEADER = ["95% interval", "Shifted F1", "p", "Midpoint F1", "Beats chance"]


def page(cases: Mapping[str, Sequence[Case]]) -> str:
    """`cases` are by counter."""
    results = {
        counter: evaluate(videos, TRIT, {}, PAPER, tune="leave-one-out", group_tags=PAPER_VIEWS)
        for counter, videos in cases.items()
    }
    videos = next(iter(cases.values()))
    template = Template(Path(__file__).with_suffix(".md").read_text(encoding="utf-8"))
    return template.substitute(
        videos=len(videos),
        onsets=sum(len(video.onsets) for video in videos),
        findings="\n".join(_finding(counter, result) for counter, result in results.items()),
        **{view: _beside_the_paper(view, results) for view in PUBLISHED},
        chosen=_table(
            ["Counter", "View", "T", "L", "t*", "Folds: T", "Folds: L", "Folds: t*"],
            _chosen_rows(results),
        ),
        one_search=_table(
            ["Counter", "Protocol", "F1", *CHANCE_HEADER, "False alarms an hour", "Time in alarm"],
            _one_search_rows(cases),
        ),
        options=_table(
            [
                "Counter",
                "Option",
                *("Default settings: alarms", "time in alarm", "recall"),
                *("Leave-one-out: alarms", "time in alarm", "recall"),
            ],
            _option_rows(cases),
        ),
        medians=", ".join(
            f"`{counter}` {np.median(np.concatenate([v.signals.counts for v in videos])):g}"
            for counter, videos in cases.items()
        ),
    )


def _finding(counter: str, result: Evaluation) -> str:
    summary = summarise(result.outcomes, PAPER)
    return (
        f"- `{counter}` scores F1 {_figure(summary.totals.f1)}, where the paper has "
        f"{PUBLISHED['pooled'][counter][1][2] / 100:.2f}. "
        f"{summary.verdict or 'That is above both chance levels.'}"
    )


def _beside_the_paper(view: str, results: Mapping[str, Evaluation]) -> str:
    rows = []
    for tuning, held_out in ("leave-one-out", True), ("on all (optimistic)", False):
        for counter, published in PUBLISHED[view].items():
            theirs = " / ".join(f"{percent / 100:.2f}" for percent in published[held_out])
            ours = ["-"] * (1 + len(CHANCE_HEADER))
            if result := results.get(counter):
                outcomes = result.outcomes if held_out else result.optimistic_outcomes
                summary = summarise([o for o in outcomes if view in ("pooled", *o.tags)], PAPER)
                scores = summary.totals.precision, summary.totals.recall, summary.totals.f1
                ours = [" / ".join(map(_figure, scores)), *_chance_cells(summary)]
            rows.append([f"`{counter}` ({PAPER_NAMES[counter]})", tuning, theirs, *ours])
    return _table(["Counter", "Tuning", "Paper: P / R / F1", "Ours", *CHANCE_HEADER], rows)


def _chosen_rows(results: Mapping[str, Evaluation]) -> Iterator[list[str]]:
    for counter, result in results.items():
        for group in result.groups:
            best = (f"{group.best[name]:g}" for name in group.folds)
            folds = (f"{mean:.2f} ± {deviation:.2f}" for mean, deviation in group.folds.values())
            yield [f"`{counter}`", group.tag, *best, *folds]


def _one_search_rows(cases: Mapping[str, Sequence[Case]]) -> Iterator[list[str]]:
    for protocol in PAPER, STRICT:
        for counter, videos in cases.items():
            outcomes = evaluate(videos, TRIT, {}, protocol, tune="leave-one-out").outcomes
            summary = summarise(outcomes, protocol)
            yield [
                f"`{counter}`",
                f"`{protocol.name}`",
                _figure(summary.totals.f1),
                *_chance_cells(summary),
                _figure(summary.totals.false_alarms_per_hour, ".0f"),
                _figure(summary.totals.time_in_alarm, ".0%"),
            ]


def _option_rows(cases: Mapping[str, Sequence[Case]]) -> Iterator[list[str]]:
    for counter, videos in cases.items():
        for option, settings in OPTIONS.items():
            row = [f"`{counter}`", option]
            for tune in "none", "leave-one-out":
                result = evaluate(videos, TRIT, settings, PAPER, tune=tune, group_tags=PAPER_VIEWS)
                normal = [o for o in result.outcomes if Path(o.video).stem in NORMAL_VIDEOS]
                quiet, recall = totals(normal, PAPER), totals(result.outcomes, PAPER).recall
                row += [str(quiet.fp), _figure(quiet.time_in_alarm, ".0%"), _figure(recall)]
            yield row


def _chance_cells(summary: Summary) -> list[str]:
    return [
        " to ".join(map(_figure, summary.f1_interval or [None])),
        _figure(summary.chance.shifted_f1),
        _figure(summary.chance.p_value, ".3f"),
        _figure(summary.chance.midpoint_f1),
        "yes" if summary.chance.better_than_chance else "no",
    ]


def _figure(value: float | None, style: str = ".2f") -> str:
    return "-" if value is None else format(value, style)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


if __name__ == "__main__":
    written = page(med_cases(["flow", "cascade", "blobs"]))
    (ROOT / "docs" / "paper-comparison.md").write_text(written, encoding="utf-8")
