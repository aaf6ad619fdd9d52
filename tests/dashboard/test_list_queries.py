"""Lists make the same number of queries however many rows they show."""

from dashboard.accounts.tokens import issue_token
from dashboard.projects.access import create_project
from dashboard.projects.models import Role
from dashboard.runs.actions import repeat
from dashboard.teams.invitations import invite
from dashboard.upkeep.bin import bin_project
from dashboard.videos.tags import add_tags
from tests.dashboard.conftest import person, run_jobs
from tests.dashboard.teamwork import label
from tests.dashboard.who_may import READS
from tests.dashboard.world import World

LISTS = {
    *("project-list", "video-list", "labels", "scores", "review", "run-list", "run-links", "bin"),
    *("team", "assignments", "agreement", "settle", "comments", "video-marks", "account"),
    *("accounts", "api:projects", "api:videos", "api:marks", "api:runs", "api:scores"),
}


def query_counts(world):
    counts = {}
    for ask, allowed in READS:
        if ask.route in LISTS:
            response = world.send(allowed[-1], ask)
            assert response.status_code == 200
            counts[ask.route, ask.query] = len(response.queries)
    return counts


def grow(world, video, name):
    project, owner, newcomer = world.project, world.owner, person(name)
    repeat(world.run, owner.user)
    run_jobs()
    project.memberships.create(user=newcomer.user, role=Role.LABELLER)
    invite(project, owner.user, Role.VIEWER, 1)
    issue_token(owner.user, name)
    create_project(owner.user, name)
    bin_project(create_project(owner.user, name))
    add_tags([video], [name])
    video.assignees.add(owner.user, newcomer.user)
    world.video.comments.create(author=newcomer.user, frame=1, text=name)
    label(world.video, newcomer, 96, label=world.text)
    for client in owner, newcomer:
        label(video, client, 20)
        label(video, client, 40)


def test_more_rows_take_no_more_queries(video, add_video, clips, owner, labeller, viewer):
    world = World(video, owner, labeller, viewer)
    grow(world, add_video(clips["late"]), "second-labeller")
    few = query_counts(world)
    grow(world, add_video(clips["quiet"]), "third-labeller")
    assert {route for route, _ in few} == LISTS
    assert {key: n for key, n in query_counts(world).items() if n > few[key]} == {}
