"""The live server's work in one 20 ms period: a step of the world, and a frame of JSON."""

import json

from benchmarks import harness  # isort: skip

from benchmarks.flynn.common import latency, policy_and_graph
from flynn_lidar import Condition, load_subject
from flynn_lidar.viewer.session import Session

STEPS = 20 if harness.QUICK else 500


def measure(subject):
    session = Session(subject, [], 0, Condition())

    def period():
        session.advance()
        json.dumps(session.frame())

    return {"driver": subject.description} | latency([period] * STEPS)


if __name__ == "__main__":
    harness.save(
        "flynn/viewer", [measure(load_subject(*policy_and_graph())), measure(load_subject())]
    )
