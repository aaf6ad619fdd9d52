"""A project with one of everything that has a URL, and a way to request any URL in it."""

from base64 import b64encode
from datetime import timedelta
from http.cookies import SimpleCookie
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from dashboard.accounts.resets import reset_path
from dashboard.accounts.tokens import issue_token
from dashboard.labels.changes import account_key
from dashboard.labels.manual_counts import counts_by_sample, store_counts
from dashboard.projects.access import create_project, fetch
from dashboard.projects.models import Project, Role
from dashboard.runs.actions import run_from_alarms, start_run
from dashboard.runs.recipe import recipe_for
from dashboard.teams.invitations import invite
from dashboard.upkeep.bin import bin_project, bin_videos
from dashboard.videos import library, uploads
from dashboard.videos.tags import add_tags
from tests.dashboard.conftest import person, run_jobs
from tests.dashboard.teamwork import JSON, bare_videos, label

LINK_HOLDERS = ("link with footage", "link", "revoked link")


class Ask(NamedTuple):
    """One request. `instead` names other things of the world to fill the URL's arguments with."""

    route: str
    method: str = "GET"
    query: str = ""
    form: dict | None = None
    json: dict | None = None
    instead: dict | None = None


def routes(patterns=None, prefix=""):
    """Every URL's name and pattern."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(pattern, "url_patterns"):
            inner = f"{pattern.namespace}:" if pattern.namespace else prefix
            yield from routes(pattern.url_patterns, inner)
        else:
            yield prefix + str(pattern.name), pattern.pattern


class World:
    """Everything in it that a user can name is called `text`."""

    def __init__(self, video, owner, labeller, viewer, text="words"):
        self.video, self.owner, self.labeller, self.text = video, owner, labeller, text
        self.project = fetch(owner.user, Project, Role.OWNER, pk=video.project_id)
        administrator = person("administrator")
        User.objects.filter(pk=administrator.user.pk).update(is_superuser=True)
        people = owner, labeller, viewer, person("outsider"), administrator
        self.people = {client.user.username: client for client in people}
        self.keys = {name: issue_token(client.user, text) for name, client in self.people.items()}
        self.patterns, self.client = dict(routes()), Client()
        self.things = {"project_id": video.project_id, "video_id": video.pk}
        for add in self._name, self._label, self._run, self._leave_pending, self._bin:
            add()

    def _name(self):
        project, video, text = self.project, self.video, self.text
        project.name, project.classes = text, [text]
        project.save()
        library.rename(video, text.replace("/", "") + ".mp4")
        add_tags([video], [text])
        project.masks.create(name=text, polygons=[[[0, 0], [0.1, 0], [0, 0.1]]])

    def _label(self):
        video, owner, text = self.video, self.owner, self.text
        [mark] = label(video, owner, 96, label=text, note=text)
        store_counts(video, dict.fromkeys(counts_by_sample(video, self.project.sampling), 3))
        comment = video.comments.create(author=owner.user, frame=96, text=text)
        own = video.comments.create(author=self.labeller.user, frame=3, text=text)
        self.things |= {"mark_id": mark.pk, "comment_id": comment.pk, "labellers_comment": own.pk}

    def _run(self):
        project, user = self.project, self.owner.user
        paper = project.paper_tables.create()
        recipe = recipe_for(project, detector="trit", tune="none")
        self.run = start_run(project, user, recipe, paper)
        external = run_from_alarms(project, user, self.text, {self.video: [2, 17]})
        run_jobs()
        tomorrow = timezone.now() + timedelta(days=1)
        links = {
            holder: external.links.create(expires_at=tomorrow, with_footage=holder != "link")
            for holder in LINK_HOLDERS
        }
        self.owner.post(reverse("link-revoke", args=[links["revoked link"].pk]))
        self.links = {holder: link.token for holder, link in links.items()}
        self.things |= {"run_id": self.run.pk, "external_run": external.pk}
        self.things |= {"tables_id": paper.pk, "link_id": links["link"].pk}

    def _leave_pending(self):
        project, owner, user, text = self.project, self.owner.user, self.labeller.user, self.text
        content = f"video,frame\n{self.video.name},5\n".encode()
        self.things |= {
            "upload_id": uploads.begin(project, user, "more.mp4", 1000).pk,
            "import_id": project.label_imports.create(
                user=user, file_name=text, content=content
            ).pk,
            "key": invite(project, owner, Role.VIEWER, 1, text).split("/")[2],
            "invitation_id": project.invitations.get().pk,
            "member_id": project.memberships.get(user=user).pk,
            "owners_membership": project.memberships.get(user=owner).pk,
            "token_id": user.tokens.get().pk,
        }
        self.things["uidb64"], self.things["reset_key"] = reset_path(
            User.objects.get(pk=user.pk)
        ).split("/")[3:5]

    def _bin(self):
        [video], project = bare_videos(self.project, 1), create_project(self.owner.user, self.text)
        for name, role in ("labeller", Role.LABELLER), ("viewer", Role.VIEWER):
            project.memberships.create(user=self.people[name].user, role=role)
        bin_videos(self.project.videos.filter(pk=video.pk))
        bin_project(project)
        self.things |= {"binned_video": video.pk, "binned_project": project.pk}

    def send(self, who, ask, headers=None):
        """Whatever the request changes in the database is undone. `.queries` lists its SQL."""
        things = self.things | {"token": self.links.get(who, "guessed")}
        things |= {name: things.get(other, other) for name, other in (ask.instead or {}).items()}
        arguments = {name: things[name] for name in self.patterns[ask.route].converters}
        url = f"{reverse(ask.route, kwargs=arguments)}?{ask.query.format(**things)}"
        described = f"filename {b64encode(b'new.mp4').decode()}"
        headers = {"Upload-Length": "9", "Upload-Metadata": described} | (headers or {})
        self.client.cookies, json = SimpleCookie(), ask.json
        if client := self.people.get(who):
            self.client.cookies["sessionid"] = client.cookies["sessionid"].value
            if ask.route.startswith("api:"):
                headers["Authorization"] = f"Bearer {self.keys[who]}"
            elif json is not None:
                json = {"account": account_key(client.user)} | json
        queries = []

        def note(execute, sql, *rest):
            queries.append(sql)
            return execute(sql, *rest)

        # Shared links have a rate limit.
        cache.clear()
        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = self._request(ask, url, json, headers)
            transaction.set_rollback(True)
        response.queries = queries
        return response

    def _request(self, ask, url, json, headers):
        send = getattr(self.client, ask.method.lower())
        if json is not None:
            return send(url, json, JSON, headers=headers)
        if ask.method == "PATCH":
            kind = "application/offset+octet-stream"
            return send(url, b"a chunk", kind, headers=headers | {"Upload-Offset": "0"})
        for value in (ask.form or {}).values():
            if hasattr(value, "seek"):
                value.seek(0)
        return send(url, ask.form, headers=headers) if ask.form else send(url, headers=headers)
