"""Walks every URL as everyone, against the table in who_may.py."""

import re

import pytest
from django.urls import resolve

from dashboard.api.root import api
from tests.dashboard.who_may import EVERYONE, MEMBERS, RULES, SIGNED_IN
from tests.dashboard.world import Ask, World, routes

FROM_SCRIPT = {"X-Requested-With": "tests"}
# Reading may store these: what was worked out on the way, and that a token was used.
WRITE = re.compile(
    r'(INSERT INTO|UPDATE|DELETE FROM) "(?!results_storedalarms|accounts_token" SET)'
)


@pytest.fixture
def world(video, owner, labeller, viewer):
    return World(video, owner, labeller, viewer)


def send(world, who, ask):
    """The status, and whether anything was written."""
    response = world.send(who, ask, FROM_SCRIPT)
    assert "default-src 'self'" in response["Content-Security-Policy"]
    return response.status_code, any(map(WRITE.match, response.queries))


def refusals(who, allowed):
    """Someone outside a project must not even learn that a thing exists."""
    if who not in SIGNED_IN:
        return {401, 404}
    return {404} if who not in MEMBERS and "owner" in allowed else {403, 404}


def test_the_table_names_every_url_and_every_api_operation():
    names = [name for name, _ in {(name, str(pattern)) for name, pattern in routes()}]
    assert len(names) == len(set(names)), "Two URLs share a name"
    assert {ask.route for ask, _ in RULES} == set(names)
    listed = {(ask.route, ask.method) for ask, _ in RULES}
    for path, operations in api.get_openapi_schema()["paths"].items():
        example = re.sub(r"{(mark|upload)_id}", "00000000-0000-0000-0000-000000000000", path)
        route = resolve(re.sub(r"{\w+}", "1", example)).view_name
        assert {(route, method.upper()) for method in operations} <= listed


def test_everyone_may_do_what_the_table_says_and_no_more(world):
    faults = []
    for ask, allowed in RULES:
        for who in EVERYONE:
            status, wrote = send(world, who, ask)
            if who in allowed:
                # Most of the forms are sent empty, which is noticed only after access is granted.
                is_right = status < 400 or (status == 400 and ask.method == "POST")
            else:
                is_right = status in refusals(who, allowed) and not wrote
            if not is_right:
                faults.append(f"{who}: {status} for {ask}")
    assert not faults, "\n".join(faults)


def test_methods_that_the_table_leaves_out_change_nothing(world):
    listed = {(ask.route, ask.method) for ask, _ in RULES}
    examples = {ask.route: ask.instead for ask, _ in RULES}
    faults = [
        (route, method)
        for route, instead in examples.items()
        for method in ("GET", "POST", "DELETE")
        if (route, method) not in listed
        and send(world, "owner", Ask(route, method, instead=instead))[1]
    ]
    assert not faults, str(faults)
