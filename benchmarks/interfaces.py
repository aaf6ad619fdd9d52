"""A fresh installation, reached as its users reach it: by page, by API and by command."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import requests

from benchmarks.harness import Figure, median_seconds
from tests.installation import Installation
from tests.visitor import Visitor

PATIENCE_S = 1800
ISSUE_TOKEN = """
from dashboard.accounts.tokens import issue_token
print(issue_token(User.objects.get(username="owner"), "benchmark"))
"""

Action: TypeAlias = Callable[[], object]
# Seconds, by what was done.
Timings: TypeAlias = dict[str, float]


class Interfaces:
    """`page` sends what a page's forms and scripts send; drawing is timed in `player`."""

    def __init__(self, site: Installation) -> None:
        self.site, self.page = site, Visitor(site)
        self._script = requests.Session()
        self._script.trust_env = False
        self._script.headers["Authorization"] = f"Bearer {site.shell(ISSUE_TOKEN).strip()}"

    def api(self, method: str, path: str, **options: Any) -> requests.Response:
        url = f"{self.site.url}/api/v1/{path.removeprefix('/api/v1').lstrip('/')}"
        answer = self._script.request(method, url, timeout=PATIENCE_S, **options)
        answer.raise_for_status()
        return answer

    def import_on_page(self, project: str, labels: Path) -> None:
        """Drops the file, waits for its preview and confirms it."""
        imports = f"{project}labels/imports/"
        self.page.post(imports, files={"file": (labels.name, labels.read_bytes())})
        confirm = re.findall(r'action="(/label-imports/\d+/)"', self.page.get(imports).text)[0]
        self.page.post(confirm, {"action": "import"})

    def import_by_api(self, project: str, labels: Path) -> None:
        self.api("POST", f"{project}labels", files={"file": (labels.name, labels.read_bytes())})


@contextmanager
def fresh_installation() -> Iterator[Interfaces]:
    with TemporaryDirectory() as folder, Installation(Path(folder)).start() as site:
        site.add_accounts("owner")
        yield Interfaces(site)


def timed(actions: Mapping[str, Action], repeats: int) -> Timings:
    return {what: median_seconds(action, repeats) for what, action in actions.items()}


def side_by_side(
    by_size: Mapping[str, Timings], goals_s: Mapping[str, float] | None = None
) -> Iterator[Figure]:
    """A figure for each action on the last and largest input, beside the smaller ones."""
    *smaller, largest = by_size
    for what, seconds in by_size[largest].items():
        others = (f"{size}: {1000 * by_size[size][what]:,.0f} ms" for size in smaller)
        growth = f"{seconds / by_size[smaller[0]][what]:.1f}x the smallest"
        goal_s = (goals_s or {}).get(what)
        yield Figure(
            f"{what}, {largest}",
            1000 * seconds,
            "ms",
            at_most=goal_s and 1000 * goal_s,
            detail="; ".join([*others, growth]),
        )
