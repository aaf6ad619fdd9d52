from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from analysis.errors import InputError
from dashboard.projects.models import Role
from dashboard.teams.invitations import accept
from dashboard.teams.models import Invitation
from dashboard.upkeep.bin import bin_project
from tests.installation import PASSWORD

ACCOUNT = {"username": "labeller", "password": PASSWORD}


@pytest.fixture
def invite(owner, project):
    def invite(role=Role.LABELLER):
        page = owner.post(f"/projects/{project.pk}/team/", {"role": role, "days": 7})
        return page.context["address"]

    return invite


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def test_a_link_makes_one_account_in_the_project(invite, project, client):
    link = invite()
    assert project.name in client.get(link).text
    assert client.post(link, ACCOUNT, follow=True).context["project"] == project
    assert Client().post(link, ACCOUNT | {"username": "outsider"}).status_code == 404
    assert roles(project) == {"owner": Role.OWNER, "labeller": Role.LABELLER}
    assert not User.objects.get(username="labeller").is_superuser


def test_a_signed_in_account_joins_only_when_it_says_so(invite, project, outsider):
    link = invite(Role.VIEWER)
    outsider.get(link)
    assert "outsider" not in roles(project)
    outsider.post(link)
    assert roles(project)["outsider"] == Role.VIEWER


def test_a_link_raises_a_role_but_never_lowers_it(invite, project, owner, viewer):
    link = invite()
    owner.post(link)
    viewer.post(link)
    assert roles(project) == {"owner": Role.OWNER, "viewer": Role.LABELLER}


def test_of_two_who_hold_it_at_the_same_moment_one_gets_in(invite, project, outsider):
    invite()
    held_by_one, held_by_other = Invitation.objects.get(), Invitation.objects.get()
    accept(held_by_one, outsider.user)
    with pytest.raises(InputError, match="just been used"):
        accept(held_by_other, User.objects.create_user("viewer"))
    assert "viewer" not in roles(project)


@pytest.mark.parametrize(
    "fault", [{"password": "short"}, {"username": "OWNER"}, {"username": "a b"}]
)
def test_a_refused_account_leaves_the_link_usable(invite, client, fault):
    link = invite()
    assert client.post(link, ACCOUNT | fault).context["form"].errors
    assert client.post(link, ACCOUNT).status_code == 302


@pytest.mark.parametrize("end", ["expiry", "revocation", "deletion of the project"])
def test_a_link_ends_with(end, invite, owner, project, client):
    link = invite()
    if end == "expiry":
        Invitation.objects.update(expires_at=timezone.now())
    elif end == "revocation":
        owner.post(f"/invitations/{Invitation.objects.get().pk}/revoke/")
    else:
        bin_project(project)
    assert client.post(link, ACCOUNT).status_code == 404
    assert User.objects.count() == 1


def test_the_link_is_not_stored_and_uses_the_public_address(invite, settings):
    settings.PUBLIC_URL = "https://tritwatch.example.org"
    link = urlsplit(invite())
    assert link.netloc == "tritwatch.example.org"
    assert link.path.split("/")[2] not in str(Invitation.objects.values()[0])
