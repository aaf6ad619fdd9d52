"""List and results pages, the API and the commands, on a project of 1,000 videos."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import PUBLIC_DATA, Figure, median_seconds
from tests.installation import Installation, wait_until
from tests.visitor import Visitor

VIDEOS = 1000
PROJECT = ("--project", "Large")
PAGES = {
    "Video list": "{project}",
    "Video list, searched": "{project}?q=copy+01",
    "Labels": "{project}labels/",
    "Scores": "{project}scores/",
    "Review queue": "{project}review/",
    "Assignments": "{project}team/assignments/",
    "Agreement": "{project}team/agreement/",
    "Run list": "{project}runs/",
    "A run": "/runs/1/",
    "A video's page": "/videos/1/",
}


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder, Installation(Path(folder)).start() as site:
        site.add_accounts("owner")
        med = PUBLIC_DATA / "med"
        labelled = med, "--labels", med / "labels.csv", "--owner", "owner", "--json"
        project = json.loads(site.run("add", *labelled, *PROJECT).stdout)["project_url"]
        site.shell(f"from benchmarks.large_project import grow_to; grow_to({VIDEOS})")
        owner = Visitor(site)

        def run() -> None:
            site.shell("from benchmarks.large_project import tune; tune()")
            wait_until(
                lambda: site.rows("SELECT id FROM runs_run WHERE finished_at IS NOT NULL"),
                "the run",
                900,
            )

        yield Figure("A leave-one-out run of surge, 1,000 videos", median_seconds(run, 1), "s")
        for title, path in PAGES.items():
            load = partial(owner.get, path.format(project=project))
            first_ms, usual_ms = (1000 * median_seconds(load, repeats) for repeats in (1, 7))
            yield Figure(
                f"{title}, 1,000 videos",
                usual_ms,
                "ms",
                at_most=300,
                detail=f"first visit {first_ms:.0f} ms",
            )
        for what in "labels", "alarms", "scores":
            seconds = median_seconds(partial(site.run, "export", what, *PROJECT))
            yield Figure(f"tritwatch export {what}, 1,000 videos", seconds, "s")
