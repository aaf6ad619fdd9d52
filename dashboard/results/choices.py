"""The method, settings and protocol that a page's address asks for.

`?detector=trit&counter=flow&trit.tolerance=4&protocol=strict`. What is left out is the project's.
"""

from typing import Any

from django import forms
from django.http import QueryDict

from analysis.methods import Method
from analysis.sampling import Sampling
from analysis.scoring import Protocol
from dashboard.projects.fields import stride_field
from dashboard.projects.models import Project
from dashboard.web import cleaned


class _Numbers(forms.Form):
    before_s = forms.FloatField(required=False)
    after_s = forms.FloatField(required=False)
    period_s = forms.FloatField(required=False)
    stride = stride_field()


def chosen_method(project: Project, query: QueryDict, detector: str = "") -> Method:
    method = project.method(detector or query.get("detector", ""), query.get("counter", ""))
    prefix = f"{method.detector.name}."
    changes: dict[str, Any] = {
        key.removeprefix(prefix): query.get(key) for key in query if key.startswith(prefix)
    }
    for name, value in changes.items():
        if isinstance(method.settings.get(name), list):
            changes[name] = value.replace(",", " ").split()
    return method.with_settings(changes)


def chosen_protocol(project: Project, query: QueryDict) -> Protocol:
    numbers = cleaned(_Numbers(query))
    protocol = project.protocol(query.get("protocol", ""))
    return protocol.with_window(numbers["before_s"], numbers["after_s"])


def chosen_sampling(project: Project, query: QueryDict) -> Sampling:
    numbers = cleaned(_Numbers(query))
    if numbers["period_s"] is None:
        stride = numbers["stride"]
        return project.sampling if stride is None else Sampling(project.period_s, stride)
    return Sampling(numbers["period_s"], numbers["stride"])
