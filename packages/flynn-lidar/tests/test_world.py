import ctypes.util
import math
import os
import subprocess
import sys

import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flynn_lidar import Condition, Driver, Episode, InputError
from flynn_lidar.world.casting import LIDAR_ANGLES_RAD
from flynn_lidar.world.faults import SpinningScanner
from flynn_lidar.world.layout import Layout
from flynn_lidar.world.observation import Observation
from flynn_lidar.world.studio import build_scene


def sensed(episode):
    observation = Observation(1)
    episode.observe(observation)
    return observation


def open_floor():
    episode = Episode(0)
    episode.layout.obstacles[:] = 50
    episode.layout.goal[:] = -6, 6
    episode.robot.data.qpos[:7] = 0, 0, 0.11, 1, 0, 0, 0
    episode.step(0, 0)
    return episode


def test_layouts_are_the_published_ones():
    assert sum(Layout.from_seed(seed).obstacles_in_the_way() > 0 for seed in range(1, 501)) == 309


@given(st.integers(0, 10**6))
def test_lidar_matches_mj_ray(seed):
    episode = Episode(seed)
    model, data = build_scene(episode)
    robot, solid = episode.robot, np.array([1, 0, 0, 0, 0, 0], np.uint8)
    expected = []
    for angle in robot.yaw_rad + LIDAR_ANGLES_RAD:
        origin, way = [robot.x_m, robot.y_m, 0.2], [math.cos(angle), math.sin(angle), 0]
        expected.append(mujoco.mj_ray(model, data, origin, way, solid, 1, -1, None))
    np.testing.assert_allclose(sensed(episode).lidar[0], 1 - np.minimum(expected, 8) / 8, atol=1e-6)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_each_pixel_shows_what_mj_ray_hits(seed):
    episode = Episode(seed)
    episode.layout.goal[:] = episode.layout.start + 1.1 * np.array(
        [math.cos(episode.robot.yaw_rad + 0.5), math.sin(episode.robot.yaw_rad + 0.5)]
    )
    model, data = build_scene(episode)
    eyes = sensed(episode).eyes[0]
    slopes = (np.arange(128) - 63.5) / 64 * math.tan(math.radians(60))
    visible, geom = np.array([1, 0, 1, 0, 0, 0], np.uint8), np.zeros(1, np.int32)
    greys = {"": (0, 0), "floor": (41, 46), "wall": (69, 94), "obst": (20, 170), "goal": (255, 255)}
    seen = set()
    for eye in range(2):
        for row, column in np.random.default_rng(seed).integers(128, size=(1500, 2)):
            way = data.cam_xmat[eye].reshape(3, 3) @ [slopes[column], -slopes[row], -1]
            mujoco.mj_ray(model, data, data.cam_xpos[eye], way, visible, 1, -1, geom)
            name = model.geom(geom[0]).name if geom[0] >= 0 else ""
            kind = name if name == "floor" else name[:4]
            seen.add(kind)
            assert greys[kind][0] <= eyes[eye, row, column] <= greys[kind][1], name
    assert seen == set(greys)


RENDER = """
import gc, numpy as np
from dataclasses import replace
from flynn_lidar import Episode
from flynn_lidar.world.observation import Observation
from flynn_lidar.world.studio import photograph

for seed in range(3):
    episode, ours = Episode(seed), Observation(1)
    tiles = episode.look.tiles
    plain = np.zeros_like(tiles) + tiles.mean((1, 2), keepdims=True).astype(np.uint8)
    episode.look = replace(episode.look, tiles=plain)
    episode.observe(ours)
    for eye, name in enumerate(["left", "right"]):
        theirs = photograph(episode, name, (128, 128)) @ [0.2989, 0.587, 0.114]
        # OpenGL smooths edges, and they are all that may differ.
        apart = abs(theirs - ours.eyes[0, eye])
        assert apart.mean() < 1.2 and (apart > 8).mean() < 0.04, (apart.mean(), (apart > 8).mean())
first = photograph(episode)
gc.collect()
assert first.std() > 10 and (photograph(episode) == first).all()
"""


def python(code, backend):
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "PYOPENGL_PLATFORM")}
    environment["MUJOCO_GL"] = backend
    return subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )


@pytest.mark.skipif(not ctypes.util.find_library("OSMesa"), reason="needs OSMesa")
def test_cameras_match_mujocos_renderer():
    done = python(RENDER, "osmesa")
    assert done.returncode == 0, done.stderr


def test_without_opengl_only_the_photograph_fails():
    code = RENDER.partition("for seed")[0] + (
        "e, o = Episode(0), Observation(1); e.step(1, 0); e.observe(o)\n"
        "print(o.eyes.any()); photograph(e)"
    )
    done = python(code, "disable")
    assert done.stdout.strip() == "True"
    assert all(word in done.stderr for word in ("InputError", "MUJOCO_GL", "egl", "OSMesa"))


