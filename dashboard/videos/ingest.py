"""The job that makes a stored file ready for marking."""

from analysis.video.browser_copy import write_browser_copy
from analysis.video.info import VideoInfo
from analysis.video.probe import probe
from analysis.video.thumbnails import write_thumbnails
from dashboard.jobs.attempts import Attempt
from dashboard.jobs.queue import enqueue
from dashboard.videos import storage
from dashboard.videos.models import Video


def ingest(attempt: Attempt) -> None:
    video = Video.objects.get(pk=attempt.subject_id)
    info = probe(video.original, name=video.name, progress=attempt.part(0, 0.3))
    if info.table is not None:
        video.given_fps = None
    elif video.given_fps:
        info = info.with_rate(video.given_fps)

    # The frame table is published last, so where it exists, so does the rest.
    if info.table is not None and not (video.folder / storage.INFO).exists():
        _derive(video, info, attempt)

    with attempt.commit():
        Video.with_binned.filter(pk=video.pk).update(
            given_fps=video.given_fps,
            frame_count=info.frames,
            width=info.width,
            height=info.height,
            duration_s=None if info.table is None else info.table.duration_s,
            warnings=[notice._asdict() for notice in info.warnings],
        )
        if info.table is not None:
            Video.with_binned.filter(pk=video.pk).update(job=enqueue("analyse", video.pk))


def _derive(video: Video, info: VideoInfo, attempt: Attempt) -> None:
    scratch = attempt.scratch
    copy = scratch / storage.BROWSER_COPY
    write_browser_copy(video.original, info, copy, progress=attempt.part(0.3, 0.9))
    write_thumbnails(video.original, info, scratch, progress=attempt.part(0.9, 1))
    info.save(scratch / storage.INFO)
    for finished in sorted(scratch.iterdir(), key=lambda path: path.name == storage.INFO):
        storage.publish(finished, video.folder / finished.name)
