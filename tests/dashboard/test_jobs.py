import pytest
from django.db.models import F

from dashboard.jobs.attempts import Attempt, SupersededError, perform, run_job
from dashboard.jobs.models import Job
from dashboard.jobs.queue import any_worker_alive, cancel
from dashboard.videos.library import add_file
from dashboard.videos.models import State, Video
from dashboard.videos.processing import count_what_is_missing, start_jobs
from dashboard.videos.signals import signals_path
from tests.dashboard.conftest import run_jobs
from tests.dashboard.teamwork import bare_videos


@pytest.fixture
def job(project, clips):
    return add_file(project, clips["quiet"])[0].job


def claim(job):
    attempts = []
    run_job(job.pk, attempts.append)
    return attempts[0]


def test_a_job_runs_once_however_often_it_is_sent(job, media):
    assert [run_job(job.pk), run_job(job.pk)] == [True, False]
    job.refresh_from_db()
    assert (job.state, job.progress, job.attempt) == ("done", 1, 1)
    assert Job.objects.filter(kind="analyse").count() == 1
    assert not list(media.glob("scratch/*"))


def test_only_the_latest_attempt_delivers(job):
    late = claim(job)
    late.crashed("the worker stopped answering")
    latest = claim(job)
    perform(late)
    late.fail("Too late.")
    late.crashed("too late")
    assert Video.objects.get().state == State.PREPARING
    perform(latest)
    assert Video.objects.get().state == State.COUNTING
    assert Job.objects.filter(kind="analyse").count() == 1


def test_what_is_written_is_undone_if_the_job_is_cancelled_meanwhile(job):
    def deliver(attempt):
        with attempt.commit():
            Video.objects.update(width=1)
            cancel(job)

    with pytest.raises(SupersededError):
        deliver(claim(job))
    assert Video.objects.get().width is None


def test_progress_is_recorded_until_the_job_is_cancelled(job):
    claim(job).part(0.5, 1)(0.5)
    job.refresh_from_db()
    assert job.progress == 0.75
    cancel(job)
    with pytest.raises(SupersededError):
        Attempt.latest(job).report(0.8)


def test_cancelling_an_ended_job_changes_nothing(job):
    run_job(job.pk)
    cancel(job)
    assert Job.objects.get(pk=job.pk).state == "done"


def test_a_job_fails_at_its_third_crash_and_a_shutdown_is_no_crash(job):
    for _ in range(3):
        claim(job).release()
        claim(job).crashed("the worker stopped answering")
    job.refresh_from_db()
    assert job.state == "failed"
    assert job.error == "Given up after 3 tries: the worker stopped answering."


def test_bad_input_fails_its_own_job_only(job, project, tmp_path):
    (tmp_path / "notes.mp4").write_text("These are not pictures.")
    bad, _ = add_file(project, tmp_path / "notes.mp4")
    run_job(bad.job_id)
    run_job(job.pk)
    assert Job.objects.get(pk=bad.job_id).error.startswith("notes.mp4 ")
    assert Job.objects.get(pk=job.pk).state == "done"


def test_an_unexpected_fault_is_logged_and_told_in_plain_words(job, caplog):
    Video.objects.get().folder.write_text("A file, where a folder has to be made.")
    run_jobs()
    job.refresh_from_db()
    assert job.error.endswith(f"The server's log has it, under job {job.pk}.")
    assert "Traceback" in caplog.text


def test_the_status_page_is_for_administrators(owner, job):
    assert owner.get("/status/").status_code == 403
    owner.user.is_superuser = True
    owner.user.save()
    page = owner.get("/status/")
    assert not any_worker_alive()
    assert "No worker is running" in page.text
    assert page.context["lanes"]["short"]["waiting"] == 1


def test_only_videos_that_lack_counts_are_counted_again(add_video, clips, project):
    _, outdated = add_video(clips["quiet"]), add_video(clips["scatter"])
    signals_path(outdated, "flow", project.sampling).unlink()
    count_what_is_missing(project.videos.all())
    assert [video.state for video in project.videos.all()] == [State.READY, State.COUNTING]


def test_starting_more_jobs_takes_no_more_queries(job, project, django_assert_max_num_queries):
    bare_videos(project, 20)
    with django_assert_max_num_queries(7):
        start_jobs(project.videos.all())
    assert Job.objects.get(pk=job.pk).state == "cancelled"
    started = project.videos.filter(job__state="queued", job__subject_id=F("pk"))
    assert started.count() == 21
