"""What `tritwatch evaluate` prints, as JSON and as tables."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from analysis.evaluation import by_class, by_tag, summarise
from analysis.methods import Method
from analysis.tuning_results import Evaluation
from dashboard.cli.output import print_table, printable

_HEADLINES = {
    "none": "as set",
    "all": "tuned on all (optimistic)",
    "leave-one-out": "leave-one-out",
}
_TOTALS = {
    "tp": "Found (TP)",
    "fp": "False alarms (FP)",
    "fn": "Missed (FN)",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "false_alarms_per_hour": "False alarms per hour",
    "time_in_alarm": "Time in alarm",
    "median_delay_s": "Median delay (s)",
}
_CHANCE = {
    "shifted_f1": "Chance F1: alarms shifted",
    "p_value": "  p-value",
    "midpoint_f1": "Chance F1: midpoint",
}


def as_json(method: Method, evaluation: Evaluation) -> dict[str, Any]:
    outcomes, protocol = evaluation.outcomes, evaluation.protocol
    optimistic = evaluation.optimistic_outcomes
    return {
        "detector": evaluation.detector,
        "counter": method.counter if method.uses_counter else None,
        "protocol": asdict(protocol),
        "tune": evaluation.tune,
        "optimistic": evaluation.is_optimistic,
        "videos": [
            {
                "video": outcome.video,
                "onsets_s": outcome.onsets_s,
                "alarms_s": outcome.alarms_s,
                **asdict(outcome.match(protocol).tally),
                "settings": outcome.settings,
                "warnings": outcome.warnings,
            }
            for outcome in outcomes
        ],
        **summarise(outcomes, protocol).to_json(),
        "tuned_on_all": summarise(optimistic, protocol).to_json() if optimistic else None,
        "groups": [group.to_json() for group in evaluation.groups],
        "by_tag": {tag: summary.to_json() for tag, summary in by_tag(outcomes, protocol).items()},
        "by_class": {label: s._asdict() for label, s in by_class(outcomes, protocol).items()},
    }


def print_report(method: Method, evaluation: Evaluation, report: Mapping[str, Any]) -> None:
    """`report` is the evaluation as JSON, with the videos that were left out."""
    print(f"{method.title}: {method.in_words(evaluation.settings)}")
    print(f"Protocol: {evaluation.protocol}\n")
    _print_videos(evaluation)
    if any(report["by_class"]):
        print()
        print_table(
            ["class", "found", "missed", "recall", "median delay (s)"],
            ([label or "(none)", *score.values()] for label, score in report["by_class"].items()),
        )
    print()
    _print_totals(report)
    _print_choices(method, evaluation)
    if report["left_out"]:
        print("\nLeft out:")
        for entry in report["left_out"]:
            print(f"  {printable(entry['video'])}: {printable(entry['cause'])}")
    if report["verdict"]:
        print(f"\n{report['verdict']}")


def _print_videos(evaluation: Evaluation) -> None:
    rows = []
    for outcome in evaluation.outcomes:
        tally = outcome.match(evaluation.protocol).tally
        counts = len(outcome.onsets), len(outcome.alarms_s), tally.tp, tally.fp, tally.fn
        rows.append([outcome.video, *counts, tally.precision, tally.recall, tally.f1])
    print_table(["video", "onsets", "alarms", "TP", "FP", "FN", "precision", "recall", "F1"], rows)


def _print_totals(report: Mapping[str, Any]) -> None:
    columns = [(_HEADLINES[report["tune"]], report), *report["by_tag"].items()]
    if report["tuned_on_all"]:
        columns.append((_HEADLINES["all"], report["tuned_on_all"]))
    titles, summaries = zip(*columns, strict=True)
    intervals = (summary["f1_interval"] for summary in summaries)
    print_table(
        ["pooled", *titles],
        [
            *([title, *(s["total"][key] for s in summaries)] for key, title in _TOTALS.items()),
            [
                "F1's 95% interval",
                *(ends and "{:.2f} to {:.2f}".format(*ends) for ends in intervals),
            ],
            *([title, *(s["chance"][key] for s in summaries)] for key, title in _CHANCE.items()),
            ["Better than chance", *("no" if s["verdict"] else "yes" for s in summaries)],
        ],
    )


def _print_choices(method: Method, evaluation: Evaluation) -> None:
    for group in evaluation.groups:
        best = {
            name: value for name, value in group.best.items() if name not in evaluation.settings
        }
        print(f"\nBest on all {group.tag or 'the'} videos: {method.in_words(best)}")
        if group.folds:
            folds = {name: "{:.3g} ± {:.2g}".format(*fold) for name, fold in group.folds.items()}
            print(f"Over the folds: {method.in_words(folds)}")
