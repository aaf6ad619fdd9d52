from django.contrib.auth.models import User

from dashboard.accounts.first_account import first_account_path
from dashboard.demo import ensure_demo
from dashboard.projects.models import Project
from tests.installation import PASSWORD

ACCOUNT = {"username": "owner", "password": PASSWORD}


def test_the_link_makes_one_administrator_with_a_project_and_then_stops_working(client):
    link = first_account_path()
    assert client.post(link, ACCOUNT).url == Project.objects.get().get_absolute_url()
    assert User.objects.get().is_superuser
    assert client.post(link, ACCOUNT | {"username": "outsider"}).status_code == 404
    assert first_account_path() is None


def test_a_guessed_link_does_not_work(client):
    assert client.post("/accounts/first/guess/", ACCOUNT).status_code == 404


def test_a_weak_password_is_refused(client):
    assert b"too short" in client.post(first_account_path(), ACCOUNT | {"password": "abc"}).content
    assert not User.objects.exists()


def test_the_first_account_gets_the_demo(client):
    ensure_demo()
    ensure_demo()
    landing = client.post(first_account_path(), ACCOUNT, follow=True)
    assert landing.context["project"] == Project.objects.get()
    assert b"These clips are simulated" in landing.content
