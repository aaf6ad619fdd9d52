from dashboard.projects.access import create_project
from dashboard.results.series import load_signals
from dashboard.videos.models import Mask, Video
from tests.dashboard.conftest import run_jobs
from tests.dashboard.test_marks import SCRIPT

LEFT_HALF = [[[0, 0], [0.5, 0], [0.5, 1], [0, 1]]]
CORNER = [[[0, 0], [0.2, 0], [0, 0.2]]]


def draw(client, video, polygons, name="Road", others=()):
    body = {"name": name, "polygons": polygons, "other_videos": [each.pk for each in others]}
    return client.post(f"/videos/{video.pk}/mask/", body, "application/json", headers=SCRIPT)


def listed(project, name):
    return Video.objects.create(project=project, name=name, sha256=name, size_bytes=1)


def box_centres(video):
    video = Video.objects.get(pk=video.pk)
    boxes = load_signals(video, "blobs", video.project.sampling).boxes
    return boxes[:, 1] + boxes[:, 3] / 2


def test_counts_are_redone_without_the_masked_region(video, owner):
    assert box_centres(video).min() < 0.4
    draw(owner, video, LEFT_HALF)
    run_jobs()
    assert box_centres(video).min() > 0.45
    assert "Mask: Road" in owner.get(video.get_absolute_url()).text

    draw(owner, video, [])
    run_jobs()
    assert box_centres(video).min() < 0.4


def test_a_mask_goes_on_the_chosen_videos_of_its_project_only(project, owner, outsider):
    here, chosen, _ = (listed(project, name) for name in "abc")
    foreign = listed(create_project(outsider.user, "Theirs"), "d")
    assert draw(owner, here, CORNER, others=[chosen, foreign]).json() == {"videos": 2}
    assert list(Mask.objects.get().videos.all()) == [here, chosen]


def test_a_name_always_means_the_same_regions(project, owner, labeller):
    video = listed(project, "a")
    assert draw(owner, video, CORNER).status_code == 200
    assert draw(owner, video, CORNER).status_code == 200
    assert "already called Road" in draw(owner, video, LEFT_HALF).json()["error"]
    assert "name must have" in draw(owner, video, LEFT_HALF, name=" ").json()["error"]
    assert "from 0 to 1" in draw(owner, video, [[[0, 0], [2, 0], [0, 1]]]).json()["error"]
    assert draw(labeller, video, LEFT_HALF, name="Other").status_code == 403
    assert Mask.objects.get().polygons == CORNER
