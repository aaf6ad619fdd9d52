import pytest

from dashboard.exchange.models import LabelImport
from dashboard.videos.models import Tag
from dashboard.videos.tags import add_tags
from tests.dashboard.test_label_exchange import hand_in


@pytest.fixture
def videos(add_video, clips):
    return [add_video(clips[name]) for name in ("scatter", "quiet")]


def tags():
    return set(Tag.objects.values_list("video__name", "name"))


@pytest.mark.parametrize(
    "table",
    [
        "video,view\nscatter.mp4,frontal\nquiet.mp4,lateral\n",
        "\ufeffView;File name;Notes\r\n Frontal ;SCATTER;sunny\r\nLateral;quiet;\r\n",
        "clip\ttag\nscatter\tfrontal\nquiet\tlateral\nelsewhere\tabove\n",
    ],
)
def test_a_table_of_views_tags_the_videos(owner, project, videos, table):
    answer = hand_in(owner, project, table, "views.csv").json()
    assert answer == {"tagged": "Tagged 2 videos: 1 frontal, 1 lateral."}
    assert tags() == {("scatter.mp4", "frontal"), ("quiet.mp4", "lateral")}
    assert not LabelImport.objects.exists()


def test_videos_without_a_view_are_named(owner, project, videos):
    answer = hand_in(owner, project, "video,view\nscatter,frontal\nquiet,\n").json()
    assert answer["tagged"] == "Tagged 1 video: 1 frontal. It gives no view for quiet.mp4."


def test_an_earlier_view_is_kept_and_pointed_out(owner, project, videos):
    add_tags(videos, ["frontal"])
    answer = hand_in(owner, project, "video,view\nquiet,lateral\n").json()
    assert "More than one view is now on quiet.mp4:" in answer["tagged"]
    assert ("quiet.mp4", "frontal") in tags()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("video,view\nelsewhere.mp4,frontal\n", "no video in this project"),
        (f"video,view\nscatter,frontal\nquiet,{'x' * 200}\n", "A tag can have at most"),
        ("video,time_s,tag\nscatter,soon,panic\n", "soon"),
        ("video,time_s,view\nscatter,soon,frontal\n", "soon"),
    ],
)
def test_a_refused_table_tags_nothing(owner, project, videos, table, cause):
    response = hand_in(owner, project, table)
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert not tags()
