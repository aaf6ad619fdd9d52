import os
import shutil
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from analysis.events import Event
from dashboard.jobs.attempts import run_job
from dashboard.jobs.models import Job
from dashboard.labels.marks import add_mark
from dashboard.labels.models import Mark
from dashboard.projects.access import create_project
from dashboard.projects.models import Project
from dashboard.upkeep.sweep import sweep
from dashboard.videos import storage, uploads
from dashboard.videos.footage import backup_lock, keep_original
from dashboard.videos.library import add_file
from dashboard.videos.models import State, Upload, Video


@pytest.fixture
def video(project, clips, owner):
    """Ready for marking and marked, with its counting still to do."""
    video, _ = add_file(project, clips["quiet"])
    run_job(video.job_id)
    video.refresh_from_db()
    add_mark(video, owner.user, Event(5))
    return video


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def make_old(path, days):
    os.utime(path, (days_ago(days).timestamp(),) * 2)


def delete(client, row):
    return client.post(reverse(f"{row._meta.model_name}-delete", args=[row.pk]))


def in_bin(client, row, **action):
    address = reverse(f"binned-{row._meta.model_name}", args=[row.pk])
    return client.post(address, action, follow=True)


@pytest.fixture(params=["video", "project"])
def row(request, video):
    return request.getfixturevalue(request.param)


def test_deleting_hides_it_and_stops_its_job_and_restoring_undoes_both(owner, row, video):
    delete(owner, row)
    assert owner.get(video.get_absolute_url()).status_code == 404
    assert Job.objects.get(pk=video.job_id).state == "cancelled"
    assert [entry for entry, _ in owner.get("/bin/").context["entries"]] == [row]

    assert "The bin is empty" in in_bin(owner, row).text
    assert owner.get(video.get_absolute_url()).status_code == 200
    assert Video.objects.get().state == State.COUNTING
    assert video.marks.get().frame == 5


def test_only_owners_delete_restore_and_remove(owner, labeller, outsider, row):
    assert [delete(each, row).status_code for each in (labeller, outsider)] == [403, 404]
    assert in_bin(owner, row, remove="").status_code == 404
    delete(owner, row)
    assert [in_bin(each, row, remove="").status_code for each in (labeller, outsider)] == [403, 404]
    assert labeller.get("/bin/").context["entries"] == []


def test_removing_leaves_nothing(owner, row, media):
    delete(owner, row)
    in_bin(owner, row, remove="")
    assert Video.with_binned.count() == Mark.objects.count() == 0
    assert not list(media.glob("footage/*"))


def test_the_bin_empties_itself_when_the_time_is_up(owner, row, video, settings):
    delete(owner, row)
    for days, is_kept in (settings.BIN_DAYS - 0.1, True), (settings.BIN_DAYS + 0.1, False):
        type(row).with_binned.update(binned_at=days_ago(days))
        sweep()
        assert Video.with_binned.exists() == video.original.exists() == is_kept


def test_footage_stays_while_another_video_has_it(owner, row, clips):
    twin, _ = add_file(create_project(owner.user, "South gate"), clips["quiet"])
    delete(owner, row)
    in_bin(owner, row, remove="")
    assert Video.with_binned.get() == twin
    assert twin.original.exists()


def test_footage_stays_for_an_upload_that_has_just_stored_it(owner, project, video):
    upload = uploads.begin(project, owner.user, "again.mp4", video.size_bytes)
    Upload.objects.filter(pk=upload.pk).update(sha256=video.sha256)
    delete(owner, video)
    in_bin(owner, video, remove="")
    assert video.original.exists()


def test_footage_stays_until_a_backup_is_over(owner, video):
    delete(owner, video)
    with backup_lock():
        in_bin(owner, video, remove="")
    assert video.original.exists()
    sweep()
    assert not video.original.parent.exists()


def test_removing_a_video_without_a_digest_harms_no_other(owner, project, video):
    broken = project.videos.create(name="broken.mp4", sha256="", size_bytes=1)
    delete(owner, broken)
    in_bin(owner, broken, remove="")
    assert Video.with_binned.get() == video
    assert video.original.exists()


def test_a_restored_video_gives_way_to_a_newer_one_of_its_name(owner, video, clips, tmp_path):
    delete(owner, video)
    add_file(video.project, shutil.copy(clips["late"], tmp_path / video.name))
    assert "quiet (2).mp4 has been restored" in in_bin(owner, video).text


def test_a_video_stays_in_the_bin_while_its_footage_is_listed_again(owner, video, clips):
    delete(owner, video)
    again, _ = add_file(video.project, clips["quiet"])
    assert "has been added again" in in_bin(owner, video).text
    assert Video.objects.get() == again
    assert video.marks.count() == 1


@pytest.fixture
def store(tmp_path, media):
    """Does what `add` or an upload has done when it is cut off before making the video."""

    def store(sha256):
        media.mkdir(exist_ok=True)
        (tmp_path / "incoming").touch()
        keep_original(tmp_path / "incoming", sha256)
        return storage.original_path(sha256)

    return store


def test_footage_that_never_became_a_video_is_swept_away(store):
    original = store("a" * 64)
    sweep()
    assert not original.parent.exists()


def test_it_stays_for_as_long_as_its_upload_can_be_finished(store, project, owner):
    uploads.begin(project, owner.user, "cut off.mp4", 9)
    Upload.objects.update(sha256="a" * 64)
    original = store("a" * 64)
    for days, is_kept in (0, True), (2, False):
        Upload.objects.update(updated_at=days_ago(days))
        sweep()
        assert original.exists() == is_kept


def test_footage_that_was_once_a_video_outlives_its_row(
    store, project, clips, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        video, _ = add_file(project, clips["quiet"])
    # As if an older copy of the database were put back, and adding it again were cut off.
    Video.objects.all().delete()
    store(video.sha256)
    sweep()
    assert video.original.exists()


def test_the_sweeper_removes_what_was_abandoned_and_nothing_else(owner, project, video, media):
    unlisted, written_late = (letter * 64 for letter in "ab")
    abandoned, arriving = (uploads.begin(project, owner.user, name, 9) for name in "ab")
    Upload.objects.filter(pk=abandoned.pk).update(updated_at=days_ago(2))
    Job.objects.exclude(ended_at=None).update(ended_at=days_ago(2))
    attempts = []
    run_job(video.job_id, attempts.append)
    kept = {
        arriving.path: 2,
        storage.incoming_dir() / "being-copied": 0,
        attempts[0].scratch / "half-done": 2,
        storage.original_path(unlisted): 400,
        storage.footage_dir() / "not-ours" / "notes.txt": 400,
        video.original: 2,
    }
    removed = {
        abandoned.path: 2,
        media / "scratch" / "0-1" / "half-done": 0,
        storage.derived_dir(written_late, None) / "copy.mp4": 0,
    }
    for path, days in (kept | removed).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        make_old(path, days)
    sweep()
    assert {path for path in kept | removed if path.exists()} == set(kept)
    assert (Upload.objects.get(), Job.objects.get(), Project.objects.get()) == (
        arriving,
        video.job,
        project,
    )
