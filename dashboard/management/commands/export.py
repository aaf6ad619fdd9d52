from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from analysis.label_formats.writing import labels_csv
from analysis.scoring import PROTOCOLS
from dashboard.cli.output import print_csv, warn
from dashboard.exchange.exporting import select
from dashboard.labels.truth import DISPUTED
from dashboard.projects.lookup import project_named
from dashboard.results.alarms import methods_of
from dashboard.results.score_table import alarms_csv, score_rows, scores_csv
from dashboard.results.scoreboard import Scoreboard


class Command(BaseCommand):
    help = "Writes a project's labels, alarms or scores to standard output, as CSV."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=["labels", "alarms", "scores"])
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--owner", default="", help="where several projects have that name")
        parser.add_argument("--labeller", default="", help="labels: one account's own marks")
        parser.add_argument(
            "--detector", default="", help="alarms, scores: by default the project's"
        )
        parser.add_argument("--counter", default="", help="implies --detector trit")
        parser.add_argument("--protocol", default="", choices=PROTOCOLS)

    def handle(self, *, what: str, detector: str, counter: str, **options: Any) -> None:
        project = project_named(options["project"], options["owner"])
        if what == "labels":
            selection = select(project.videos.all(), options["labeller"])
            for video in selection.disputed:
                warn(f"{video} is left out: {DISPUTED}.")
            print_csv(labels_csv(selection.for_writing()))
            return
        board = Scoreboard(project, project.videos.all(), project.protocol(options["protocol"]))
        method = project.method(detector or ("trit" if counter else ""), counter)
        if what == "scores":
            methods = [method] if detector or counter else methods_of(project)
            print_csv(scores_csv(score_rows(board, methods)))
            return
        scores = board.score(method)
        for video in board.videos:
            if reason := scores.findings.missing.get(video.pk):
                warn(f"{video} is left out: {reason}.")
        print_csv(alarms_csv(board, scores))
