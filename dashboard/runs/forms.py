"""The new-run form. A detector's fields are made from its parameters."""

import re
from typing import Any

from django import forms
from django.http import QueryDict

from analysis.descriptor import small_variation_bins
from analysis.detectors import DETECTORS
from analysis.detectors.base import Detector
from analysis.detectors.trit_rule import DIRECTIONS
from analysis.errors import InputError
from analysis.sampling import Sampling
from analysis.scoring import PROTOCOLS
from dashboard.labels.truth import labellers
from dashboard.projects.fields import (
    COUNTER_CHOICES,
    PROTOCOL_CHOICES,
    stride_field,
    typed_windows,
    window_fields,
)
from dashboard.projects.models import Project
from dashboard.runs.recipe import TUNE_TITLES, Recipe, recipe_for
from dashboard.videos.tags import project_tags

SMALL = "small"
TAKEN_AS_TYPED = ("detector", "counter", "tune", "tags", "group_tags", "labeller", "protocol")


def _listed(text: str) -> list[str]:
    return re.findall(r"[^\s,;\[\]]+", text)


class RunForm(forms.Form):
    detector = forms.ChoiceField(
        choices=[(name, each.title) for name, each in DETECTORS.items()], widget=forms.RadioSelect
    )
    counter = forms.ChoiceField(choices=COUNTER_CHOICES)
    quiet_bins = forms.CharField(
        label="More bins to count as quiet",
        required=False,
        help_text=f'Bin numbers, or "{SMALL}" for those of small variations.',
    )
    direction = forms.ChoiceField(
        label="Alarm on",
        choices=[(d, "break-up and formation" if d == "both" else f"{d} only") for d in DIRECTIONS],
    )
    tune = forms.ChoiceField(choices=TUNE_TITLES, widget=forms.RadioSelect)
    period_s = forms.FloatField(label="Seconds between samples")
    stride = stride_field()
    protocol = forms.ChoiceField(choices=PROTOCOL_CHOICES, widget=forms.RadioSelect)

    def __init__(self, project: Project, data: QueryDict | None, like: Recipe | None) -> None:
        """It starts from the recipe `like`, or else from the project's defaults."""
        super().__init__(data)
        self.project, self.like = project, like or recipe_for(project)
        tags = [(name, name) for name in project_tags(project)]
        for name in "tags", "group_tags":
            self.fields[name] = forms.MultipleChoiceField(
                choices=tags, required=False, widget=forms.CheckboxSelectMultiple
            )
        people = labellers(project.videos.all())
        self.fields["labeller"] = forms.ChoiceField(
            label="Whose marks",
            choices=[("", "The project's ground truth"), *zip(people, people, strict=True)],
            required=False,
        )
        self.initial = self.like.model_dump() | vars(self.like.sampling)
        self.initial["period_s"] = round(self.like.sampling.period_s, 4)
        self.fields |= window_fields(self.like.protocols.values())
        for detector in DETECTORS.values():
            self._add_settings(detector)

    def _add_settings(self, detector: Detector) -> None:
        settings = dict(self.project.method(detector.name, self.like.counter).settings)
        axes: dict[str, Any] = {p.name: p.grid for p in detector.parameters}
        if detector.name == self.like.detector:
            settings |= self.like.settings
            axes = self.like.axes or axes
        for parameter in detector.parameters:
            name = f"{detector.name}-{parameter.name}"
            for field, label in (name, "value"), (f"{name}-grid", "values to try"):
                widget = forms.TextInput({"aria-label": f"{parameter.caption}: {label}"})
                self.fields[field] = forms.CharField(required=False, widget=widget)
            self.initial[name] = settings[parameter.name]
            self.initial[f"{name}-grid"] = ", ".join(map(str, axes.get(parameter.name, ())))
        if "direction" in settings:
            self.initial["direction"] = settings["direction"]
            self.initial["quiet_bins"] = ", ".join(map(str, settings["quiet_bins"]))

    def parameter_rows(self) -> list[tuple[Detector, list[tuple[str, Any, Any]]]]:
        """For each detector, every parameter's caption, value field and grid field."""
        return [
            (
                detector,
                [
                    (p.caption, self[f"{name}-{p.name}"], self[f"{name}-{p.name}-grid"])
                    for p in detector.parameters
                ],
            )
            for name, detector in DETECTORS.items()
        ]

    def protocol_rows(self) -> list[tuple[Any, ...]]:
        """Each protocol's radio button, the protocol, and the fields of its window."""
        return [
            (choice, protocol, self[f"{name}_before"], self[f"{name}_after"])
            for choice, (name, protocol) in zip(self["protocol"], PROTOCOLS.items(), strict=True)
        ]

    def recipe(self) -> Recipe:
        """For a valid form. Raises InputError for what only the detector can judge."""
        values = self.cleaned_data
        detector = DETECTORS[values["detector"]]
        settings, axes = {}, {}
        for parameter in detector.parameters:
            name = f"{detector.name}-{parameter.name}"
            if values["tune"] != "none" and (typed := _listed(values[f"{name}-grid"])):
                axes[parameter.name] = typed
            elif values[name]:
                settings[parameter.name] = parameter.parse(values[name])
        if "direction" in detector.settings():
            settings |= self._trit_settings(settings, axes)
        return recipe_for(
            self.project,
            settings=settings,
            axes=axes,
            sampling=Sampling(self._period_s(), values["stride"]),
            windows=typed_windows(values),
            **{name: values[name] for name in TAKEN_AS_TYPED},
        )

    def _period_s(self) -> float:
        """2/3 s is shown rounded. Taking that back as typed would count every video afresh."""
        typed_s: float = self.cleaned_data["period_s"]
        exact_s = (self.like.sampling.period_s, self.project.period_s)
        return next((each for each in exact_s if round(each, 4) == typed_s), typed_s)

    def _trit_settings(self, settings: dict[str, Any], axes: dict[str, Any]) -> dict[str, Any]:
        bins: list[Any] = _listed(self.cleaned_data["quiet_bins"].lower())
        if bins and "half_width" in axes:
            raise InputError("A bin's number depends on the half-width, W, so W cannot be tuned.")
        if bins == [SMALL]:
            usual = self.project.method("trit", self.cleaned_data["counter"]).settings
            bins = small_variation_bins({**usual, **settings}["half_width"])
        return {"quiet_bins": bins, "direction": self.cleaned_data["direction"]}
