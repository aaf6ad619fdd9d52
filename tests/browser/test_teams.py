import re

from playwright.sync_api import expect

from tests.browser.video_page import go_to, open_video, press, resting_frame, saved_marks
from tests.installation import PASSWORD

MARKUP = "<xss><b>bold"


def invite(owner):
    owner.get_by_role("link", name="Team", exact=True).click()
    owner.get_by_role("button", name="Create invitation").click()
    return owner.get_by_label("Invitation link").input_value()


def mark_and_finish(page, url, *frames):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    open_video(page, url)
    expect(page.locator("#mark-list li")).to_have_count(0)
    expect(page.locator("#charts")).to_be_hidden()
    assert page.request.get(f"{url}results/alarms/").status == 403
    for frame in frames:
        go_to(page, frame)
        press(page, "1")
    assert saved_marks(page) == list(frames)
    assert [address for address in asked if f"{url}results/" in address] == []
    page.get_by_role("button", name="Reviewed").click()
    expect(page.locator("#time-charts")).to_be_visible()


def comment(page, frame, text):
    go_to(page, frame)
    press(page, "c")
    page.keyboard.type(text)
    press(page, "Enter")
    expect(page.locator("#comments ol")).to_contain_text(text)


def test_two_label_blind_settle_run_and_share(site, page, open_page, add_videos, clips, tmp_path):
    named = tmp_path / f"{MARKUP}.mp4"
    named.write_bytes(clips["scatter"].read_bytes())
    url = add_videos(named)["videos"][0]["url"]
    owner = open_video(page, url)
    owner.get_by_role("link", name="Settings").click()
    owner.get_by_label("Label blind").check()
    owner.get_by_label("Classes").fill(MARKUP)
    owner.get_by_role("button", name="Save settings").click()
    expect(owner.get_by_text("Settings saved.")).to_be_visible()

    invited = open_page(base_url=site.url)
    invited.goto(invite(owner))
    invited.get_by_label("Username").fill("invited")
    invited.get_by_label("Password").fill(PASSWORD)
    invited.get_by_role("button", name="Create account and join").click()
    invited.wait_for_url(re.compile("/projects/"))
    owner.get_by_role("link", name="Assignments").click()
    for name in "owner", "invited":
        owner.get_by_role("checkbox", name=name).check()
    owner.get_by_role("button", name="Give to each").click()
    expect(owner.get_by_text("invited: to do")).to_be_visible()

    invited.reload()
    expect(invited.locator("#videos")).to_contain_text("Left for you")

    mark_and_finish(owner, url, 90)
    comment(owner, 90, MARKUP)
    mark_and_finish(invited, url, 30, 96)
    expect(invited.locator("#mark-list li")).to_have_count(3)
    invited.locator(".pins button").click()
    expect(invited.locator("#comments ol")).to_contain_text(MARKUP)
    assert resting_frame(invited) == 90
    expect(invited.locator("xss")).to_have_count(0)
    invited.close()

    owner.get_by_role("link", name="Team", exact=True).click()
    owner.get_by_role("link", name="Agreement").click()
    expect(owner.locator("#pairs")).to_contain_text("1.00 s")
    owner.get_by_role("link", name="Settle 1 video").click()
    agreed = owner.get_by_role("region", name="Agreed").locator(".mark .muted")
    owner.get_by_role("button", name="Use only these marks, by invited").click()
    expect(agreed).to_have_text(["#30", "#96"])
    owner.get_by_role("button", name="Drop the mark at frame 30").click()
    expect(agreed).to_have_text(["#96"])
    owner.locator(".lane").get_by_role("button", name="at frame 90").click()
    assert resting_frame(owner) == 90
    press(owner, ".", "m")
    expect(agreed).to_have_text(["#91", "#96"])
    press(owner, "Delete")
    owner.get_by_role("button", name="Settle", exact=True).click()
    expect(owner.locator("#settled")).to_be_visible()
    expect(agreed).to_have_text(["#96"])
    expect(owner.locator("xss")).to_have_count(0)

    owner.get_by_role("link", name="Runs", exact=True).click()
    owner.get_by_role("link", name="New run").first.click()
    owner.get_by_role("radio", name="Fixed settings").check()
    owner.get_by_role("button", name="Start the run").click()
    owner.get_by_role("link", name="Share").click()
    owner.get_by_role("button", name="Create link").click()

    visitor = open_page()
    visitor.goto(owner.get_by_label("Address of the link").input_value())
    expect(visitor.get_by_text("the agreed marks").first).to_be_visible()
    expect(visitor.locator(".js-plotly-plot").filter(has_text=MARKUP).first).to_be_visible()
    expect(visitor.locator("xss, video")).to_have_count(0)
    assert visitor.request.get(f"{site.url}{url}files/poster.jpg", max_redirects=0).status == 302


def test_the_api_docs_work_without_the_internet(site, open_page):
    page, addresses = open_page(), []
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(f"{site.url}/api/v1/docs")
    page.get_by_text("List Projects").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.get_by_text("Send a personal token")).to_be_visible()
    assert all(address.startswith((site.url, "data:")) for address in addresses)
