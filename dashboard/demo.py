"""A project of simulated clips, so that there are results to look at on the first day."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from dashboard.jobs.attempts import Attempt
from dashboard.jobs.queue import enqueue
from dashboard.labels.models import Mark, Review
from dashboard.projects.models import Project, Role
from dashboard.videos.library import add_file

NAME = "Demo: simulated crowds"
CLASS_OF = {"scatter": "panic", "gather": "congestion"}


@transaction.atomic
def ensure_demo() -> None:
    if Project.objects.filter(simulated=True).exists():
        return
    # The paper's window covers half of such short clips, so that luck would score nearly as well.
    enqueue("demo", Project.objects.create(name=NAME, simulated=True, protocol_name="strict").pk)
    if administrator := User.objects.filter(is_superuser=True).order_by("pk").first():
        hand_over(user=administrator)


def hand_over(user: User, **_: Any) -> None:
    """The demo can be made before any account is, so the first administrator to sign in gets it."""
    if not user.is_superuser:
        return
    with transaction.atomic():
        for project in Project.objects.filter(simulated=True, memberships=None):
            project.memberships.get_or_create(user=user, role=Role.OWNER)
            for model in Mark, Review:
                model.objects.filter(video__project=project, author=None).update(author=user)


def fill(attempt: Attempt) -> None:
    from analysis.synthetic import DEMO_SCENES, write_scene

    project = Project.objects.get(pk=attempt.subject_id)
    for done, (name, scene) in enumerate(DEMO_SCENES.items()):
        attempt.report(done / len(DEMO_SCENES))
        path = attempt.scratch / f"simulated-{name}.mp4"
        write_scene(path, scene)
        video, _ = add_file(project, path)
        with transaction.atomic():
            if video.reviews.exists():
                continue
            owner = User.objects.filter(memberships__project=project).order_by("pk").first()
            video.reviews.create(author=owner)
            # The video is not ingested yet, so the times come from the scene.
            for incident in scene.events:
                frame = round(incident.time_s * scene.fps)
                video.marks.create(
                    author=owner,
                    frame=frame,
                    time_s=frame / scene.fps,
                    label=CLASS_OF[incident.kind],
                    origin=Mark.Origin.SIMULATED,
                )
