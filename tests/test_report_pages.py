"""The report's pages in headless Chromium, opened from files after their folder has moved."""

import os
import shutil
from itertools import accumulate, cycle, islice

import cv2
import numpy as np
import pytest
from msgspec.structs import replace
from reports import (
    AWKWARD_LABEL,
    AWKWARD_NAMES,
    add_result,
    retimed,
    run,
    shade_of,
    shaded_video,
    small_swing,
)

from hogtrack.result import Measure

sync_api = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
expect = sync_api.expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on the PATH")

QUIET_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
]
FIRST = 20  # the swing's first frame in its video
UNEVEN_TIMES = [0, *accumulate(islice(cycle([1 / 30, 1 / 240, 1 / 240, 1 / 10, 1001 / 60000]), 150))]
SWING = retimed(small_swing(), UNEVEN_TIMES, FIRST)
LAST = SWING.frames[-1].frame


def with_tempo(value):
    swing = small_swing()
    values = {**swing.measures.values, "tempo": value and Measure(value, 0.25, "ratio")}
    return replace(swing, measures=replace(swing.measures, values={n: m for n, m in values.items() if m}))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    out, source = home / "out", shaded_video(home / "uneven.mp4", UNEVEN_TIMES)
    add_result(out, "uneven", [SWING], source)
    add_result(out, "lost", [SWING], source)
    add_result(out, "figure", source=home / "gone.mp4")
    for name in AWKWARD_NAMES:
        labels = {"golfer": AWKWARD_LABEL, "club": AWKWARD_LABEL, "warnings": [AWKWARD_LABEL]}
        add_result(out, name, [SWING], source, **labels)
    add_result(out, "<b>none", [], reason=AWKWARD_LABEL)

    faint = [replace(frame, club=None) for frame in small_swing().frames]
    for name, swing, captured in (
        ("b", with_tempo(10.0), "2026-03-01T23:00:00+09:00"),  # before a, whatever its clock says
        ("a", with_tempo(3.0), "2026-03-01T15:00:00+00:00"),
        ("undated", with_tempo(None), None),
        ("faint", replace(with_tempo(2.0), frames=faint), "2026-01-01T09:00:00"),
        ("metric", small_swing(height=1.8), "2026-04-01T09:00:00+00:00"),
        ("behind", small_swing("down-the-line"), "2026-02-01T09:00:00+00:00"),
    ):
        add_result(out, name, [swing], captured=captured, golfer="Ann")
    assert run("report", out).exit_code == 0
    source.unlink()
    (out / "report/swings/lost/swing-1.mp4").unlink()
    return out.rename(home / "moved #1?") / "report"


@pytest.fixture(scope="module")
def tab():
    with sync_api.sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # root cannot start Chromium in its sandbox
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=QUIET_FLAGS, chromium_sandbox=not is_root
        )
        yield browser.new_page(offline=True)


