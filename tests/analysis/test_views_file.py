import pytest

from analysis.errors import InputError
from analysis.views_file import lists_views, read_views


def views(text):
    return read_views(text.encode(), "views.csv", ["001.mp4", "002.mp4"])


@pytest.mark.parametrize(
    "text",
    [
        "video,view\n001.mp4,frontal\n002.mp4,\n",
        "File name;Camera angle\n1;Frontal.\n2;n/a\n",
        "Views of the clips\n\nClip,Viewpoint:\n001,FRONTAL\n002,-\n",
        "video,tag,view\n001.mp4,night,frontal\n002.mp4,day,\n",
        "video,group\n001.mp4,frontal\n",
    ],
)
def test_a_typed_table_of_views_reads_like_a_clean_one(text):
    assert lists_views(text.encode())
    assert views(text) == {"001.mp4": {"frontal"}}


def test_two_columns_of_views_are_refused():
    with pytest.raises(InputError, match="'view' and 'View' mean the same"):
        views("video,view,View\n001.mp4,frontal,lateral\n")
