import csv
import io
from fractions import Fraction

import pytest

from analysis.events import Event
from dashboard.labels.marks import add_mark, set_reviewed
from dashboard.results.series import load_signals
from dashboard.videos.models import Video
from tests.dashboard.conftest import run_jobs
from tests.reference import textbook

SCRIPT = {"X-Requested-With": "fetch"}
SETTINGS = {
    "name": "North gate",
    "classes": "panic, Fight, fight",
    "detector": "surge",
    "counter": "blobs",
    "protocol_name": "paper",
    "paper_before": 13.5,
    "paper_after": 13.5,
    "strict_before": 2,
    "strict_after": 5,
}


def table(client, project, name, **query):
    return list(
        csv.DictReader(io.StringIO(client.get(f"/projects/{project.pk}/{name}", query).text))
    )


def results(client, video, part, **query):
    return client.get(f"/videos/{video.pk}/results/{part}/", query, headers=SCRIPT).json()


def test_every_counter_is_scored_as_the_textbook_scores_it(owner, project, video, add_video, clips):
    quiet, _ = add_video(clips["quiet"]), add_video(clips["late"])
    add_mark(video, owner.user, Event(96))
    add_mark(video, owner.user, Event(0))
    set_reviewed(quiet, owner.user, True)
    rows = table(owner, project, "scores.csv", protocol="strict")
    for counter in "blobs", "cascade", "flow":
        by_video = {row["video"]: row for row in rows if row["counter"] == counter}
        tallies = []
        for each, onsets_s in (video, [16]), (quiet, []):
            signals = load_signals(each, counter, project.sampling)
            alarms = textbook.alarms(signals.counts.tolist(), 3, 15, Fraction(85, 100))
            alarms_s = signals.times_s[alarms].tolist()
            tallies.append(textbook.score(alarms_s, onsets_s, textbook.PROTOCOLS["strict"]))
        for name, tally in zip(
            ["scatter.mp4", "quiet.mp4", "(all videos)"],
            [*tallies, textbook.pool(tallies)],
            strict=True,
        ):
            assert tuple(int(by_video[name][key]) for key in ("tp", "fp", "fn")) == tally
        assert by_video["(all videos)"]["midpoint_f1"] != ""
        assert by_video["late.mp4"]["left_out"] == "not reviewed yet"


def test_the_page_gives_chance_beside_f1_and_lists_what_is_left_out(
    owner, project, video, add_video, clips
):
    add_video(clips["quiet"])
    add_mark(video, owner.user, Event(96))
    page = owner.get(f"/projects/{project.pk}/scores/")
    assert "Not better than chance" in page.text
    assert [each.name for each in page.context["left_out"]["not reviewed yet"]] == ["quiet.mp4"]


def test_the_window_can_be_edited(owner, project, video):
    add_mark(video, owner.user, Event(6))
    assert table(owner, project, "scores.csv")[0]["tp"] == "0"
    assert table(owner, project, "scores.csv", after_s=23)[0]["tp"] == "1"
    assert "must be from 0" in owner.get(f"/projects/{project.pk}/scores/?after_s=-1").text


def test_labellers_who_differ_leave_the_video_out_by_name(owner, labeller, project, video):
    add_mark(video, owner.user, Event(96))
    add_mark(video, labeller.user, Event(50))
    assert "labellers differ" in table(owner, project, "scores.csv")[0]["left_out"]


def test_settings_in_the_address_change_the_alarms_but_not_the_project(owner, project, video):
    def alarms(**query):
        return results(owner, video, "alarms", **query)["detectors"]["trit"]["alarms"]

    assert alarms(**{"trit.tolerance": 100}) == []
    assert alarms() != []


def test_adopted_settings_rescore_the_project(owner, project, video):
    assert table(owner, project, "alarms.csv", detector="trit")
    owner.post(f"/projects/{project.pk}/method/?detector=trit&trit.tolerance=100")
    assert table(owner, project, "alarms.csv") == []
    owner.post(f"/projects/{project.pk}/settings/", {"reset": f"trit-{project.counter}"})
    assert table(owner, project, "alarms.csv")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"trit.length": 4}, "more than twice the half-width"),
        ({"trit.threshold": "high"}, "must be a number"),
        ({"trit.quiet_bins": "40, 99"}, "from 0 to 80"),
        ({"counter": "ears"}, "no counter"),
        ({"period_s": 0}, "above 0"),
    ],
)
def test_an_impossible_setting_is_named(owner, video, query, cause):
    assert cause in results(owner, video, "alarms", **query)["error"]


def test_an_alarm_is_explained_from_the_counts_on_the_page(owner, project, video):
    frame = results(owner, video, "alarms")["detectors"]["trit"]["alarms"][0]["frame"]
    why = results(owner, video, "why", detector="trit", frame=frame)
    curves = results(owner, video, "counts")
    last = curves["frames"].index(frame)
    counts = curves["counts"][project.counter][last - 14 : last + 1]
    (bins,) = textbook.histograms(counts, 3, 15)
    assert why["details"]["histogram"] == [[code, n] for code, n in enumerate(bins) if n]
    assert "below 0.85" in why["sentence"]
    assert len(why["boxes"]) == counts[-1]


def test_a_new_sampling_counts_the_videos_again(owner, project, video):
    owner.post(f"/projects/{project.pk}/settings/", SETTINGS | {"stride": 3})
    assert Video.objects.get().state == "counting"
    run_jobs()
    assert results(owner, video, "counts")["frames"][:3] == [0, 3, 6]


def test_saving_other_settings_starts_no_job(owner, project, video):
    owner.post(f"/projects/{project.pk}/settings/", SETTINGS | {"strict_after": 8})
    project.refresh_from_db()
    assert (project.classes, project.protocol("strict").after_s) == (["panic", "fight"], 8)
    assert Video.objects.get().state == "ready"


def test_impossible_project_settings_change_nothing(owner, project):
    page = owner.post(f"/projects/{project.pk}/settings/", SETTINGS | {"period_s": -1, "name": "X"})
    project.refresh_from_db()
    assert "above 0 s" in page.text
    assert project.name == "North gate"


def test_a_blind_labeller_sees_no_results_until_they_finish(owner, labeller, project, video):
    project.blind = True
    project.save()
    add_mark(video, owner.user, Event(96))
    for part in "counts", "alarms", "why":
        assert "blind" in results(labeller, video, part, frame=0)["error"]
    assert table(labeller, project, "alarms.csv") == []
    assert labeller.get(project.get_absolute_url()).context["rows"][0]["withheld"]
    set_reviewed(video, labeller.user, True)
    assert results(labeller, video, "counts")["counts"]


def test_a_frame_step_alone_can_become_the_default_but_not_an_impossible_one(owner, project):
    for stride in 20, 10**30:
        owner.post(f"/projects/{project.pk}/method/?stride={stride}")
        project.refresh_from_db()
        assert project.stride == 20