@pytest.fixture
def visit(tab, report):
    """Opens a page, and fails the test on a script error, a dialog, or a request outside the report."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "console": lambda message: "Content Security" in message.text and faults.append(message.text),
        "request": lambda sent: sent.url.startswith((report.as_uri(), "data:")) or faults.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(clip=None, width=1280):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto((report / "swings" / clip / "swing-1.html" if clip else report / "index.html").as_uri())
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def frame_number(page):
    return int(page.inner_text("#counter").split()[1])


def wait_for_video(page):
    page.locator("video").evaluate(
        """video => new Promise(function check(resolve, reject) {
            if (video.error) reject(video.error.message);
            else if (video.readyState >= 2 && !video.seeking) resolve();
            else setTimeout(check, 5, resolve, reject);
        })"""
    )


def assert_shows(page, number):
    """Judge by the pixels on screen, as a script may not read those of a video from a file."""
    assert frame_number(page) == number
    wait_for_video(page)
    box = page.locator("video").bounding_box()
    corner = {"x": box["x"] + 20, "y": box["y"] + box["height"] - 6, "width": 2, "height": 2}
    for _ in range(5):  # the picture reaches the screen a moment after the seek ends
        shade = cv2.imdecode(np.frombuffer(page.screenshot(clip=corner), np.uint8), 0).mean()
        if shade == pytest.approx(shade_of(number), abs=12):
            return
    pytest.fail(f"frame {number} should have the shade {shade_of(number)}, not {shade}")


def test_steps_land_on_the_exact_frame_at_a_variable_frame_rate(visit):
    page, impact = visit("uneven"), SWING.events["impact"].frame
    assert_shows(page, impact)
    for number in range(impact + 1, impact + 6):
        page.keyboard.press("ArrowRight")
        assert_shows(page, number)
    page.click("#back")
    assert_shows(page, impact + 4)
    page.keyboard.press("Shift+ArrowLeft")
    assert_shows(page, impact - 6)
    for end, onwards, number in (("End", "ArrowRight", LAST), ("Home", "ArrowLeft", FIRST)):
        page.press("#scrubber", end)
        page.keyboard.press(onwards)
        assert_shows(page, number)


def test_events_are_reached_by_key_button_and_picture(visit):
    page = visit("uneven")
    page.keyboard.press("4")
    assert_shows(page, SWING.events["top"].frame)
    assert page.inner_text("#phase") == page.inner_text(".jumps [aria-current]") == "Top"
    page.press(".jumps [data-event=toe_up]", "Space")
    assert frame_number(page) == SWING.events["toe_up"].frame
    page.click(".sequence [data-event=address]")
    assert frame_number(page) == SWING.events["address"].frame


@pytest.mark.parametrize("clip", ["uneven", "figure", "lost"])
def test_it_plays_and_pauses_with_or_without_video(visit, clip):
    page = visit(clip)
    expect(page.locator("#no-footage")).to_be_visible(visible=clip != "uneven")
    first_pose = page.get_attribute(".bones", "d")
    page.keyboard.press("2")
    start = page.inner_text("#counter")
    page.keyboard.press("Space")
    expect(page.locator("#counter")).not_to_have_text(start)
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-pressed") == "false"
    assert "" != page.get_attribute(".bones", "d") != first_pose
    if clip == "uneven":
        assert_shows(page, frame_number(page))


def test_paths_and_skeleton_switch_off_and_on(visit):
    page = visit("figure")

    def shown():
        return page.is_visible("#paths"), page.is_visible("#skeleton")

    assert shown() == (True, True)
    page.keyboard.press("p")
    assert shown() == (False, True)
    page.get_by_label("Skeleton").click()
    assert shown() == (False, False)
    page.keyboard.press("P")
    assert shown() == (True, False)


def test_a_plot_moves_the_player_and_reads_out_its_frame(visit):
    page, swing = visit("figure"), small_swing()
    page.locator(".plot > svg").first.click()
    number = frame_number(page)
    assert number == pytest.approx(len(swing.frames) / 2, abs=1.5)
    reading = float(page.locator("[data-readings]").first.inner_text())
    assert reading == pytest.approx(swing.measures.curves["club_speed"].values[number], abs=0.06)


def test_every_measure_has_its_error_or_its_reason(visit):
    page, measures = visit("behind"), small_swing("down-the-line").measures
    readings = page.locator(".measures .reading").all_inner_texts()
    assert len(readings) == len(measures.values) == page.locator(".measures .error").count()
    assert all("±" in reading for reading in readings)
    withheld = page.inner_text(".withheld").lower()
    assert all(reason.lower() in withheld for reason in measures.withheld.values())
    assert "lag angle" in withheld
    assert "tour swing" in page.inner_text("#guide")


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_and_labels_stay_text(visit, name):
    page = visit()
    assert page.locator("script").count() == 1
    assert page.locator("#no-swing dl > *").all_inner_texts() == ["<b>none", AWKWARD_LABEL]
    card = page.locator(".gallery a").filter(has=page.get_by_text(name, exact=True))
    card.locator("img").evaluate("image => { image.loading = 'eager'; return image.decode(); }")
    card.click()
    expect(page.locator("h1")).to_have_text(name)
    assert page.title() == f"{name} · hogtrack"
    assert page.inner_text("header").count(AWKWARD_LABEL) == 3
    page.wait_for_load_state()
    wait_for_video(page)
    page.click(".back")
    expect(page.locator("h1")).to_have_text("Swing history")


def ann(page):
    return page.locator(".golfer").filter(has=page.get_by_text("Ann", exact=True))


def test_history_goes_by_capture_time_and_flags_doubtful_tracks(visit):
    cards = ann(visit()).locator(".gallery a")
    assert cards.locator("b").all_inner_texts() == ["metric", "a", "b", "behind", "faint", "undated"]
    assert cards.filter(has_text="Doubtful").locator("b").all_inner_texts() == ["faint"]


def test_measures_sort_as_numbers_with_gaps_last(visit):
    table = ann(visit()).locator("[data-view=face-on] table")

    def order():
        return [name for name in table.locator("tbody a").all_inner_texts() if name != "metric"]

    table.get_by_role("button", name="Tempo").click()
    assert order() == ["faint", "a", "b", "undated"]
    table.get_by_role("button", name="Tempo").press("Enter")
    assert order() == ["b", "a", "faint", "undated"]


def test_trends_have_error_bars_and_mix_neither_views_nor_units(visit):
    golfer = ann(visit())

    def swings_in(measure):
        titles = golfer.locator(f".trend[data-measure={measure}] a:has(.error) title").all_text_contents()
        return [title.split(",")[0] for title in titles]

    assert swings_in("tempo") == ["faint", "b", "a", "metric"]
    assert swings_in("head_sway_impact") == ["undated", "faint", "b", "a"]
    assert golfer.locator("[data-view=face-on] thead").get_by_text("Head sway at impact").count() == 2


@pytest.mark.parametrize("clip", [None, AWKWARD_NAMES[0]])
def test_pages_fit_a_small_phone_and_follow_the_theme(visit, clip):
    page = visit(clip, width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    backgrounds = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        backgrounds.append(
            page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
        )
    assert backgrounds[0] < 50 < 200 < backgrounds[1]
