import re
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.core.cache import cache
from django.test import Client

from dashboard.accounts.models import Token
from dashboard.projects.access import create_project
from dashboard.projects.models import Role
from tests.dashboard.teamwork import script_of
from tests.installation import PASSWORD

NEW = "another long password"
TWICE = {"new_password1": NEW, "new_password2": NEW}


def sign_in(name, password):
    return Client().post("/accounts/login/", {"username": name, "password": password}).status_code


def follow_reset(address):
    client = Client()
    opened = client.get(urlsplit(address).path)
    return client.post(opened.url, TWICE) if opened.status_code == 302 else opened


@pytest.fixture
def administrator(owner):
    User.objects.filter(pk=owner.user.pk).update(is_superuser=True)
    return owner


@pytest.fixture
def mail(settings, mailoutbox):
    cache.clear()
    settings.SENDS_MAIL, settings.PUBLIC_URL = True, "https://tritwatch.example.org"
    return mailoutbox


def reset_address(administrator, person):
    asked = {"account": person.user.pk, "action": "reset"}
    return administrator.post("/accounts/", asked).context["reset"]["address"]


def test_ten_wrong_passwords_pause_that_account_only(owner, outsider):
    assert [sign_in("owner", "wrong") for _ in range(10)] == [200] * 9 + [429]
    assert sign_in("owner", PASSWORD) == 429
    assert sign_in("outsider", PASSWORD) == 302


def test_changing_the_password_takes_the_old_one_and_signs_other_browsers_out(owner):
    elsewhere = Client()
    elsewhere.post("/accounts/login/", {"username": "owner", "password": PASSWORD})
    change = TWICE | {"form": "password"}
    assert owner.post("/accounts/me/", change | {"old_password": "wrong"}).status_code == 200
    assert elsewhere.get("/").status_code == 200
    assert owner.post("/accounts/me/", change | {"old_password": PASSWORD}).status_code == 302
    assert (owner.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert (sign_in("owner", PASSWORD), sign_in("owner", NEW)) == (200, 302)


def test_an_administrators_link_works_once_and_lifts_the_pause(administrator, outsider):
    for _ in range(10):
        sign_in("outsider", "wrong")
    address = reset_address(administrator, outsider)
    assert follow_reset(address).url == "/"
    assert follow_reset(address).status_code == 404
    assert sign_in("outsider", NEW) == 302


def test_a_reset_link_expires(administrator, outsider, settings):
    address = reset_address(administrator, outsider)
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert follow_reset(address).status_code == 404


def test_a_disabled_account_loses_its_session_and_its_tokens(administrator, outsider):
    script = script_of(outsider)
    administrator.post("/accounts/", {"account": outsider.user.pk, "action": "disable"})
    assert (outsider.get("/").status_code, script.get("/api/v1/projects").status_code) == (302, 401)
    administrator.post("/accounts/", {"account": outsider.user.pk, "action": "enable"})
    assert sign_in("outsider", PASSWORD) == 302


def test_disabling_an_only_owner_takes_a_new_one(administrator, outsider, labeller):
    alone = create_project(outsider.user, "Alone")
    shared = create_project(outsider.user, "Shared")
    shared.memberships.create(user=administrator.user, role=Role.OWNER)
    asked = {"account": outsider.user.pk, "action": "disable"}
    assert "only owner of 1 project" in administrator.post("/accounts/", asked).text
    administrator.post("/accounts/", asked | {"heir": outsider.user.pk})
    assert outsider.get("/").status_code == 200

    administrator.post("/accounts/", asked | {"heir": labeller.user.pk})
    assert outsider.get("/").status_code == 302
    owned = labeller.user.memberships.filter(role=Role.OWNER)
    assert [each.project for each in owned] == [alone]


def test_administrators_cannot_disable_themselves(administrator):
    administrator.post("/accounts/", {"account": administrator.user.pk, "action": "disable"})
    assert User.objects.get().is_active


def test_without_mail_the_page_points_to_the_administrator(client, owner, mailoutbox):
    User.objects.update(email="owner@example.org")
    page = client.post("/accounts/forgotten/", {"email": "owner@example.org"})
    assert b"administrator" in page.content
    assert mailoutbox == []


def test_setting_the_mail_address_takes_the_password(owner, mail):
    asked = {"form": "mail", "email": "owner@example.org"}
    owner.post("/accounts/me/", asked | {"password": "wrong"})
    assert User.objects.get().email == ""
    owner.post("/accounts/me/", asked | {"password": PASSWORD})
    assert User.objects.get().email == "owner@example.org"


def test_a_mailed_link_ignores_the_host_header_and_is_not_sent_again_at_once(client, owner, mail):
    User.objects.update(email="owner@example.org")
    for address in "owner@example.org", "OWNER@example.org", "nobody@example.org":
        sent = client.post("/accounts/forgotten/", {"email": address}, HTTP_HOST="localhost")
        assert sent.url == "/accounts/login/"
    [message] = mail
    assert (
        follow_reset(re.search(r"https://tritwatch\.example\.org/\S+", message.body)[0]).url == "/"
    )
    assert sign_in("owner", NEW) == 302


def test_a_token_is_shown_once_stored_hashed_and_revocable(owner):
    key = owner.post("/accounts/me/", {"form": "token", "name": "notebook"}).context["key"]
    script = Client(headers={"Authorization": f"Bearer {key}"})
    assert key[3:] not in str(Token.objects.values()[0]) + owner.get("/accounts/me/").text
    assert script.get("/api/v1/projects").status_code == 200
    assert Token.objects.get().used_on
    owner.post(f"/accounts/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/v1/projects").status_code == 401


def test_a_token_opens_no_page_and_a_session_opens_no_endpoint(owner):
    assert script_of(owner).get("/accounts/me/").status_code == 302
    assert owner.get("/api/v1/projects").status_code == 401
