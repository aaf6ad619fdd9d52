"""The Assignments page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from analysis.errors import InputError
from dashboard.labels.models import Review
from dashboard.projects.access import fetch
from dashboard.projects.models import Project, Role
from dashboard.teams import assignments
from dashboard.videos.models import Video
from dashboard.videos.tags import project_tags
from dashboard.web import Request, cleaned, ticked_ids

VIDEOS_PER_PAGE = 100
TAGGED = "tag:"


class AssignmentForm(forms.Form):
    action = forms.ChoiceField(choices=[(a, a) for a in ("assign", "split", "unassign")])
    per_video = forms.IntegerField(min_value=1, required=False)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.project = project
        scopes = {
            "all": "All videos",
            "unassigned": "Videos that nobody has yet",
            **{TAGGED + tag: f"Videos tagged {tag}" for tag in project_tags(project)},
            "ticked": "The videos ticked below",
        }
        labellers = User.objects.filter(
            memberships__project=project, memberships__role__gte=Role.LABELLER
        )
        self.fields["scope"] = forms.ChoiceField(label="Videos", choices=scopes)
        self.fields["people"] = forms.MultipleChoiceField(
            choices=list(labellers.order_by("username").values_list("pk", "username")),
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "choose at least one."},
        )

    def videos(self, ticked: list[int]) -> QuerySet[Video]:
        videos, scope = self.project.videos.all(), self.cleaned_data["scope"]
        if scope == "ticked":
            return videos.filter(pk__in=ticked)
        if scope == "unassigned":
            return videos.filter(assignees=None)
        return videos if scope == "all" else videos.filter(tags__name=scope.removeprefix(TAGGED))


def assignment_page(request: Request, project_id: int) -> HttpResponse:
    if request.method == "POST":
        return _act(request, fetch(request.user, Project, Role.OWNER, pk=project_id))
    project = fetch(request.user, Project, Role.VIEWER, pk=project_id)
    reviews = Review.objects.filter(agreed=False).exclude(author=None).select_related("author")
    videos = project.videos.prefetch_related("assignees", "tags", Prefetch("reviews", reviews))
    page = Paginator(videos, VIDEOS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "form": AssignmentForm(project, None),
        "page": page,
        "rows": [(video, _people_of(video)) for video in page],
    }
    return render(request, "teams/assignments.html", context)


def _people_of(video: Video) -> list[tuple[str, bool]]:
    """Everyone who has it or has finished it, and whether they have finished."""
    waiting = {person.username: False for person in video.assignees.all()}
    return sorted((waiting | {str(review.author): True for review in video.reviews.all()}).items())


def _act(request: Request, project: Project) -> HttpResponse:
    form = AssignmentForm(project, request.POST)
    asked = cleaned(form)
    videos = form.videos(ticked_ids(request.POST, "video"))
    people = list(User.objects.filter(pk__in=asked["people"]).order_by("username"))
    if not (count := videos.count()):
        raise InputError("That choice holds no video.")
    match asked["action"]:
        case "assign":
            assignments.assign(videos, people)
            done = "Gave {} to {}."
        case "split":
            assignments.split(videos, people, asked["per_video"] or 1)
            done = "Split {} among {}."
        case _:
            assignments.unassign(videos, people)
            done = "Took {} back from {}."
    names = ", ".join(person.username for person in people)
    messages.success(request, done.format(f"{count} video{pluralize(count)}", names))
    return redirect(request.get_full_path())
