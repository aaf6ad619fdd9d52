import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analysis.detectors import DEFAULT_DETECTOR
from analysis.errors import InputError
from analysis.evaluation import summarise
from analysis.events import Event
from analysis.outcomes import Onset
from analysis.scoring import PROTOCOLS
from analysis.synthetic import Incident, Scene, write_scene
from analysis.tuning import Case, evaluate
from dashboard.jobs.kinds import KINDS, LONG, SHORT
from dashboard.jobs.models import Job
from dashboard.labels.manual_counts import counts_by_sample, store_counts
from dashboard.labels.marks import add_mark, set_reviewed
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.results.series import load_signals
from dashboard.runs.actions import run_from_alarms
from dashboard.runs.documents import run_json
from dashboard.runs.models import Run
from dashboard.videos import library
from dashboard.videos.models import Video
from dashboard.videos.processing import apply_mask
from dashboard.videos.tags import add_tags
from tests.conftest import SMALL
from tests.dashboard.conftest import run_jobs
from tests.dashboard.run_fixtures import finish, submit
from tests.dashboard.run_fixtures import marked as marked
from tests.dashboard.run_fixtures import run as run

FIXED = {"detector": "trit", "tune": "none"}


def reread(run):
    return Run.objects.get(pk=run.pk)


def from_alarms(owner, project, alarms_s, name="Theirs"):
    project = fetch(owner.user, Project, Role.OWNER, pk=project.pk)
    run = run_from_alarms(project, owner.user, name, alarms_s)
    run_jobs()
    return reread(run)


def count_by_hand(video, project, step_frame):
    frames = counts_by_sample(video, project.sampling)
    store_counts(video, {frame: 5 if frame < step_frame else 25 for frame in frames})


def test_the_untouched_form_gives_a_held_out_run_on_stored_signals(owner, project, marked, media):
    stored = set(media.rglob("*.npz"))
    run = finish(owner, project)
    assert (run.recipe.detector, run.tune) == (DEFAULT_DETECTOR, "leave-one-out")
    assert set(media.rglob("*.npz")) == stored
    page = owner.get(run.get_absolute_url()).text
    assert page.index("Held out (leave-one-out)") < page.index("Optimistic")
    assert page.count("Chance levels") == 2
    assert "Out of date" not in page


def test_each_protocol_is_tuned_on_its_own(run, project, marked):
    onsets = {"scatter": [Onset(16, "panic")], "late": [Onset(20, "fight")], "quiet": []}
    cases = [
        Case(video.name, load_signals(video, project.counter, project.sampling), onsets[name])
        for name, video in sorted(marked.items())
    ]
    for name, protocol in PROTOCOLS.items():
        expected = evaluate(cases, run.recipe.method.detector, {}, protocol, tune="leave-one-out")
        report = run.report(name)
        assert report.summary == summarise(expected.outcomes, protocol)
        assert report.optimistic == summarise(expected.optimistic_outcomes, protocol)
        assert [v.outcome.settings for v in report.videos] == [
            outcome.settings for outcome in expected.outcomes
        ]


def test_a_run_stays_whole_and_says_what_changed(owner, project, marked, run):
    before = run_json(run)
    library.rename(marked["scatter"], "gate.mp4")
    assert "Out of date" not in owner.get(run.get_absolute_url()).text

    add_mark(marked["scatter"], owner.user, Event(30))
    Video.objects.filter(pk=marked["quiet"].pk).delete()
    mask = project.masks.create(name="Clock", polygons=[[[0, 0], [0.2, 0], [0, 0.2]]])
    apply_mask(project.videos.filter(name="late.mp4"), mask)
    page = owner.get(run.get_absolute_url()).text
    assert "The marks changed on gate.mp4." in page
    assert "quiet.mp4 would no longer be scored." in page
    assert "The mask changed on late.mp4." in page
    assert run_json(reread(run)) == before

    repeated = owner.post(f"/runs/{run.pk}/repeat/").url
    run_jobs()
    page = owner.get(repeated)
    assert "Out of date" not in page.text
    assert page.context["facts"]["Onsets"] == "3"
    assert "Clock (1)" in page.context["facts"]["Masks"]


def test_marks_are_taken_when_the_run_starts(owner, project, marked):
    submit(owner, project, FIXED)
    add_mark(marked["late"], owner.user, Event(12))
    Video.objects.filter(pk=marked["quiet"].pk).delete()
    run_jobs()
    document = run_json(Run.objects.get())
    assert [video["onset_frames"] for video in document["videos"]] == [[120], [96]]
    assert [(v["video"], v["cause"]) for v in document["left_out"]] == [
        ("quiet.mp4", "it was deleted")
    ]


