"""The bundled policy, blind, driven through `Driver` by scanners of other resolutions."""

from benchmarks import harness  # isort: skip

import numpy as np
import pandas as pd

from flynn_lidar import Driver, Episode, summarise
from flynn_lidar.world.casting import cast

SEEDS = range(2 if harness.QUICK else 100)
# Beams, degrees covered, and the share of returns lost.
SCANNERS = (16, 360, 0), (32, 270, 0), (360, 360, 0), (360, 360, 0.3)


def drive(driver, seed, angles, lost):
    episode, rng = Episode(seed), np.random.default_rng(seed)
    robot, layout = episode.robot, episode.layout
    driver.reset()
    while not episode.outcome:
        ways = zip(np.cos(robot.yaw_rad + angles), np.sin(robot.yaw_rad + angles), strict=True)
        ranges = np.array(
            [cast(robot.x_m, robot.y_m, *way, layout.obstacles, 0.0)[0] for way in ways]
        )
        ranges[rng.random(len(angles)) < lost] = np.nan
        bearing = robot.bearing_rad(layout.goal)
        episode.step(
            *driver.act(ranges=ranges, angles=angles, goal_bearing=bearing, touch=robot.touch())
        )
    return episode.summary()


def measure(driver, beams, degrees, lost):
    angles = np.radians(np.linspace(-degrees / 2, degrees / 2, beams, endpoint=degrees < 360))
    scores = summarise(pd.DataFrame([drive(driver, seed, angles, lost) for seed in SEEDS]))
    shown = {
        name: scores[name] for name in ("scored", "blocked", "success", "clean_success_blocked")
    }
    return {"beams": beams, "degrees": degrees, "returns_lost": lost} | shown


if __name__ == "__main__":
    driver = Driver.load()
    harness.save("flynn/scanners", [measure(driver, *scanner) for scanner in SCANNERS])
