"""Processes die, freeze and hang in the middle of a job, in both modes."""

import signal

import pytest

from dashboard.jobs.kinds import LONG, slots_in
from tests.installation import wait_until
from tests.system.work import (
    RUNNER,
    WORKER,
    Work,
    between_transactions,
    has_ended,
    signal_all,
    wait_for_end,
)


def test_the_job_of_a_killed_child_is_run_again(site, work):
    work.hang()
    work.mend()
    signal_all(site.processes(RUNNER), signal.SIGKILL)
    work.assert_ends_well()
    assert work.job.crashes >= 1


def test_a_killed_worker_is_replaced_and_leaves_no_child(site, work):
    work.hang()
    work.mend()
    runners = site.processes(RUNNER)
    signal_all(site.processes(WORKER), signal.SIGKILL)
    wait_for_end(runners)
    work.assert_ends_well()


@pytest.mark.parametrize("whom", ["the launchers", "every process"])
def test_the_next_start_after_a_kill_finishes_the_job(site, work, whom):
    work.hang()
    everything = site.processes()
    signal_all(
        everything if whom == "every process" else site.processes("manage.py"), signal.SIGKILL
    )
    wait_for_end(everything)
    work.mend()
    site.start()
    work.assert_ends_well()


def test_a_video_that_keeps_crashing_the_decoder_fails_and_can_be_retried(site, work):
    work.hang()
    for crashes in range(1, 4):
        work.held().set_trap()
        signal_all(site.processes(RUNNER), signal.SIGSEGV)
        wait_until(lambda n=crashes: work.job.crashes == n or work.job.error, "the crash")
    work.assert_ends("failed")
    assert work.job.error.startswith("Given up after 3 tries: the job crashed.")
    assert work.job.error in work.owner.get(work.project).text
    work.mend()
    work.act("retry")
    work.assert_ends_well()


def test_a_hanging_decoder_is_stopped(site, work):
    site.stop()
    site.env["TRITWATCH_STALL_S"] = "3"
    try:
        site.start()
        work.set_trap()
        work.count_again()
        work.assert_ends("failed")
        assert "3 seconds without progress" in work.job.error
        wait_until(lambda: not site.processes(RUNNER), "the decoder to be killed")
    finally:
        site.stop()
        del site.env["TRITWATCH_STALL_S"]
        site.start()


def test_deleting_a_video_stops_its_job_and_removing_it_leaves_no_footage(work):
    work.hang()
    job_id = work.job.id
    work.owner.post(f"/videos/{work.video_id}/delete/")
    work.owner.post(f"/bin/videos/{work.video_id}/", {"remove": ""})
    work.assert_nothing_temporary_is_left()
    assert not work.footage.exists()
    assert work.site.rows(f"SELECT * FROM jobs_job WHERE id = {job_id}")[0].state == "cancelled"


def test_short_jobs_do_not_wait_behind_long_ones(site, work):
    blockers = [work, *(Work(site).marked() for _ in range(slots_in(LONG) - 1))]
    for blocker in blockers:
        blocker.hang()
    latecomer = Work(site)
    wait_until(lambda: latecomer.job.kind == "analyse", "the new video to be playable")
    assert latecomer.job.state == "queued"
    for blocker in blockers:
        blocker.act("cancel")
    latecomer.marked().assert_ends_well()


def test_a_frozen_worker_that_comes_back_late_changes_nothing(site, work):
    work.hang()
    frozen = site.processes(WORKER) + site.processes(RUNNER)
    with between_transactions(site):
        signal_all(frozen, signal.SIGSTOP)
    try:
        work.mend()
        # With no worker alive, this command brings its own.
        name = site.rows("SELECT name FROM projects_project ORDER BY id DESC")[0].name
        site.run("add", work.clip, "--project", name, "--owner", "owner", "--wait")
        ended = work.job
    finally:
        signal_all(frozen, signal.SIGCONT)
    assert ended.state == "done"
    work.let_go()
    Work(site).marked().assert_ends_well()
    work.assert_ends_well()
    assert work.job == ended


def test_stopping_leaves_no_process_and_the_job_resumes_unharmed(site, work):
    work.hang()
    for stop in site.stop, lambda: signal_all(site.processes("manage.py"), signal.SIGTERM):
        work.held().set_trap()
        everything, launchers = site.processes(), [p for p in site.launchers if p.poll() is None]
        stop()
        assert [launcher.wait(60) for launcher in launchers] == [0] * len(launchers)
        assert all(map(has_ended, everything))
        assert work.job.state == "queued"
        site.start()
    work.let_go()
    work.assert_ends_well()
    assert work.job.crashes == 0