def test_a_corrected_frame_rate_is_noticed(owner, project, marked, run):
    submit(owner, project, FIXED)
    project.videos.filter(name="quiet.mp4").update(given_fps=12)
    run_jobs()
    assert "frame rate was changed" in run_json(Run.objects.latest("pk"))["left_out"][0]["cause"]
    assert "The frame rate changed on quiet.mp4." in owner.get(run.get_absolute_url()).text


def test_bad_input_is_refused_before_any_job(owner, project, marked):
    add_tags([marked["scatter"]], ["alone"])
    add_tags([marked["quiet"]], ["calm"])
    store_counts(marked["late"], {0: 4})
    many = ",".join(map(str, range(5, 300)))
    for changes, message in [
        ({"tags": "alone"}, "Leave-one-out needs at least 2 reviewed videos, not 1."),
        ({"tags": "calm", "tune": "none"}, "A run needs onsets to find"),
        ({"trit-length-grid": many}, "The grid has 14,750 points; the limit is 10,000."),
        ({"trit-tolerance-grid": "2, x"}, "Tolerance, T must be a number"),
        ({"trit-length-grid": "3 4"}, "No point of the grid is possible."),
        ({"counter": "manual"}, "late.mp4 (its manual counts are unfinished: 1 of"),
        ({"strict_after": "-1"}, "The time after an onset must be from 0"),
        ({"period_s": "nan"}, "Seconds between samples: Enter a number."),
        ({"quiet_bins": "81"}, "a quiet bin must be from 0 to 80"),
    ]:
        response = submit(owner, project, {"detector": "trit"} | changes)
        assert response.status_code == 400
        assert message in response.text
    assert not Job.objects.filter(kind__endswith="run").exists()


def test_videos_without_marks_or_counts_are_listed(owner, project, marked):
    set_reviewed(marked["quiet"], owner.user, False)
    count_by_hand(marked["scatter"], project, 96)
    store_counts(marked["late"], {0: 4})
    run = finish(owner, project, FIXED | {"counter": "manual"})
    assert run.report("strict").summary.totals.f1 == 1
    page = owner.get(run.get_absolute_url()).text
    assert "Not reviewed yet:</span> quiet.mp4" in page
    assert "Its manual counts are unfinished" in page
    assert "Use as default" not in page

    store_counts(marked["scatter"], {0: 6})
    assert "The counts changed on scatter.mp4." in owner.get(run.get_absolute_url()).text


def test_a_job_left_with_too_few_videos_fails_and_says_why(owner, project, marked):
    url = submit(owner, project).url
    project.videos.exclude(name="late.mp4").delete()
    assert "Waiting for a worker" in owner.get(url).text
    run_jobs()
    page = owner.get(url).text
    assert "This run failed" in page
    assert "not 1. Left out: quiet.mp4, scatter.mp4 (it was deleted)." in page


def test_another_sampling_is_counted_and_can_become_the_default(owner, project, marked):
    changes = {"detector": "trit", "stride": "6", "direction": "break-up", "quiet_bins": "small"}
    run = finish(owner, project, changes | {"strict_after": "9"})
    video = owner.get(f"/runs/{run.pk}/videos/{marked['late'].pk}/?protocol=strict").json()
    assert (video["stride"], video["onsets_s"], video["protocol"]["after_s"]) == (6, [20], 9)
    assert len(video["settings"]["quiet_bins"]) == 8
    again = finish(owner, project, query=f"?like={run.pk}")
    assert again.recipe == run.recipe
    assert [KINDS[each.job.kind].lane for each in (run, again)] == [LONG, SHORT]

    owner.post(f"/runs/{run.pk}/adopt/", {"protocol": "strict"})
    project.refresh_from_db()
    assert (project.detector, project.stride) == ("trit", 6)
    assert project.method().settings == run.report("strict").groups[0].best


def test_someone_elses_alarms_are_scored_and_compared(owner, project, marked):
    scatter, late = marked["scatter"], marked["late"]
    first = from_alarms(owner, project, {scatter: [17.1, 2], late: []})
    document = run_json(first, "strict")
    assert [document["total"][key] for key in ("tp", "fp", "fn")] == [1, 1, 1]
    assert document["videos"][1]["alarm_frames"] == [12, 102]
    assert document["left_out"][0]["cause"] == "no alarms were sent for it"
    assert "Out of date" not in owner.get(first.get_absolute_url()).text

    library.rename(late, "renamed.mp4")
    second = from_alarms(owner, project, {scatter: [], late: [21]})
    compare = f"/projects/{project.pk}/runs/compare/?run={first.pk}"
    comparison = owner.get(f"{compare}&run={second.pk}").context["comparison"]
    assert [(each.video, each.onset.time_s) for each in comparison.gained] == [("renamed.mp4", 20)]
    assert [each.url for each in comparison.lost] == [
        f"/videos/{scatter.pk}/?run={second.pk}&frame=96"
    ]
    assert owner.get(compare).status_code == 400
    table = owner.get(f"{compare}&run={second.pk}").context["table"]
    assert [column.title for column in table.columns[1:4]] == ["Found", "Missed", "False"]
    assert ["renamed.mp4", 0, 1, 0, 1, 0, 0] in table.rows
    for time_s in -1, 99, float("nan"):
        with pytest.raises(InputError, match="no moment at"):
            from_alarms(owner, project, {scatter: [time_s]})


