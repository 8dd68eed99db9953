import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from flynn_lidar import Condition, Driver, Episode, InputError, evaluate, load_subject
from flynn_lidar.evaluation.runner import PolicyPilot
from flynn_lidar.laserscan import resample
from flynn_lidar.world.casting import LIDAR_ANGLES_RAD, cast

CIRCLE = np.linspace(-math.pi, math.pi, 720, endpoint=False)


@pytest.fixture(scope="module")
def driver():
    return Driver.load()


def test_the_bundled_driver_says_what_it_is(caplog):
    assert "not the fly's wiring" in repr(Driver.load())
    assert "not the fly's wiring" in caplog.text


def test_the_driver_acts_as_the_simulated_policy(driver, bundled):
    pilot, episode = PolicyPilot(bundled.policy), Episode(5)
    driver.reset()
    for _ in range(40):
        expected, seen = pilot.commands({0: episode})[0], pilot.observation
        command = driver.act(
            ranges=episode.true_ranges_m(),
            angles=LIDAR_ANGLES_RAD,
            goal_bearing=math.atan2(*seen.goal[0, ::-1]),
            eyes=[np.dstack([eye.repeat(2, 0).repeat(3, 1)] * 3) for eye in seen.eyes[0]],
        )
        assert command == pytest.approx(expected, abs=1e-3)
        episode.step(*command)


def test_the_driver_steers_a_robot_from_a_dense_scan(driver):
    angles = np.linspace(2 * math.pi, 0, 360, endpoint=False, dtype=np.float32)  # Clockwise.
    for episode in (e for e in map(Episode, range(6)) if e.blocked):
        robot, obstacles = episode.robot, episode.layout.obstacles
        driver.reset()
        while not episode.outcome:
            ways = zip(
                np.cos(robot.yaw_rad + angles.astype(float)),
                np.sin(robot.yaw_rad + angles.astype(float)),
                strict=True,
            )
            ranges = [cast(robot.x_m, robot.y_m, *way, obstacles, 0.0)[0] for way in ways]
            bearing = robot.bearing_rad(episode.layout.goal)
            episode.step(*driver.act(ranges=ranges, angles=angles, goal_bearing=bearing))
        assert (episode.outcome, episode.contact_steps) == ("success", 0)


@given(beams=st.integers(32, 3000), ray=st.integers(0, 31), full_turn=st.booleans())
def test_a_thin_pole_is_seen_at_any_resolution(beams, ray, full_turn):
    angles = (
        np.linspace(0, math.tau, 2 * beams) if full_turn else np.linspace(-2.3562, 2.3562, beams)
    )
    ranges = np.full(len(angles), np.inf)
    ranges[np.cos(angles - LIDAR_ANGLES_RAD[ray]).argmax()] = 1.5
    rays = resample(ranges, angles)
    assert rays[ray] == 1.5 and np.isfinite(rays).sum() == 1


@pytest.mark.parametrize(
    ("reading", "meaning"),
    [(np.inf, 5), (-np.inf, 0.15), (np.nan, 5), (0, 5), (-1, 5), (0.1, 5), (13, 5), (0.15, 0.15)],
)
def test_ros_readings(reading, meaning):
    ranges = np.full(720, 5.0)
    ranges[369] = reading
    assert resample(ranges, CIRCLE, 0.15, 12)[16] == meaning
    alone = resample(np.full(720, reading), CIRCLE, 0.15, 12)
    assert (alone == (np.inf if meaning == 5 else meaning)).all()


def test_a_scan_that_ends_one_beam_short_is_accepted():
    assert (resample(np.ones(1080), np.radians(np.arange(-135, 135, 0.25))) == 1).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"angles": np.linspace(-math.pi / 2, math.pi / 2, 720)}, "270 degrees"),
        ({"angles": np.radians(np.linspace(-132, 132, 720))}, "270 degrees"),
        ({"angles": np.linspace(0, 1.5 * math.pi, 720)}, "270 degrees"),
        ({"angles": np.zeros(720)}, "270 degrees"),
        ({"angles": np.degrees(CIRCLE)}, "radians"),
        ({"angles": CIRCLE[1:]}, "an angle for each"),
        ({"goal_bearing": math.nan}, "goal_bearing"),
        ({"touch": True}, "pair"),
        ({"eyes": [np.zeros((9, 9))]}, "pair"),
        ({"ranges": None}, "cannot see"),
    ],
)
def test_refused_input_leaves_the_driver_as_it_was(driver, change, message):
    good = {"ranges": np.full(720, 2.0), "angles": CIRCLE, "goal_bearing": 0.4}
    driver.reset()
    expected = [driver.act(**good) for _ in range(4)]
    driver.reset()
    with pytest.raises(InputError, match=message):
        driver.act(**good | change)
    assert [driver.act(**good) for _ in range(4)] == expected


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")  # theta is in radians.
def test_the_environment_passes_gymnasiums_checks():
    env = gymnasium.make("FlynnLidar-v0", render_mode="rgb_array", scanner="realistic")
    check_env(env.unwrapped)
    env.reset(seed=0)
    assert env.render().shape == (560, 768, 3)


def test_the_environment_is_the_evaluated_world():
    env = gymnasium.make("FlynnLidar-v0", vision="left-off")
    senses, info = env.reset(seed=2, options={"lidar": False})
    assert senses["eyes"][1].any() and not senses["eyes"][0].any() and not senses["lidar"].any()
    total, terminated, truncated = 0, False, False
    while not (terminated or truncated):
        senses, reward, terminated, truncated, info = env.step(info["teacher"])
        total += reward
    [row] = evaluate(load_subject("teacher"), [2], Condition("left-off", False)).to_dict("records")
    assert (
        terminated
        and total > 13
        and all(info[k] == row[k] for k in ("outcome", "steps", "condition"))
    )
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(info["teacher"])
    assert env.reset()[0]["lidar"].any()
    with pytest.raises(InputError, match="eyes"):
        env.reset(options={"eyes": "off"})
