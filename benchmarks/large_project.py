"""Grows a project without counting its footage again. Runs inside `tritwatch shell`."""

import os
import shutil
from itertools import cycle

from django.contrib.auth.models import User
from django.db import transaction

from analysis.events import Event
from dashboard.labels.marks import add_marks, set_reviewed
from dashboard.projects.models import Project
from dashboard.results.alarms import find_alarms, methods_of
from dashboard.videos import storage
from dashboard.videos.models import Video


@transaction.atomic
def grow_to(total: int) -> None:
    """Each copy has files of its own, and marks a frame later than the copy before it."""
    project, owner = Project.objects.get(), User.objects.get()
    originals = list(project.videos.all())
    for number, original in zip(range(total - len(originals)), cycle(originals)):
        copy = Video.objects.get(pk=original.pk)
        copy.pk, copy.name, copy.sha256 = None, f"copy {number} of {original}", f"{number:064}"
        copy.save()
        shutil.copytree(
            original.original.parent, storage.footage_dir() / copy.sha256, copy_function=os.link
        )
        later = number // len(originals) % 4
        add_marks(
            copy, owner, [Event(m.frame + later, label=m.label) for m in original.marks.all()]
        )
        set_reviewed(copy, owner, True)
    # As each video's job would have.
    for method in methods_of(project):
        find_alarms(list(project.videos.all()), method, project.sampling)
