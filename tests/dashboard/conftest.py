import shutil

import pytest
from django.contrib.auth.models import User
from django.test import Client

from dashboard.jobs.attempts import run_job
from dashboard.jobs.models import Job
from dashboard.projects.access import create_project
from dashboard.projects.models import Role
from dashboard.videos.library import add_file
from dashboard.videos.models import Video
from tests.installation import PASSWORD


@pytest.fixture(autouse=True)
def media(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return settings.MEDIA_ROOT


def person(name):
    """A signed-in client. Its account is `.user`."""
    client = Client()
    client.user = User.objects.create_user(name, password=PASSWORD)
    client.force_login(client.user, backend="django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def owner():
    return person("owner")


@pytest.fixture
def project(owner):
    return create_project(owner.user, "North gate")


@pytest.fixture
def labeller(project):
    client = person("labeller")
    project.memberships.create(user=client.user, role=Role.LABELLER)
    return client


@pytest.fixture
def viewer(project):
    client = person("viewer")
    project.memberships.create(user=client.user, role=Role.VIEWER)
    return client


@pytest.fixture
def outsider():
    return person("outsider")


def run_jobs():
    """Runs every waiting job here, through the same function as the worker."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        run_job(job.pk)


@pytest.fixture(scope="session")
def processed_footage(tmp_path_factory):
    return tmp_path_factory.mktemp("processed")


@pytest.fixture
def add_video(project, processed_footage):
    """Footage that an earlier test counted is handed in already stored, so its jobs are quick."""

    def add_video(path, to=project):
        video, _ = add_file(to, path)
        stored, kept = video.original.parent, processed_footage / video.sha256
        if kept.exists():
            shutil.copytree(kept, stored, dirs_exist_ok=True)
        run_jobs()
        if not kept.exists():
            shutil.copytree(stored, kept)
        return Video.objects.get(pk=video.pk)

    return add_video


@pytest.fixture
def video(add_video, clips):
    return add_video(clips["scatter"])
