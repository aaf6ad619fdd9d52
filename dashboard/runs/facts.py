"""A run's recipe and inputs in words."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from analysis.detectors import DETECTORS
from analysis.methods import COUNTER_TITLES
from analysis.scoring import Protocol
from dashboard.runs.models import Run
from dashboard.runs.recipe import TUNE_TITLES, Recipe


def caption(recipe: Recipe, setting: str) -> str:
    """Such as "Tolerance, T"."""
    captions = {p.name: p.caption for p in DETECTORS[recipe.detector].parameters}
    return captions.get(setting, setting.replace("_", " ").capitalize())


def symbol(recipe: Recipe, setting: str) -> str:
    symbols = {p.name: p.symbol for p in DETECTORS[recipe.detector].parameters}
    return symbols.get(setting) or caption(recipe, setting)


def in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return str(value)


def chosen_in_words(recipe: Recipe, settings: Mapping[str, Any]) -> str:
    """The settings that tuning chose, such as "T = 3, L = 15, t* = 0.85"."""
    return ", ".join(f"{symbol(recipe, name)} = {settings[name]}" for name in recipe.axes)


def facts(run: Run, protocol: Protocol) -> dict[str, str]:
    recipe, scored = run.recipe, run.scored.values()
    tagged = f", tagged {' or '.join(recipe.tags)}" if recipe.tags else ""
    return {
        "Videos": f"{len(scored):,}{tagged}",
        "Onsets": f"{sum(len(entry.onsets) for entry in scored):,}",
        "Marks by": _with_counts(entry.whose for entry in scored),
        "Protocol": str(protocol),
        **(
            {"Detector": f"{recipe.detector} (alarms sent from outside)"}
            if recipe.is_external
            else _method_facts(run)
        ),
        "Software": f"Tritwatch {run.version}",
    }


def _method_facts(run: Run) -> dict[str, str]:
    recipe, method = run.recipe, run.recipe.method
    found = {"Detector": method.detector.title}
    if method.uses_counter:
        found["Counter"] = f"{COUNTER_TITLES[recipe.counter]} ({recipe.counter})"
    found["Sampling"] = str(recipe.sampling)
    found["Masks"] = _with_counts(entry.mask or "none" for entry in run.scored.values())
    apart = f"; {' and '.join(recipe.group_tags)} each on its own" if recipe.group_tags else ""
    found["Tuning"] = TUNE_TITLES[recipe.tune] + apart
    found |= {caption(recipe, name): f"tried {in_words(v)}" for name, v in recipe.axes.items()}
    return found | {caption(recipe, name): in_words(v) for name, v in recipe.settings.items()}


def _with_counts(names: Iterable[str]) -> str:
    counts = Counter(names).most_common()
    if len(counts) == 1:
        return counts[0][0]
    return ", ".join(f"{name} ({videos:,})" for name, videos in counts)
