"""The API of a running installation: the example from the docs, and generated requests."""

import os
import re
import subprocess
import sys
from uuid import UUID

import pytest

from tests.installation import Installation
from tests.support import ROOT

IS_LONG = "TRITWATCH_TEST_LONG_SEARCH" in os.environ
PHASES, EXAMPLES = ("examples,coverage,fuzzing", "150") if IS_LONG else ("examples,fuzzing", "8")
CONFIGURATION = """
[parameters]
"path.project_id" = 1
"path.video_id" = 1
"path.run_id" = 1
"path.mark_id" = "{mark_id}"
"path.upload_id" = "{upload_id}"
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("api")).start() as site:
        site.token = site.shell(
            "from dashboard.accounts.tokens import issue_token\n"
            "print(issue_token(User.objects.create_user('owner'), 'tests'))"
        ).strip()
        yield site


def run(site, *command):
    environment = os.environ | {"TOKEN": site.token, "NO_PROXY": "127.0.0.1"}
    options = {"cwd": site.folder, "env": environment, "capture_output": True, "text": True}
    result = subprocess.run([sys.executable, *command], **options, timeout=1800)
    assert result.returncode == 0, result.stdout + result.stderr + site.log.read_text()
    return result.stdout


@pytest.fixture(scope="module")
def example_output(site, clips):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    return run(site, "-c", example, site.url, clips["scatter"], "16.0")


def test_the_example_in_the_docs_uploads_waits_and_reads_f1(example_output):
    ours, theirs = (float(line.split()[-1]) for line in example_output.splitlines())
    assert ours > 0
    # One of its two alarms hits the only onset.
    assert theirs == pytest.approx(2 / 3)


def test_schemathesis_finds_no_server_error(site, example_output):
    """On the example's project, so that requests get past the 404. What deletes it comes last."""
    [mark], [upload] = (
        site.rows("SELECT id FROM labels_mark"),
        site.rows("SELECT id FROM videos_upload"),
    )
    ids = {"mark_id": UUID(mark.id), "upload_id": UUID(upload.id)}
    (site.folder / "schemathesis.toml").write_text(CONFIGURATION.format(**ids))
    command = ["-m", "schemathesis.cli", "run", f"{site.url}/api/v1/openapi.json"]
    command += ["--header", f"Authorization: Bearer {site.token}", "--checks", "not_a_server_error"]
    command += ["--phases", PHASES, "--seed", "1", "--max-examples", EXAMPLES]
    for selection in "--exclude-method", "--include-method":
        print(run(site, *command, selection, "DELETE"))
    assert "Traceback" not in site.log.read_text()
