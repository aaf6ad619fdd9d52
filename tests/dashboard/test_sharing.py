import csv
import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from analysis.events import Event
from dashboard.labels.marks import add_mark
from dashboard.projects.models import Project
from dashboard.sharing.guard import LIMITS
from dashboard.sharing.latex import escaped
from dashboard.sharing.models import Link
from dashboard.videos import library
from dashboard.videos.tags import add_tags
from tests.dashboard.run_fixtures import finish
from tests.dashboard.run_fixtures import marked as marked
from tests.dashboard.run_fixtures import run as run

HOSTILE = "=<b onclick=x>%{y}$a_b^c&#~"


@pytest.fixture
def visitor():
    cache.clear()
    yield Client()
    cache.clear()


def share(owner, run, **choices):
    page = owner.post(f"/runs/{run.pk}/links/", {"days": 7} | choices, follow=True)
    return re.search(r"/shared/[\w-]{43}/", page.text)[0]


def test_a_link_shows_scores_and_no_footage(owner, visitor, marked, run):
    url, video = share(owner, run), marked["late"].pk
    page = visitor.get(f"{url}?protocol=strict")
    assert "Chance levels" in page.text
    assert "strict (2 s before" in page.text
    assert "/videos/" not in page.text
    assert page["Referrer-Policy"] == "no-referrer"
    assert "noindex" in page["X-Robots-Tag"]
    assert "no-store" in page["Cache-Control"]
    for path in "", "files/copy.mp4", "files/poster.jpg", "files/strip.jpg":
        assert visitor.get(f"{url}videos/{video}/{path}").status_code == 404


def test_footage_is_limited_to_the_runs_own_videos(owner, visitor, project, marked):
    add_tags([marked["late"]], ["shown"])
    run = finish(owner, project, {"tune": "none", "tags": "shown"})
    url = share(owner, run, with_footage="on")
    shown, other = (f"{url}videos/{marked[name].pk}/" for name in ("late", "quiet"))
    assert shown in visitor.get(url).text
    assert "copy.mp4#t=20.08" in visitor.get(f"{shown}?frame=120").text
    assert visitor.get(f"{shown}files/copy.mp4", headers={"Range": "bytes=0-9"}).status_code == 206
    for refused in other, f"{other}files/copy.mp4", f"{shown}files/info.npz":
        assert visitor.get(refused).status_code == 404
    project.videos.update(duration_s=None)
    assert visitor.get(shown).status_code == 404
    project.videos.update(duration_s=26, binned_at=timezone.now())
    assert visitor.get(f"{shown}files/copy.mp4").status_code == 404
    assert visitor.get(url).status_code == 200


def test_a_link_that_only_this_computer_can_open_says_so(owner, run):
    share(owner, run)
    page = f"/runs/{run.pk}/links/"
    assert "only on this computer" in owner.get(page, headers={"Host": "localhost:8000"}).text
    assert "only on this computer" not in owner.get(page).text


def test_a_link_ends(owner, labeller, visitor, run):
    assert labeller.post(f"/runs/{run.pk}/links/", {"days": 7}).status_code == 403
    revoked, expired, live = (share(owner, run) for _ in range(3))
    first, second, _ = Link.objects.order_by("pk")
    assert labeller.post(f"/links/{first.pk}/revoke/").status_code == 403
    owner.post(f"/links/{first.pk}/revoke/")
    Link.objects.filter(pk=second.pk).update(expires_at=timezone.now())
    assert [visitor.get(url).status_code for url in (revoked, expired, live)] == [404, 404, 200]
    User.objects.update(is_active=False)
    assert visitor.get(live).status_code == 404
    User.objects.update(is_active=True)
    Project.objects.update(binned_at=timezone.now())
    assert visitor.get(live).status_code == 404


def test_one_address_is_limited_even_with_wrong_tokens(visitor):
    answers = [visitor.get("/shared/wrong/").status_code for _ in range(LIMITS["pages"] + 1)]
    assert answers == [404] * LIMITS["pages"] + [429]
    assert visitor.get("/shared/wrong/", REMOTE_ADDR="127.0.0.2").status_code == 404


def test_downloads_agree_with_the_page_and_carry_chance(viewer, run):
    def download(name):
        return viewer.get(f"/runs/{run.pk}/downloads/{name}?protocol=strict")

    summary = run.report("strict").summary
    held_out, tuned = list(csv.DictReader(io.StringIO(download("scores.csv").text)))[-2:]
    assert float(held_out["f1"]) == summary.totals.f1
    assert float(held_out["midpoint_f1"]) == summary.chance.midpoint_f1
    assert "optimistic" in tuned["tuning"]
    assert tuned["shifted_f1"]
    document = download("results.json").json()
    assert document["total"] == summary.totals.to_json()
    assert document["tuned_on_all"]["chance"]["midpoint_f1"] == summary.chance.midpoint_f1
    assert "late.mp4,120,20.0,onset" in download("alarms.csv").text
    assert "F1 & 95\\% interval & Shifted & p & Midpoint" in download("tables.tex").text
    assert download("other.txt").status_code == 404


def test_names_stay_text(owner, visitor, project, marked):
    library.rename(marked["late"], HOSTILE)
    add_tags([marked["late"]], [HOSTILE])
    add_mark(marked["late"], owner.user, Event(60, label="</script><b onclick=x>"))
    run = finish(owner, project, {"tune": "none"})
    downloads = f"/runs/{run.pk}/downloads"
    for page in (
        owner.get(run.get_absolute_url()),
        owner.get(f"/projects/{project.pk}/runs/new/"),
        owner.get(f"/projects/{project.pk}/counters/"),
        owner.get(f"{downloads}/report.html"),
        visitor.get(share(owner, run)),
    ):
        assert "<b onclick" not in page.text
        assert "&lt;b onclick" in page.text
    assert f"'{HOSTILE}" in owner.get(f"{downloads}/scores.csv").text
    latex = owner.get(f"{downloads}/tables.tex").text
    assert r"\%\{y\}\$a\_b\textasciicircum{}c\&\#\textasciitilde{} &" in latex


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[1] *", "{[}1{]} {*}"),
        ("a--b\n\nc", "a-{}-b c"),
    ],
)
def test_latex_escapes(text, latex):
    assert escaped(text) == latex
