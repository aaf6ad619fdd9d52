import numpy as np
import pytest

from analysis.events import Event
from dashboard.jobs.models import Job
from dashboard.labels.marks import add_mark
from dashboard.videos.library import add_file
from tests.barcoded import write_with_one_key_frame
from tests.dashboard.conftest import run_jobs
from tests.dashboard.test_marks import SCRIPT, new_mark, send
from tests.support import AWKWARD_VIDEOS


def give_rate(client, video, fps):
    return client.post(f"/videos/{video.pk}/rate/", {"fps": fps}, headers=SCRIPT)


def test_the_page_follows_a_video_until_it_can_be_played(project, owner):
    video, _ = add_file(project, AWKWARD_VIDEOS / "gap.mp4")
    progress = f"/videos/{video.pk}/progress/"
    assert "Preparing this video" in owner.get(video.get_absolute_url()).text
    assert "HX-Refresh" not in owner.get(progress)
    run_jobs()
    assert "HX-Refresh" in owner.get(progress)
    assert "The recording has a gap" in owner.get(video.get_absolute_url()).text


def test_a_failed_video_says_why(add_video, owner):
    video = add_video(AWKWARD_VIDEOS / "audio_only.mp4")
    page = owner.get(video.get_absolute_url()).text
    assert "could not be prepared" in page
    assert video.job.error in page
    assert "does not need a frame rate" in give_rate(owner, video, 25).json()["error"]


def test_counting_that_was_cancelled_can_be_started_again_from_the_page(add_video, owner):
    video = add_video(AWKWARD_VIDEOS / "gap.mp4")
    assert "Try again" not in owner.get(video.get_absolute_url()).text
    Job.objects.filter(pk=video.job.pk).update(state=Job.State.CANCELLED)
    page = owner.get(video.get_absolute_url()).text
    assert "Counting was cancelled" in page
    assert "Try again" in page


def test_a_missing_rate_is_asked_for_and_can_be_corrected(add_video, owner):
    video = add_video(AWKWARD_VIDEOS / "raw_no_rate.h264")
    assert "frame rate?" in owner.get(video.get_absolute_url()).text
    for impossible in ("0", "-5", "nan", "fast", "1e-9", "5000"):
        assert give_rate(owner, video, impossible).status_code == 400

    give_rate(owner, video, 25)
    run_jobs()
    video.refresh_from_db()
    mark = add_mark(video, owner.user, Event(30))
    assert (mark.time_s, video.warnings) == (1.2, [])

    give_rate(owner, video, 12)
    assert send(owner, video, new_mark(5)).status_code == 409
    run_jobs()
    mark.refresh_from_db()
    assert (mark.frame, mark.time_s) == (30, 2.5)
    assert mark.video.duration_s == pytest.approx(video.frame_count / 12)


def test_frame_times_are_sent_as_runs(add_video, owner):
    def sent(name):
        video = add_video(AWKWARD_VIDEOS / name)
        described = owner.get(f"/videos/{video.pk}/frames/").json()
        ticks = np.repeat(described["times"]["steps"], described["times"]["repeats"]).cumsum()
        assert ticks / described["ticks_per_s"] == pytest.approx(video.table.times_s, abs=1e-5)
        return described

    assert sent("fps_29.97.mp4")["times"]["steps"] == [0, 3003]
    assert sent("vfr.mp4")["playback"] is None
    assert sent("repeated_timestamps.mkv")["playback"] is not None


def test_only_a_copy_with_rare_key_frames_is_called_slow_to_seek(add_video, owner, tmp_path):
    def is_slow(width, height):
        video = add_video(write_with_one_key_frame(tmp_path / f"{width}.mp4", width, height))
        return owner.get(f"/videos/{video.pk}/frames/").json()["slow_to_seek"]

    # The largest is encoded anew, with key frames close together.
    assert [is_slow(160, 90), is_slow(640, 360), is_slow(1280, 540)] == [False, True, False]
