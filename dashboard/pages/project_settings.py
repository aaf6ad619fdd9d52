"""A project's Settings page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from analysis.detectors import DETECTORS
from analysis.errors import InputError
from analysis.sampling import DEFAULT_PERIOD_S, Sampling
from analysis.scoring import PROTOCOLS
from dashboard.labels.marks import MAX_LABEL_LENGTH
from dashboard.projects.access import fetch
from dashboard.projects.fields import (
    COUNTER_CHOICES,
    PROTOCOL_CHOICES,
    stride_field,
    typed_windows,
    window_fields,
)
from dashboard.projects.models import Project, Role
from dashboard.results.alarms import methods_of
from dashboard.videos.processing import recount
from dashboard.web import Request

MAX_CLASSES = 50


class SettingsForm(forms.ModelForm[Project]):
    classes = forms.CharField(help_text="With commas between. The keys 1 to 9 mark the first nine.")
    detector = forms.ChoiceField(choices={name: each.title for name, each in DETECTORS.items()})
    counter = forms.ChoiceField(label="Counter for the trit descriptor", choices=COUNTER_CHOICES)
    period_s = forms.FloatField(
        label="Seconds between samples",
        required=False,
        widget=forms.NumberInput({"placeholder": "2/3"}),
        help_text="Changing the sampling counts every video again.",
    )
    stride = stride_field("The paper takes 20, at 30 frames a second.")
    protocol_name = forms.ChoiceField(label="Protocol", choices=PROTOCOL_CHOICES)
    blind = forms.BooleanField(
        label="Label blind",
        required=False,
        help_text="Labellers see other people's marks, the alarms and the curves only after they "
        "finish a video. So do owners, on videos assigned to them.",
    )

    class Meta:
        model = Project
        fields = [
            "name",
            "classes",
            "blind",
            "detector",
            "counter",
            "period_s",
            "stride",
            "protocol_name",
        ]

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, instance=project, initial={"classes": ", ".join(project.classes)})
        if project.period_s == DEFAULT_PERIOD_S:
            self.initial["period_s"] = None
        self.fields |= window_fields(map(project.protocol, PROTOCOLS))

    def clean_classes(self) -> list[str]:
        parts = filter(None, (part.strip() for part in self.cleaned_data["classes"].split(",")))
        classes = list({name.casefold(): name for name in parts}.values())
        if not 0 < len(classes) <= MAX_CLASSES or max(map(len, classes)) > MAX_LABEL_LENGTH:
            raise forms.ValidationError(
                f"Give 1 to {MAX_CLASSES} classes of at most {MAX_LABEL_LENGTH} characters each."
            )
        return classes

    def clean_period_s(self) -> float:
        period_s: float | None = self.cleaned_data["period_s"]
        return DEFAULT_PERIOD_S if period_s is None else period_s

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        try:
            Sampling(given["period_s"], given["stride"])
            self.instance.windows = typed_windows(given)
            for name, window_s in self.instance.windows.items():
                PROTOCOLS[name].with_window(*window_s)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


def project_settings(request: Request, project_id: int) -> HttpResponse:
    project = fetch(request.user, Project, Role.OWNER, pk=project_id)
    if key := request.POST.get("reset"):
        project.method_settings.pop(key, None)
        project.save(update_fields=["method_settings"])
        return redirect("project-settings", project.pk)
    # The form writes into its instance even when it is invalid, so it gets one of its own.
    form = SettingsForm(request.POST or None, Project.objects.get(pk=project.pk))
    if form.is_valid():
        with transaction.atomic():
            if form.save().sampling != project.sampling:
                recount(project.videos.all())
        messages.success(request, "Settings saved.")
        return redirect("project-settings", project.pk)
    methods = [method for method in methods_of(project) if method.key in project.method_settings]
    context = {"project": project, "form": form, "tuned": methods}
    return render(request, "projects/settings.html", context)
