"""The live server's work in one 20 ms period: a step of the world, and a frame of JSON."""

import json
import time

from benchmarks import harness  # isort: skip

import numpy as np

from benchmarks.flynn.common import policy_and_graph
from flynn_lidar import Condition, load_subject
from flynn_lidar.viewer.session import Session

STEPS = 20 if harness.QUICK else 500


def measure(subject):
    session, times_ms = Session(subject, [], 0, Condition()), []
    for _ in range(STEPS):
        started = time.perf_counter()
        session.advance()
        json.dumps(session.frame())
        times_ms.append(1e3 * (time.perf_counter() - started))
    median_ms, p99_ms = np.percentile(times_ms, [50, 99]).tolist()
    return {"driver": subject.description, "median_ms": median_ms, "p99_ms": p99_ms}


if __name__ == "__main__":
    harness.save(
        "flynn/viewer", [measure(load_subject(*policy_and_graph())), measure(load_subject())]
    )
