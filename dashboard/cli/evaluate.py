"""`tritwatch evaluate`: a detector's scores on a folder of labelled videos."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import InputError, UnansweredError
from analysis.grid import Axes, build_grid, default_axes
from analysis.label_formats import LabelFile, read_label_file
from analysis.methods import Method
from analysis.scoring import DEFAULT_PROTOCOL, PROTOCOLS
from analysis.tuning import TUNE_MODES, Truth, check_tunable, evaluate
from dashboard.cli.evaluation_report import as_json, print_report
from dashboard.cli.labels import add_label_options
from dashboard.cli.method_options import add_method_options, method_from, parameter_named
from dashboard.cli.options import add_rate_option, add_sampling_options, sampling_from
from dashboard.cli.output import print_json, progress_bar, warn

if TYPE_CHECKING:
    from analysis.folders import Folder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="searched with its subfolders")
    parser.add_argument(
        "--labels", type=Path, required=True, metavar="FILE", help="the marks to score against"
    )
    add_label_options(parser, rate_flag="--labels-fps")
    add_method_options(parser)
    add_sampling_options(parser)
    add_rate_option(parser)

    scoring = parser.add_argument_group("scoring and tuning")
    scoring.add_argument(
        "--protocol",
        choices=PROTOCOLS,
        default=DEFAULT_PROTOCOL,
        help=f"{' or '.join(map(str, PROTOCOLS.values()))} (default: {DEFAULT_PROTOCOL})",
    )
    for side in "before", "after":
        scoring.add_argument(
            f"--{side}", type=float, metavar="SECONDS", help=f"the window's time {side} an onset"
        )
    scoring.add_argument(
        "--tune",
        choices=TUNE_MODES,
        default="none",
        help="choose the settings by grid search (default: none)",
    )
    scoring.add_argument(
        "--grid",
        action="append",
        default=[],
        metavar="NAME=V[,V...]",
        help="the values to try for one setting; may be repeated",
    )
    scoring.add_argument(
        "--views",
        type=Path,
        metavar="FILE",
        help="a table with the columns video and view; each view is tuned on its own",
    )


def run(options: Namespace) -> None:
    method, sampling = method_from(options), sampling_from(options)
    protocol = PROTOCOLS[options.protocol].with_window(options.before, options.after)
    axes = _axes(options, method)
    labels = _read_labels(options, options.labels_fps)

    from analysis.folders import Folder

    folder = Folder(options.folder, labels.videos)
    with progress_bar("Opening the videos") as progress:
        folder.probe(options.fps, progress)
    truths = _truths(options, folder, labels)
    if not truths:
        raise _nothing_to_score(options, folder)
    try:
        if options.views and not any(truth.tags for truth in truths):
            raise InputError(f"{options.views.name} gives a view for none of the reviewed videos.")
        check_tunable(truths, options.tune, _views(truths))
        with progress_bar("Measuring") as progress:
            cases = folder.measure(truths, [method.source], sampling, progress)[method.source]
    finally:
        _warn_of_faults(options, folder)
    with progress_bar("Scoring") as progress:
        evaluation = evaluate(
            cases,
            method.detector,
            method.settings,
            protocol,
            tune=options.tune,
            axes=axes,
            group_tags=_views(truths),
            progress=progress,
        )
    for outcome in evaluation.outcomes:
        for warning in outcome.warnings:
            warn(f"{outcome.video}: {warning}")

    report = as_json(method, evaluation)
    report["left_out"] = [{"video": video, "cause": cause} for video, cause, _ in folder.left_out]
    if options.json:
        print_json(report)
    else:
        print_report(method, evaluation, report)
    if any(entry.is_fault for entry in folder.left_out):
        raise SystemExit(1)


def _axes(options: Namespace, method: Method) -> Axes | None:
    """The detector's grid, changed by --grid. A setting given by its own flag is held fixed."""
    if options.tune == "none":
        if options.grid:
            raise InputError("--grid needs --tune all or --tune leave-one-out.")
        return None
    typed: dict[str, list[str]] = {}
    for axis in options.grid:
        spelling, equals, values = axis.partition("=")
        if not equals:
            raise InputError(f"--grid takes NAME=VALUE,VALUE,..., not {axis!r}.")
        name = parameter_named(method, spelling.strip())
        if getattr(options, name) is not None:
            raise InputError(f"{name} is given both as a setting and in --grid.")
        typed.setdefault(name, []).extend(filter(str.strip, values.split(",")))
    defaults = default_axes(method.detector).items()
    axes = {name: values for name, values in defaults if getattr(options, name) is None} | typed
    build_grid(method.detector, method.settings, axes)
    return axes


def _read_labels(options: Namespace, fps: float | None) -> LabelFile:
    return read_label_file(options.labels, format=options.format, fps=fps, unit=options.unit)


def _truths(options: Namespace, folder: "Folder", labels: LabelFile) -> list[Truth]:
    try:
        return folder.truths(labels, options.views)
    except UnansweredError as error:
        if options.fps is None or folder.needs_rate:
            raise InputError(f"{error} (--labels-fps)") from None
    # Every video states its own rate, so --fps can only have been meant for the labels.
    return folder.truths(_read_labels(options, options.fps), options.views)


def _nothing_to_score(options: Namespace, folder: "Folder") -> InputError:
    # Missing videos are listed first, but a fault in one that is there says more.
    *others, last = (entry for entry in folder.left_out if entry.is_fault)
    more = f" Others left out: {len(others):,}." if others else ""
    message = f"No video can be scored. {last.video} is left out. {last.cause}{more}"
    if folder.needs_rate and options.fps is None:
        return UnansweredError(message, needs="fps")
    return InputError(message)


def _warn_of_faults(options: Namespace, folder: "Folder") -> None:
    for notice in folder.notices:
        warn(notice)
    for video, cause, is_fault in folder.left_out:
        if is_fault:
            warn(f"{video} is left out. {cause}")
    if folder.needs_rate and options.fps is None:
        warn("Give --fps for the videos that state no frame rate.")


def _views(truths: list[Truth]) -> list[str]:
    return sorted({tag for truth in truths for tag in truth.tags})
