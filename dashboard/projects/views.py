from django import forms
from django.db.models import Count, F, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from dashboard.projects.access import create_project, projects_of
from dashboard.projects.models import MAX_NAME_LENGTH, Role
from dashboard.web import Request, cleaned


class NewProjectForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)


def project_list(request: Request) -> HttpResponse:
    if request.method == "POST":
        name = cleaned(NewProjectForm(request.POST))["name"]
        return redirect(create_project(request.user, name))
    projects = projects_of(request.user).annotate(
        own_role=F("memberships__role"),
        video_count=Count("videos", filter=Q(videos__binned_at=None)),
    )
    rows = [(project, Role(project.own_role).label) for project in projects.order_by("name", "pk")]
    return render(request, "projects/list.html", {"rows": rows})
