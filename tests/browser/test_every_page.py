"""The demo's pages, and an empty project's: accessible, within the screen, and free of errors."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.waiting import PATIENCE_S
from tests.installation import PASSWORD, Installation
from tests.support import AWKWARD_VIDEOS

TABS = ["", "labels/", "scores/", "review/", "runs/", "team/", "team/agreement/", "counters/"]
# What shows that a page's script has finished drawing it.
DRAWN = {
    "/videos/1/": "#histogram .main-svg",
    "/projects/1/review/": "#why .sentence",
    "/videos/1/settle/": "#settle:visible",
    "/runs/1/": ".js-plotly-plot .xtick",
}
PAGES = [
    *(f"/projects/{project}/{tab}" for project in (1, 2) for tab in TABS),
    *(f"/projects/1/{tab}" for tab in ("settings/", "runs/new/", "team/assignments/")),
    *(f"/videos/{video}/" for video in (1, 6, 7)),
    *("/videos/1/settle/", "/runs/1/", "/runs/1/links/"),
    *("/", "/accounts/me/", "/accounts/", "/bin/", "/status/", "/nothing/"),
]


@pytest.fixture(scope="module")
def demo(browser, tmp_path_factory):
    """Project 1 is the demo, with a run, a failed video and one with no rate. 2 is empty."""
    with Installation(tmp_path_factory.mktemp("demo")).start("--demo") as site:
        page = browser.new_page(base_url=site.url)
        page.set_default_timeout(PATIENCE_S * 1000)
        page.goto(site.first_account_url)
        page.get_by_label("Username").fill("owner")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Create account").click()
        expect(page.get_by_text("These clips are simulated")).to_be_visible()
        site.wait_for_jobs()
        expect(page.locator("tr[data-state=ready]")).to_have_count(5)
        expect(page.locator("#headline")).to_contain_text("5 reviewed videos")
        bad = [AWKWARD_VIDEOS / name for name in ("text.mp4", "raw_no_rate.h264")]
        page.locator("#chooser").set_input_files(bad)
        expect(page.locator("tr[data-state=needs_rate]")).to_be_visible()
        expect(page.locator("tr[data-state=failed]")).to_be_visible()
        page.goto("/projects/1/runs/new/")
        page.get_by_role("button", name="Start the run").click()
        expect(page.get_by_role("region", name="Headline")).to_be_visible()
        page.goto("/")
        page.get_by_label("Name of a new project").fill("Empty")
        page.get_by_role("button", name="Create project").click()
        expect(page.get_by_text("Drop videos here")).to_be_visible()
        signed_in = {"base_url": site.url, "storage_state": page.context.storage_state()}
        page.close()
        yield signed_in


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 820)])
def test_every_page_is_accessible_and_fits(demo, open_page, scheme, width):
    page = open_page(**demo, color_scheme=scheme, viewport={"width": width, "height": 900})
    faults = []
    for path in PAGES:
        page.goto(path)
        page.wait_for_selector(DRAWN.get(path, "h1"))
        faults += [
            (path, found["id"], found["nodes"][0]["html"][:120])
            for found in Axe().run(page).response["violations"]
            if found["impact"] in ("serious", "critical")
        ]
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((path, "wider than the screen"))
    assert faults == []
