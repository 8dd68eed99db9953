"""The live page and the replay page, used with real clicks, drags and keys in Chromium."""

import asyncio
import re
import shutil
import threading
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from aiohttp.test_utils import TestServer

import flynn_lidar
from flynn_lidar._shared.errors import InputError
from flynn_lidar.evaluation.runner import run_episodes
from flynn_lidar.evaluation.subjects import load_subject
from flynn_lidar.viewer.replay import MAX_EPISODES, write_replay
from flynn_lidar.viewer.server import create_app
from flynn_lidar.world.episode import Episode
from flynn_lidar.world.faults import Condition
from flynn_lidar.world.layout import WALL_M, Layout

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=15_000)

QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DRIVER_SCORE, RIVAL_SCORE = ".score.lane-0", ".score.lane-1"


@pytest.fixture(scope="module")
def chromium():
    if not (path := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with playwright.sync_playwright() as tool:
        yield tool.chromium.launch(executable_path=path, args=QUIET_FLAGS)


@pytest.fixture
def open_page(chromium):
    """Opens pages, and fails the test if one logs an error or asks for anything but itself."""
    pages, problems = [], []

    def open_page(url, screen=DESKTOP):
        page = chromium.new_page(**screen)
        pages.append(page)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda asked: asked.url == url or problems.append(asked.url))
        page.goto(url)
        expect(page.locator(DRIVER_SCORE)).to_be_visible()
        page.click("#pause")
        expect(page.locator("#pause")).to_have_text("Play")
        page.click("#restart")
        expect(page.locator(DRIVER_SCORE)).to_contain_text("0.00 s")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


