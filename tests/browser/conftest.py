import json
import shutil
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.installation import PASSWORD, Installation
from tests.support import require

QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


# Playwright's event loop must be gone before Django's own tests run in this thread.
@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = require(next(filter(None, map(shutil.which, names)), None), "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    """One running product for all browser tests. Each test makes its own project in it."""
    with Installation(tmp_path_factory.mktemp("site")).start() as installation:
        installation.add_accounts("owner", "labeller", "viewer", "outsider")
        yield installation


@pytest.fixture
def open_page(browser):
    """Opens pages, each in a browser profile of its own. A script error fails the test."""
    contexts, errors = [], []

    def note(message):
        # Chromium logs every refused request, and tests cause those on purpose.
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("console", note)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def sign_in(site, open_page):
    def sign_in(name, **options):
        page = open_page(base_url=site.url, **options)
        page.goto("/accounts/login/")
        page.get_by_label("Username").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("/")
        return page

    return sign_in


@pytest.fixture
def page(sign_in):
    return sign_in("owner")


@pytest.fixture(scope="package")
def add_videos(site):
    """Adds files to a new project of the owner's, and returns `add --json` once they are ready."""

    def add_videos(*paths):
        project = ["--project", f"Project {uuid.uuid4().hex[:6]}", "--owner", "owner"]
        return json.loads(site.run("add", *paths, *project, "--wait", "--json").stdout)

    return add_videos
