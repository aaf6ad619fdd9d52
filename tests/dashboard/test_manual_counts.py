import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from analysis.errors import InputError
from analysis.sampling import Sampling
from dashboard.labels.blind import WITHHELD
from dashboard.labels.manual_counts import manual_signals, store_counts
from tests.dashboard.test_marks import SCRIPT, change, send

SAMPLED = range(0, 144, 4)


def import_counts(client, video, text, **form):
    form["file"] = SimpleUploadedFile("counts.csv", text.encode())
    return client.post(f"/videos/{video.pk}/counts/import/", form, headers=SCRIPT).json()


def test_an_unfinished_series_is_flagged_and_never_filled(video):
    with pytest.raises(InputError, match="it has no manual counts"):
        manual_signals(video, Sampling())
    store_counts(video, dict.fromkeys(SAMPLED[:12], 0))
    with pytest.raises(InputError, match="unfinished: 12 of 36 samples"):
        manual_signals(video, Sampling())

    store_counts(video, {frame: frame // 4 for frame in SAMPLED})
    signals = manual_signals(video, Sampling())
    assert signals.counts.tolist() == list(range(36))
    assert signals.frames.tolist() == list(SAMPLED)


def test_typed_counts_do_not_overwrite_unseen_ones(video, owner, labeller):
    send(owner, video, change("count", frame=4, count=3))
    refusals = send(
        labeller,
        video,
        change("count", frame=4, count=5),
        change("count", frame=8, count=-1),
        change("count", frame=10**30, count=1),
    ).json()["refusals"]
    assert len(refusals) == 3
    assert "counted as 3 in another window" in refusals[0]

    send(labeller, video, change("count", frame=4, count=5, was=3))
    assert owner.get(f"/videos/{video.pk}/counts/").json()["counts"][:3] == [None, 5, None]

    video.project.blind = True
    video.project.save()
    blind = send(labeller, video, change("count", frame=4, count=1)).json()
    assert blind["refusals"] == [WITHHELD]


def test_counts_import_from_sampled_frames_or_from_all(video, owner):
    some = "time_s;count\n0;2\n0,667;2\n"
    assert import_counts(owner, video, some) == {"imported": 2, "remaining": 34}

    every = "frame,count\n" + "".join(f"{frame},{frame % 7}\n" for frame in range(144))
    assert import_counts(owner, video, every) == {"differing": 2}
    assert video.manual_counts.count() == 2
    assert import_counts(owner, video, every, replace="true") == {"imported": 144, "remaining": 0}
    assert manual_signals(video, Sampling()).counts.tolist() == [frame % 7 for frame in SAMPLED]


def test_a_faulty_file_stores_nothing(video, owner):
    error = import_counts(owner, video, "frame,count\n0,1\n999,2\n")["error"]
    assert error.startswith("counts.csv: Line 3")
    assert not video.manual_counts.exists()