@pytest.fixture(scope="module")
def live():
    """A server of the bundled policy. ``received`` is the latest input of its `forward`."""
    subject, live = load_subject(), SimpleNamespace()
    policy = subject.policy

    def spy(_, arguments):
        senses = arguments[0][0, 0].numpy()
        brightness = senses[-policy.retina.columns :]
        eyes = [brightness[policy.retina.eye == eye] for eye in (0, 1)]
        live.received = SimpleNamespace(lidar=senses[:32], goal=senses[32:34], eyes=eyes)

    policy.register_forward_pre_hook(spy)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    server = TestServer(create_app([subject], 0, Condition()))
    asyncio.run_coroutine_threadsafe(server.start_server(), loop).result()
    live.url = str(server.make_url("/"))
    yield live
    asyncio.run_coroutine_threadsafe(server.close(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def step(page):
    clock = page.locator(f"{DRIVER_SCORE} span")
    before = clock.inner_text()
    page.keyboard.press("s")
    expect(clock).not_to_have_text(before)


def brightest(page, canvas):
    return page.locator(canvas).evaluate(
        """canvas => {
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
          copy.drawImage(canvas, 0, 0);
          const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
          return data.reduce((most, level, at) => (at % 4 ? most : Math.max(most, level)), 0);
        }"""
    )


def pixel(page, place_m):
    box = page.locator(".floor").evaluate("floor => floor.getBoundingClientRect().toJSON()")
    across, down = (1 + np.array(place_m) * (1, -1) / WALL_M) / 2
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(page, start_m, end_m):
    page.mouse.move(*pixel(page, start_m))
    page.mouse.down()
    page.mouse.move(*pixel(page, end_m), steps=3)
    page.mouse.up()


def expect_at(element, place_m):
    def place():
        x_m, down_m = re.findall(r"-?[\d.]+", element.get_attribute("transform"))[:2]
        return float(x_m), -float(down_m)

    wanted, deadline_s = pytest.approx(tuple(place_m), abs=0.1), time.monotonic() + 15
    while place() != wanted and time.monotonic() < deadline_s:
        time.sleep(0.02)
    assert place() == wanted


def test_switches_change_what_the_policy_receives(open_page, live):
    page = open_page(live.url)
    expect(page.locator("header")).to_contain_text("not the fly's wiring")
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    for off, name in enumerate(["Left eye", "Right eye"]):
        panel = "#" + name.lower().replace(" ", "-")
        for on in False, True:
            page.get_by_role("switch", name=name).click()
            step(page)
            assert live.received.eyes[off].any() == on
            assert live.received.eyes[1 - off].any()
            assert page.inner_text(f"{panel} .flag") == ("" if on else "off")
            assert (brightest(page, f"{panel} .camera") > 50) == on
            assert (brightest(page, f"{panel} .retina") > 50) == on

    checks = live.received.eyes[0]
    page.select_option("#textures", label="photographs")
    step(page)
    assert live.received.eyes[0].mean() > 2 * checks.mean()

    assert live.received.lidar.any()
    assert page.locator(".rays").get_attribute("d").count("L") == 32
    page.get_by_role("switch", name="LiDAR").click()
    step(page)
    assert not live.received.lidar.any()
    assert page.locator(".rays").get_attribute("d") == ""

    page.get_by_role("switch", name="Flicker").click()
    page.click("#pause")
    for flag in "off", "", "off":
        page.wait_for_function(
            "flag => document.querySelector('#left-eye .flag').textContent === flag", arg=flag
        )


def test_dragging_moves_what_the_policy_senses(open_page, live):
    page, layout = open_page(live.url), Layout.from_seed(0)
    heading = np.array([np.cos(layout.yaw_rad), np.sin(layout.yaw_rad)])
    ahead, behind = layout.start + heading, layout.start - 2 * heading
    obstacle = page.locator(".obstacle").nth(3)
    drag(page, layout.obstacles[3], ahead)
    expect_at(obstacle, ahead)
    drag(page, layout.goal, behind)
    expect_at(page.locator(".goal"), behind)
    step(page)
    assert 8 * (1 - live.received.lidar[15:17]) == pytest.approx(0.6, abs=0.1)
    assert live.received.goal[0] < -0.95
    expect(page.get_by_role("switch", name="Tour")).not_to_be_checked()
    drag(page, ahead, layout.start)
    expect(page.get_by_role("status")).to_have_text("There is no room there")


def test_the_keyboard_does_everything(open_page, live):
    page, layout = open_page(live.url), Layout.from_seed(3)
    page.fill("#seed", "three")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("whole number")
    page.fill("#seed", "")
    page.keyboard.type("3\n")
    expect_at(page.locator(".goal"), layout.goal)
    expect(page.get_by_role("switch", name="LiDAR")).to_be_checked()  # The 3 was not a shortcut.
    page.get_by_role("switch", name="Left eye").press("Shift+Tab")
    page.keyboard.press("ArrowUp")
    expect_at(page.locator(".goal"), np.add(layout.goal, (0, 0.25)))
    for key in "Shift+Tab", "]", "ArrowLeft", "2":
        page.keyboard.press(key)
    expect_at(page.locator(".obstacle").nth(1), np.add(layout.obstacles[1], (-0.25, 0)))
    expect(page.locator("#right-eye .flag")).to_have_text("off")
    page.keyboard.press("n")
    expect(page.locator("#seed")).to_have_value("4")
    page.keyboard.press(" ")
    expect(page.locator(DRIVER_SCORE)).not_to_contain_text("0.00 s")


def test_a_race_on_a_phone(open_page, live):
    page, layout = open_page(live.url, PHONE), Layout.from_seed(0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.select_option("#rival", label="teacher: the default teacher, which knows the map")
    page.evaluate("scrollTo(0, 0)")
    near = layout.start + np.array([1.2, -1.2])
    finger = page.context.new_cdp_session(page)
    for kind, places in (
        ("touchStart", [layout.goal]),
        ("touchMove", [(layout.goal + near) / 2]),
        ("touchMove", [near]),
        ("touchEnd", []),
    ):
        points = [dict(zip("xy", pixel(page, place), strict=True)) for place in places]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect_at(page.locator(".goal"), near)
    page.tap("#pause")
    for score in DRIVER_SCORE, RIVAL_SCORE:
        expect(page.locator(score)).to_contain_text("reached the goal")


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "replay.html"
    subject, condition = load_subject(), Condition("left-off")
    summaries = write_replay(subject, [3, 0], condition, path, [load_subject("teacher")])
    return SimpleNamespace(path=path, subject=subject, condition=condition, summaries=summaries)


def test_a_replay_holds_the_evaluations_episodes_and_nothing_private(replay):
    episodes = [Episode(seed, replay.condition) for seed in (3, 0)]
    list(run_episodes(replay.subject.pilot(), episodes))
    assert replay.summaries == [episode.summary() for episode in episodes]
    text = replay.path.read_text("utf-8")
    assert str(replay.path.parent) not in text
    assert str(Path(flynn_lidar.__file__).parent) not in text
    assert str(replay.subject.policy.graph.root_id[0]) not in text


def test_a_replay_plays_steps_and_scrubs_with_no_server(open_page, replay):
    page = open_page(replay.path.as_uri())
    expect(page.locator("header")).to_contain_text("not the fly's wiring")
    expect(page.locator(RIVAL_SCORE)).to_contain_text("teacher")
    assert brightest(page, "#left-eye .retina") == 0 < brightest(page, "#right-eye .retina")
    page.click("#step")
    expect(page.locator(DRIVER_SCORE)).to_contain_text("0.04 s")
    for seed, summary in zip((3, 0), replay.summaries, strict=True):
        expect_at(page.locator(".goal"), Layout.from_seed(seed).goal)
        slider = page.locator("#time").bounding_box()
        page.click("#time", position={"x": slider["width"] - 1, "y": slider["height"] / 2})
        expect(page.locator(DRIVER_SCORE)).to_contain_text(f"{summary['duration_s']:.2f} s")
        page.click("#next")
    expect_at(page.locator(".lane-0 > .robot"), Layout.from_seed(3).start)
    page.click("#pause")
    expect(page.locator(DRIVER_SCORE)).not_to_contain_text("0.00 s")


def test_a_driver_with_no_neurons_and_markup_in_its_name(open_page, tmp_path):
    words = "</script><b>mine</b> & $data, 5 µm"
    subject = replace(load_subject("reflex"), name=words, description=words)
    write_replay(subject, [3], Condition(), tmp_path / "mine.html")
    page = open_page((tmp_path / "mine.html").as_uri())
    expect(page.locator("#driver")).to_have_text(words)
    expect(page.locator(DRIVER_SCORE)).to_contain_text(words)
    expect(page.locator("#left-eye .flag")).to_have_text("not used")
    expect(page.get_by_text("no neurons to show")).to_be_visible()
    expect(page.locator("#whiskers")).to_be_hidden()


@pytest.mark.parametrize(
    ("seeds", "name"),
    [([], "a.html"), (range(MAX_EPISODES + 1), "a.html"), ([-1], "a.html"), ([0], "a.safetensors")],
)
def test_a_refused_replay_leaves_the_file_alone(tmp_path, seeds, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError):
        write_replay(load_subject("teacher"), seeds, Condition(), tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
