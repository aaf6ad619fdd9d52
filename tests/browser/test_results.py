"""Sliders, explanations and the review queue."""

from playwright.sync_api import expect

from tests.browser.charts import trace
from tests.browser.video_page import open_video, resting_frame
from tests.browser.waiting import eventually


def test_a_slider_redraws_the_alarms_and_its_address_shows_the_same(
    page, sign_in, add_videos, clips
):
    url = add_videos(clips["scatter"])["videos"][0]["url"]
    open_video(page, f"{url}?frame=96")
    page.keyboard.press("m")
    page.get_by_role("button", name="Trit", exact=True).click()
    expect(page.locator("[data-score=Recall]")).to_have_text("1.00")
    page.get_by_label("Threshold, t*").fill("0.05")
    page.get_by_label("Window length, L").fill("30")
    expect(page.locator("[data-score=Recall]")).to_have_text("0.00")
    expect(page.locator("[data-score=Precision]")).to_have_text("\N{EN DASH}")

    colleague = sign_in("owner")
    colleague.goto(page.url)
    expect(colleague.get_by_label("Window length, L")).to_have_value("30")
    assert trace(colleague, "trit threshold")["y"] == [0.05, 0.05]
    assert trace(colleague, "Trit alarms")["x"] == []

    page.get_by_label("Window length, L").fill("4")
    expect(page.locator("#verdict-notes")).to_contain_text("more than twice the half-width")
    page.reload()
    page.get_by_role("link", name="Use the project's settings").click()
    expect(page.locator("[data-score=Recall]")).to_have_text("1.00")


def test_extra_quiet_bins_stay_in_view_and_go_when_the_half_width_changes(page, add_videos, clips):
    page.goto(add_videos(clips["scatter"])["videos"][0]["url"])
    page.get_by_role("button", name="Adjust trit").click()
    page.get_by_text("Fewer false alarms").click()
    page.get_by_role("button", name="Count small variations as quiet").click()
    page.reload()
    bins = page.get_by_label("Also quiet: bins")
    expect(bins).to_be_visible()
    expect(bins).not_to_have_value("")
    with page.expect_response("**/alarms/*half_width=1*") as answer:
        page.get_by_label("Half-width, W").fill("1")
    assert answer.value.ok
    expect(bins).to_have_value("")


def test_a_small_laptop_shows_the_player_and_every_chart_at_once(sign_in, add_videos, clips):
    page = sign_in("owner", viewport={"width": 1280, "height": 720})
    page.goto(add_videos(clips["scatter"])["videos"][0]["url"])
    expect(page.locator("#time-charts")).to_be_in_viewport(ratio=1)
    expect(page.locator("#histogram")).to_be_in_viewport(ratio=1)


def test_selecting_an_alarm_plays_it_and_says_why(page, add_videos, clips):
    open_video(page, add_videos(clips["scatter"])["videos"][0]["url"] + "?detector=trit")
    alarm_s = trace(page, "Trit alarms")["x"][0]
    page.locator("#alarm-buttons button").first.click()
    expect(page.locator("#why")).to_contain_text("the quiet share dropped to")
    counts = page.locator("#why .counts td")
    expect(counts).to_have_count(15)
    assert resting_frame(page) == round(alarm_s * 6)
    page.wait_for_url(f"**frame={round(alarm_s * 6)}*")
    expect(page.locator(".boxes > div")).to_have_count(int(counts.last.text_content()))

    @eventually
    def histogram_has_caught_up():
        quiet, unquiet = (trace(page, name, "#histogram") for name in ("quiet", "unquiet"))
        assert (quiet["x"], sum(quiet["y"]) + sum(unquiet["y"])) == ([40], 11)


def test_the_review_queue_is_worked_through_by_keyboard(page, add_videos, clips):
    project_url = add_videos(clips["late"], clips["scatter"])["project_url"]
    page.goto(f"{project_url}review/")
    expect(page.locator("#to-do")).to_have_text("2 alarms left to decide")
    expect(page.locator("#why .sentence")).not_to_be_empty()
    expect(page.locator("#queue .still canvas")).to_have_count(2)
    page.keyboard.type("na drill\nx")
    expect(page.locator("#moment-title")).to_contain_text("scatter.mp4")
    page.keyboard.press("2")
    expect(page.locator("#to-do")).to_have_text("Every alarm is decided")
    page.keyboard.press("k")
    expect(page.locator("#decided")).to_contain_text("Dismissed by owner: a drill")
    page.keyboard.press("u")
    expect(page.locator("#to-do")).to_have_text("1 alarm left to decide")
    page.keyboard.press("o")
    expect(page.locator("#why")).to_contain_text("Why the alarm at")
    page.goto(f"{project_url}labels/")
    expect(page.locator("main tbody tr")).to_have_count(1)
    expect(page.locator("main tbody tr")).to_contain_text("fight")


def test_thinning_hides_no_peak_and_bridges_no_gap(page):
    points = page.evaluate(
        """async () => {
            const app = document.querySelector("script[src$='app.js']").src;
            const { thin } = await import(new URL("results/thinning.js", app));
            const timesS = Array.from({ length: 50000 }, (_, sample) => sample);
            const values = timesS.map((sample) => ({ 777: 99, 31234: -5 })[sample] ?? sample % 3);
            values.fill(null, 700, 710).fill(null, 31235, 31240).fill(null, 40000, 40100);
            return thin(timesS, values, new Set([20000]), { startS: 0, endS: 50000 }, 500);
        }"""
    )
    drawn = list(zip(points["x"], points["y"], strict=True))
    assert len(drawn) <= 1010
    assert {(777, 99), (31234, -5)} <= set(drawn)
    assert [time_s for time_s, value in drawn if value is None] == [20000, 40000]


def test_thinning_drops_only_alarms_that_another_would_cover(page):
    kept = page.evaluate(
        """async (alarms) => {
            const app = document.querySelector("script[src$='app.js']").src;
            const { thinAlarms } = await import(new URL("results/thinning.js", app));
            const given = alarms.map(([timeS, kind]) => ({ timeS, kind }));
            return thinAlarms(given, { startS: 100, endS: 1100 }, 100).map(({ timeS }) => timeS);
        }""",
        [[99, "hit"], [100, "false"], [104, "hit"], [108, "false"], [111, "false"], [1100, "hit"]],
    )
    assert kept == [100, 104, 111, 1100]