@pytest.mark.parametrize("command", [(0.7, 0), (3, 0), (0.7, 0.5), (0, -1), (-0.35, 0)])
def test_twist_is_what_the_robot_does(command):
    episode, speeds = open_floor(), []
    for _ in range(100):
        episode.step(*command)
        vx, vy, *_, turn = episode.robot.data.qvel[:6]
        yaw = episode.robot.yaw_rad
        speeds.append((vx * math.cos(yaw) + vy * math.sin(yaw), turn))
    np.testing.assert_allclose(
        np.mean(speeds[50:], 0), Driver.twist(*command), rtol=0.05, atol=0.08
    )


@pytest.mark.parametrize(("y_m", "touch"), [(0.4, [1, 0]), (-0.4, [0, 1]), (0.0, [1, 1])])
def test_a_bump_presses_its_side_and_counts_once(y_m, touch):
    episode = open_floor()
    episode.layout.obstacles[7] = 1.2, y_m
    while episode.robot.contact_rad is None:
        episode.step(0.4, 0)
    assert sensed(episode).touch[0].tolist() == touch
    for _ in range(5):
        episode.step(0.4, 0)
    assert episode.contact_events == 1 < episode.contact_steps


@pytest.mark.parametrize("v", [0.1, 0.3, 1])
def test_obstacles_and_walls_are_solid(v):
    at_obstacle, at_wall = open_floor(), open_floor()
    at_obstacle.layout.obstacles[0] = 1.2, 0.05
    at_wall.robot.data.qpos[0] = 6.2
    for _ in range(250):
        at_obstacle.step(v, 0)
        at_wall.step(v, 0)
        assert math.dist((at_obstacle.robot.x_m, at_obstacle.robot.y_m), (1.2, 0.05)) > 0.575
        assert at_wall.robot.x_m < 6.775
    assert at_obstacle.contact_steps and at_wall.contact_steps


def test_outcomes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs a divergence to a file.
    pinned, idle, broken = open_floor(), open_floor(), open_floor()
    pinned.layout.obstacles[0] = 0.7, 0
    broken.robot.data.qvel[0] = np.nan
    for episode, v in ((pinned, 0.3), (idle, 0), (broken, 0)):
        while not episode.outcome:
            episode.step(v, 0)
    assert [e.outcome for e in (pinned, idle, broken)] == ["stall", "timeout", "diverged"]
    assert idle.summary()["duration_s"] == 12


def test_faults_compose():
    whole = sensed(Episode(3))
    faulty = sensed(Episode(3, Condition("left-off", lidar=False)))
    assert whole.eyes[0, 0].any() and not faulty.eyes[0, 0].any() and not faulty.lidar.any()
    assert (faulty.eyes[0, 1] == whole.eyes[0, 1]).all() and (faulty.goal == whole.goal).all()
    both = Condition("right-off", blackout_s=6, flicker_duty=0.25)
    assert [both.working_eyes(step)[0] for step in (0, 149, 150, 199, 200, 299, 300)] == [
        True, True, False, False, True, True, False,
    ]  # fmt: skip
    assert not any(both.working_eyes(step)[1] for step in range(600))


def test_new_textures_change_the_pictures_alone():
    old, new, dark = (
        sensed(Episode(3, Condition(textures=t))) for t in ("train", "ood", "ood-dark-sky")
    )
    assert (old.lidar == new.lidar).all()
    assert new.eyes[0, :, 0].mean() > 100 > dark.eyes[0, :, 0].mean()
    assert (new.eyes[0, :, 100] == dark.eyes[0, :, 100]).all()
    assert (new.eyes[0, :, 100] != old.eyes[0, :, 100]).mean() > 0.9


def test_the_realistic_scanner_has_the_stated_faults():
    scanner = SpinningScanner(np.random.default_rng(0))
    scans = np.array([scanner.read(np.full(32, 2.0), step) for step in range(2001)])
    assert (scans == 8).mean() == pytest.approx(0.05, abs=0.01)
    assert scans[scans < 8].std() == pytest.approx(0.03, rel=0.05)
    refreshed = scans[1:] != scans[:-1]
    assert refreshed.mean() == pytest.approx(0.2, abs=0.005) and not refreshed.all(1).any()


@pytest.mark.parametrize(
    "fault", [{"vision": "left"}, {"lidar": "off"}, {"blackout_s": math.nan}, {"flicker_duty": 25}]
)
def test_wrong_faults_are_refused(fault):
    with pytest.raises(InputError):
        Condition(**fault)
