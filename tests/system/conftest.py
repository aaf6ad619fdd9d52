import pytest

from tests.installation import Installation
from tests.system.work import Work
from tests.team_server import TeamServer

MODES = {"embedded": Installation, "team": TeamServer}
QUICK_RECOVERY = {"TRITWATCH_LEASE_S": "4", "TRITWATCH_SWEEP_S": "1"}


@pytest.fixture(scope="module", params=MODES)
def site(request, tmp_path_factory):
    with MODES[request.param](tmp_path_factory.mktemp(request.param), **QUICK_RECOVERY) as site:
        site.start().add_accounts("owner")
        yield site


@pytest.fixture
def fresh(tmp_path):
    """An embedded installation that has never been started."""
    with Installation(tmp_path) as site:
        yield site


@pytest.fixture
def work(site):
    work = Work(site).marked()
    yield work
    work.let_go()
