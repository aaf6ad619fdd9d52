"""A run as one HTML file, made from the same templates, styles and scripts as its page."""

import base64
import json
import posixpath
import re
import secrets
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.safestring import mark_safe

from dashboard.assets import ICONS, PLOTLY
from dashboard.runs.models import Run
from dashboard.runs.page import report_context

STYLES = ("css/base.css", "css/components.css", "css/runs.css")
ENTRY = "js/runs/report.js"
RELATIVE_IMPORT = re.compile(r'(?<=from ")\.[^"]+(?=")')


def offline_report(run: Run, protocol: str) -> str:
    """It holds every protocol's results, `protocol` first, and no footage."""
    reports = {
        name: render_to_string("runs/report.html", report_context(run, run.report(name), {}, None))
        for name in dict.fromkeys([protocol, *run.recipe.protocols])
    }
    own_files = {
        "styles": "\n".join(map(_read, STYLES)),
        "icons": _read(ICONS),
        "plotly": _read(PLOTLY),
        "import_map": json.dumps({"imports": _modules(ENTRY)}),
    }
    context = {name: mark_safe(text) for name, text in own_files.items()}
    html = render_to_string(
        "sharing/offline.html",
        {"run": run, "reports": reports, "entry": ENTRY, "nonce": secrets.token_hex(16), **context},
    )
    return html.replace(f'<use href="{static(ICONS)}#', '<use href="#')


def _read(name: str) -> str:
    return Path(str(finders.find(name))).read_text("utf-8")


def _modules(name: str) -> dict[str, str]:
    """A module and its imports as data: addresses, from which relative paths do not resolve."""
    modules = {}

    def include(relative: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0]))
        modules.update(_modules(imported))
        return imported

    source = RELATIVE_IMPORT.sub(include, _read(name))
    encoded = base64.b64encode(source.encode()).decode()
    return modules | {name: f"data:text/javascript;charset=utf-8;base64,{encoded}"}
