"""All that can be done with a whole project, through each interface, on 31 and 1,000 videos."""

import re
from collections.abc import Iterator
from functools import partial
from shutil import rmtree

from benchmarks.harness import PUBLIC_DATA, Figure
from benchmarks.interfaces import (
    PATIENCE_S,
    Action,
    Interfaces,
    Timings,
    fresh_installation,
    side_by_side,
    timed,
)
from tests.installation import wait_until

VIDEOS = 1000
MED = PUBLIC_DATA / "med"
NAMED, PROJECT = ("--project", "Large"), "/projects/1/"
PAGE_GOAL_S = 0.3
DOWNLOADS = ("report.html", "scores.csv", "results.json", "tables.tex")


def measure() -> Iterator[Figure]:
    with fresh_installation() as users:
        users.site.run("add", MED, "--labels", MED / "labels.csv", "--owner", "owner", *NAMED)
        users.site.wait_for_jobs(PATIENCE_S)
        small = _time_everything(users)
        users.site.shell(f"from benchmarks.large_project import grow_to; grow_to({VIDEOS})")
        large = _time_everything(users)
        goals_s = dict.fromkeys(_pages(users, run_id=1), PAGE_GOAL_S)
        yield from side_by_side({"31 videos": small, f"{VIDEOS:,} videos": large}, goals_s)

        evaluate = "evaluate", MED, "--labels", MED / "labels.csv", "--tune", "leave-one-out"
        what = "Command: evaluate with leave-one-out, 31 videos, decoding included"
        yield Figure(what, timed({what: partial(users.site.run, *evaluate)}, 1)[what], "s")


def _time_everything(users: Interfaces) -> Timings:
    run_id = users.api("POST", f"{PROJECT}runs", json={}).json()["id"]
    _finish_runs(users)
    return (
        timed(_pages(users, run_id) | _reading(users, run_id), repeats=7)
        | timed(_files(users, run_id), repeats=3)
        | timed(_runs(users, run_id) | _backup(users), repeats=1)
    )


def _finish_runs(users: Interfaces) -> None:
    def are_done() -> bool:
        states = {job.state for job in users.site.rows("SELECT DISTINCT state FROM jobs_job")}
        if "failed" in states:
            raise SystemExit(users.site.log.read_text())
        return states == {"done"}

    wait_until(are_done, "the runs", PATIENCE_S)


def _pages(users: Interfaces, run_id: int) -> dict[str, Action]:
    links = f"/runs/{run_id}/links/"
    users.page.post(links, {"days": 1})
    paths = {
        "video list": PROJECT,
        "video list, searched": f"{PROJECT}?q=01",
        "labels": f"{PROJECT}labels/",
        "scores": f"{PROJECT}scores/",
        "review queue": f"{PROJECT}review/",
        "assignments": f"{PROJECT}team/assignments/",
        "agreement": f"{PROJECT}team/agreement/",
        "run list": f"{PROJECT}runs/",
        "a run": f"/runs/{run_id}/",
        "a shared run": re.findall(r"/shared/[\w-]+/", users.page.get(links).text)[0],
    }
    return {f"Page: {what}": partial(users.page.get, path) for what, path in paths.items()}


def _reading(users: Interfaces, run_id: int) -> dict[str, Action]:
    paths = {
        "video list": f"{PROJECT}videos?limit={VIDEOS}",
        "scores": f"{PROJECT}scores",
        "run list": f"{PROJECT}runs",
        "a run": f"runs/{run_id}",
    }
    return {f"API: {what}": partial(users.api, "GET", path) for what, path in paths.items()}


def _files(users: Interfaces, run_id: int) -> dict[str, Action]:
    site, get = users.site, users.page.get
    labels = site.folder / "labels.csv"
    labels.write_bytes(users.api("GET", f"{PROJECT}labels").content)
    return {
        "Page: export labels": partial(get, f"{PROJECT}labels/export/"),
        "API: export labels": partial(users.api, "GET", f"{PROJECT}labels"),
        "Page: import those labels again": partial(users.import_on_page, PROJECT, labels),
        "API: import those labels again": partial(users.import_by_api, PROJECT, labels),
        "Command: labels": partial(site.run, "labels", labels),
        "Page: export alarms": partial(get, f"{PROJECT}alarms.csv"),
        "Page: export scores": partial(get, f"{PROJECT}scores.csv"),
        **{
            f"Command: export {what}": partial(site.run, "export", what, *NAMED)
            for what in ("labels", "alarms", "scores")
        },
        **{
            f"Page: download a run's {name}": partial(get, f"/runs/{run_id}/downloads/{name}")
            for name in DOWNLOADS
        },
    }


def _runs(users: Interfaces, run_id: int) -> dict[str, Action]:
    """From asking for the run to its results."""
    videos = users.site.rows("SELECT id FROM videos_video")
    alarms = {"detector": "Other", "videos": [{"video": v.id, "alarms_s": [1, 9]} for v in videos]}
    starts: dict[str, Action] = {
        "Page: a leave-one-out run": partial(users.page.post, f"/runs/{run_id}/repeat/"),
        "API: a leave-one-out run": partial(users.api, "POST", f"{PROJECT}runs", json={}),
        "API: score another detector's alarms": partial(
            users.api, "POST", f"{PROJECT}runs/external", json=alarms
        ),
    }

    def to_results(start: Action) -> None:
        start()
        _finish_runs(users)

    return {what: partial(to_results, start) for what, start in starts.items()}


def _backup(users: Interfaces) -> dict[str, Action]:
    site = users.site
    archive, restored = site.folder / "backup.tar", site.folder / "restored"
    archive.unlink(missing_ok=True)
    rmtree(restored, ignore_errors=True)
    return {
        "Command: backup": partial(site.run, "backup", archive),
        "Command: restore": partial(site.run, "restore", archive, TRITWATCH_DATA_DIR=str(restored)),
    }
