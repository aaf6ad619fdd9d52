"""The job that counts a video and finds its alarms."""

from analysis.sources import METERS
from dashboard.jobs.attempts import Attempt
from dashboard.results.alarms import find_alarms, methods_of
from dashboard.videos.models import Video
from dashboard.videos.signals import measure_missing


def analyse(attempt: Attempt) -> None:
    video = Video.objects.select_related("project", "mask").get(pk=attempt.subject_id)
    sampling = video.project.sampling
    measure_missing(video, METERS, sampling, attempt.scratch, attempt.report)
    for method in methods_of(video.project):
        find_alarms([video], method, sampling)
