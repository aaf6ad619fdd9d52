"""`tritwatch detect`: the alarms in one video or counts file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.count_files import is_count_file, read_count_file
from analysis.errors import InputError
from analysis.methods import Method
from analysis.sampling import Sampling
from analysis.signals import Signals
from dashboard.cli.method_options import add_method_options, method_from
from dashboard.cli.options import add_rate_option, add_sampling_options, sampling_from
from dashboard.cli.output import print_json, print_table, warn


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a video, or a table of counts")
    add_method_options(parser)
    add_sampling_options(parser)
    add_rate_option(parser)


def run(options: Namespace) -> None:
    on_counts = is_count_file(options.file)
    method, sampling = method_from(options, on_counts=on_counts), sampling_from(options)
    signals = (_read_counts if on_counts else _measure)(options, method, sampling)
    detection = method.detect(signals)
    for warning in detection.warnings:
        warn(f"{options.file.name}: {warning}")
    alarms = [
        {
            "time_s": float(signals.times_s[sample]),
            "frame": int(signals.frames[sample]),
            "explanation": method.detector.explain(signals, method.settings, sample).sentence,
        }
        for sample in detection.alarms.tolist()
    ]
    if options.json:
        print_json(
            {
                "alarms": alarms,
                "time_in_alarm": detection.time_in_alarm,
                "detector": method.detector.name,
                "counter": method.counter if method.uses_counter and not on_counts else None,
                "settings": method.settings,
                "warnings": detection.warnings,
            }
        )
        return
    title = method.detector.name.capitalize() if on_counts else method.title
    print(f"{title}: {method.settings_in_words}")
    if alarms:
        print_table(list(alarms[0]), (list(alarm.values()) for alarm in alarms))
    share = "-" if detection.time_in_alarm is None else f"{detection.time_in_alarm:.1%}"
    print(f"Alarms: {len(alarms)}. Time in alarm: {share}")


def _read_counts(options: Namespace, method: Method, sampling: Sampling) -> Signals:
    name = options.file.name
    if not method.uses_counter:
        raise InputError(f"{name} holds counts, but {method.detector.name} needs the video itself.")
    if options.counter or sampling != Sampling():
        warn(f"{name}: Each row is one sample, so --counter, --period and -F have no effect.")
    return read_count_file(options.file, fps=options.fps)


def _measure(options: Namespace, method: Method, sampling: Sampling) -> Signals:
    from dashboard.cli.measuring import measure_video

    return measure_video(options.file, options.fps, [method.source], sampling)[method.source]
