"""The report in a real browser, offline."""

import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from test_report import HOSTILE, LIBRARY

import wayout
from wayout.report import replay

CHROMIUM = shutil.which("chromium")
QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]
SHUT, SECOND_GROUP = [0xC0, 0x18, 0x2C], [0xD5, 0x5E, 0x00]

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        arguments = ["--no-first-run", *(f"--disable-{feature}" for feature in QUIET)]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


@pytest.fixture(scope="module")
def result():
    return wayout.run(LIBRARY)


@contextmanager
def opened(browser, result, folder, width=1100):
    """The report's page, which must ask for nothing but itself and complain of nothing."""
    path, requests, complaints = folder / "report.html", [], []
    wayout.write_report(result, path)
    with browser.new_context(offline=True, viewport={"width": width, "height": 900}) as context:
        page = context.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.goto(path.as_uri())
        expect(page.locator(".clock")).to_have_text("0.0 s")
        yield page
    assert complaints == []
    assert requests == [path.as_uri()]


@pytest.fixture
def page(browser, result, tmp_path):
    with opened(browser, result, tmp_path) as page:
        yield page


def scrub(page, time):
    page.get_by_label("Time", exact=True).fill(str(time))


def pixels(page, colour):
    """How many of the canvas's pixels have exactly this colour."""
    return page.locator("canvas").evaluate(
        """(canvas, colour) => {
            const { width, height } = canvas, copy = new OffscreenCanvas(width, height).getContext("2d");
            copy.drawImage(canvas, 0, 0);
            const { data } = copy.getImageData(0, 0, width, height);
            return data.filter((_, i) => i % 4 === 0 && colour.every((value, j) => data[i + j] === value)).length;
        }""",
        colour,
    )


def picture(page):
    return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_it_plays_to_the_time_of_the_summary(page):
    expect(page.locator(".tally")).to_have_text("0 out, 60 inside")
    page.locator(".rate").select_option("100×")
    page.get_by_role("button", name="Play").click()
    time = page.locator("#time").inner_text()
    expect(page.locator(".clock")).to_have_text(time, timeout=20_000)
    expect(page.locator(".tally")).to_have_text("60 out, 0 inside")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    for section in ("#exits", "#clear", "#distance"):
        expect(page.locator(section)).to_contain_text(time)


def test_scrubbing_shows_the_head_counts_of_the_run_even_when_thinned(browser, result, tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "MOST_SAMPLES", 300)
    there = result.trajectories.query("abs(time - 20) < 0.01")["floor"].value_counts()
    with opened(browser, result, tmp_path) as page:
        expect(page.locator("#thinned")).to_contain_text("draws only")
        scrub(page, 20)
        counts = [str(there["الطابق"]), str(there["west stair"]), str(there["一层"]), ""]
        expect(page.locator(".floors button span")).to_have_text(counts)


def test_floor_colour_and_zoom(page):
    expect(page.get_by_role("button", name="الطابق")).to_have_attribute("aria-pressed", "true")
    assert pixels(page, SECOND_GROUP) == 0
    page.get_by_label("Colour by").select_option("group")
    expect(page.locator(".legend span")).to_have_text([HOSTILE, "读者"])
    assert pixels(page, SECOND_GROUP) > 0
    whole = picture(page)
    page.get_by_label("Zoom in").click()
    zoomed = picture(page)
    page.locator("canvas").drag_to(page.locator("canvas"), target_position={"x": 50, "y": 50})
    assert len({whole, zoomed, picture(page)}) == 3
    page.get_by_role("button", name="Fit").click()
    assert picture(page) == whole
    page.get_by_role("button", name="一层").click()
    assert pixels(page, SECOND_GROUP) == 0
    page.get_by_label("Colour by").select_option("exit")
    expect(page.locator(".legend span")).to_have_text(["东出口", HOSTILE])


def test_the_keyboard_reaches_the_moment_an_exit_shuts(page):
    page.get_by_label("Colour by").select_option("group")
    scrub(page, 9)
    page.locator("canvas").press("ArrowDown")
    assert pixels(page, SHUT) == 0
    page.locator("canvas").press("ArrowRight")
    expect(page.locator(".clock")).to_have_text("10.0 s")
    assert pixels(page, SHUT) > 0


def test_unpacking_gives_back_the_trajectories(page, result):
    x, y, speed, floor = page.evaluate("""async () => {
        const source = document.querySelector("script[type=module]").textContent.replace(/^new Replay.*/m, "");
        const { unpack } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
        const run = await unpack(document.getElementById("frames").textContent);
        return [[...run.x], [...run.y], [...run.speed], [...run.surface].map((index) => run.surfaces[index])];
    }""")
    frames = result.trajectories.sort_values(["id", "time"])
    np.testing.assert_allclose(np.transpose([x, y, speed]), frames[["x", "y", "speed"]], rtol=0, atol=0.0101)
    assert floor == frames["floor"].tolist()


def test_an_unfinished_run_on_a_phone(browser, tmp_path):
    cut = wayout.run(LIBRARY | {"time_limit": 20.2})
    with opened(browser, cut, tmp_path, width=360) as page:
        expect(page.locator("h1")).to_have_text(LIBRARY["name"])
        expect(page.locator("b", has_text="$x$")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator("canvas").press("End")
        expect(page.locator(".tally")).to_have_text(
            f"{cut.summary['evacuated']} out, {cut.summary['remaining']} inside"
        )
