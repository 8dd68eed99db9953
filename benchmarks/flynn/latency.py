"""One `Driver.act` on one thread, with a 1,080-beam scan and two pictures, for each model."""

from functools import partial

from benchmarks import harness  # isort: skip

import numpy as np

from benchmarks.flynn.common import latency, policy_and_graph
from flynn_lidar import Driver, Model, load_subject

STEPS = 20 if harness.QUICK else 1000


def measure(name, policy):
    driver, rng = Driver(policy), np.random.default_rng(0)
    angles = np.radians(np.linspace(-135, 135, 1080))

    def step():
        ranges = rng.uniform(0.3, 9, 1080)
        eyes = rng.integers(256, size=(2, 128, 128), dtype=np.uint8)
        return partial(driver.act, ranges=ranges, angles=angles, goal_bearing=0.3, eyes=eyes)

    return {"model": name} | latency(step() for _ in range(STEPS))


if __name__ == "__main__":
    reference = load_subject(*policy_and_graph()).policy
    rows = [measure("flynn-lidar", reference), measure("bundled", load_subject().policy)]
    # Training does not change what a step costs.
    for name in ("flynn", "small-world", "efficientnet", "mobilenet", "gru"):
        rows.append(measure(name, Model(name).build(reference.graph, pretrained=False)))
    harness.save("flynn/latency", rows)