def test_the_papers_tables(owner, project, marked, add_video, tmp_path):
    write_scene(tmp_path / "early.mp4", Scene(16, (Incident(12, "scatter"),), seed=7, **SMALL))
    early = add_video(tmp_path / "early.mp4")
    add_mark(early, owner.user, Event(72))
    start = f"/projects/{project.pk}/paper-tables/"
    assert "not tagged frontal or lateral" in owner.post(start, follow=True).text
    assert not Run.objects.exists()

    add_tags([marked["scatter"], marked["quiet"]], ["frontal"])
    add_tags([marked["late"], early], ["lateral"])
    url = owner.post(start).url
    assert "Waiting for a worker" in owner.get(url).text
    run_jobs()
    page = owner.get(url)
    settings, frontal, lateral, pooled = page.context["tables"]
    assert len(settings.rows) == len(pooled.rows) == 6
    assert [{row[2] for row in table.rows} for table in (frontal, lateral, pooled)] == [
        {1},
        {2},
        {3},
    ]
    assert "Midpoint" in [column.title for column in pooled.columns]
    assert "The project has no manual counts" in page.text
    assert owner.get(f"/projects/{project.pk}/runs/").text.count("Leave-one-out, by tag") == 3
    assert owner.get(f"{url}downloads/tables.tex").text.count(r"\begin{tabular}") == 4
    assert owner.get(f"{url}downloads/tables.csv").text.count("(tagged lateral)") == 6
    add_mark(early, owner.user, Event(6))
    assert owner.get(f"{url}?out-of-date").text.count("The marks changed on early.mp4.") == 1
    early.tags.all().delete()
    notice = owner.get(f"{url}?out-of-date").text
    assert "early.mp4 would no longer be scored (it is not tagged frontal or lateral)." in notice


def test_counters_are_held_against_manual_counts(owner, project, marked):
    blobs = load_signals(marked["scatter"], "blobs", project.sampling)
    by_frame = zip(blobs.frames.tolist()[5:], blobs.counts.tolist()[5:], strict=True)
    store_counts(marked["scatter"], {frame: count + 2 for frame, count in by_frame})
    rows = owner.get(f"/projects/{project.pk}/counters/").context["pooled"].rows
    assert len(rows) == 6
    assert rows[0] == ["manual", "blobs", len(blobs) - 5, pytest.approx(1), 2]


def test_blind_labelling_hides_a_run_until_its_videos_are_finished(labeller, project, marked, run):
    Project.objects.update(blind=True)
    for path in "", f"videos/{marked['late'].pk}/", "downloads/scores.csv":
        assert labeller.get(f"/runs/{run.pk}/{path}").status_code == 403
    listed = labeller.get(f"/projects/{project.pk}/runs/").text
    assert "Hidden until you have finished" in listed
    assert 'class="number key"' not in listed
    assert "Labelling is blind" in submit(labeller, project, FIXED).text
    for video in marked.values():
        set_reviewed(video, labeller.user, True)
    assert labeller.get(run.get_absolute_url()).status_code == 200


def test_roles_stopping_and_deleting(owner, labeller, viewer, project, run):
    assert viewer.post(f"/runs/{run.pk}/repeat/").status_code == 403
    assert labeller.post(f"/runs/{run.pk}/adopt/").status_code == 403
    assert labeller.post(f"/runs/{run.pk}/delete/").status_code == 403
    repeated = labeller.post(f"/runs/{run.pk}/repeat/").url
    assert "This run was stopped" in labeller.post(f"{repeated}stop/", follow=True).text
    owner.post(f"{repeated}delete/")
    assert list(Run.objects.all()) == [run]


def test_the_list_makes_a_fixed_number_of_queries(owner, project, run):
    def queries():
        with CaptureQueriesContext(connection) as made:
            assert "Chance: shifted" in owner.get(f"/projects/{project.pk}/runs/").text
        return len(made)

    with_one = queries()
    finish(owner, project, FIXED)
    submit(owner, project, FIXED)
    assert queries() == with_one
