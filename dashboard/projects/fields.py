"""Form fields that a project's settings and a new run have in common."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from analysis.limits import MAX_FRAMES
from analysis.methods import COUNTER_TITLES
from analysis.scoring import PROTOCOLS, Protocol

COUNTER_CHOICES = {name: f"{title} ({name})" for name, title in COUNTER_TITLES.items()}
PROTOCOL_CHOICES = {name: name.title() for name in PROTOCOLS}


def stride_field(help_text: str = "") -> forms.IntegerField:
    label = "Or frames between samples, F"
    return forms.IntegerField(
        label=label, required=False, max_value=MAX_FRAMES, help_text=help_text
    )


def window_fields(protocols: Iterable[Protocol]) -> dict[str, forms.Field]:
    """Both ends of each protocol's window, such as `paper_before` and `paper_after`."""
    fields: dict[str, forms.Field] = {}
    for protocol in protocols:
        for side, seconds in ("before", protocol.before_s), ("after", protocol.after_s):
            label = f"{protocol.name.title()}: seconds {side} an onset"
            fields[f"{protocol.name}_{side}"] = forms.FloatField(
                label=label,
                initial=f"{seconds:.15g}",
                widget=forms.NumberInput({"aria-label": label}),
            )
    return fields


def typed_windows(values: Mapping[str, Any]) -> dict[str, tuple[float, float]]:
    """What was typed into `window_fields`, by protocol."""
    return {name: (values[f"{name}_before"], values[f"{name}_after"]) for name in PROTOCOLS}
