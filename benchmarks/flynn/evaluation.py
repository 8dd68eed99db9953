"""A whole evaluation (physics, senses, network) against the time spent in its network."""

import os
import time

from benchmarks import harness  # isort: skip

import torch

from benchmarks.flynn.common import policy_and_graph
from flynn_lidar import evaluate, load_subject
from flynn_lidar.evaluation.runner import PolicyPilot

SEEDS = range(4 if harness.QUICK else 128)


def measure(subject, threads):
    torch.set_num_threads(threads)
    act, network_s = PolicyPilot.act, 0.0

    def timed(pilot):
        nonlocal network_s
        started = time.perf_counter()
        commands = act(pilot)
        network_s += time.perf_counter() - started
        return commands

    PolicyPilot.act = timed
    started = time.perf_counter()
    steps = evaluate(subject, SEEDS)["steps"].sum()
    whole_s = time.perf_counter() - started
    PolicyPilot.act = act
    return {
        "threads": threads,
        "episodes": len(SEEDS),
        "whole_s": whole_s,
        "network_s": network_s,
        "ratio": whole_s / network_s,
        "steps_per_s": float(steps / whole_s),
    }


if __name__ == "__main__":
    subject = load_subject(*policy_and_graph())
    evaluate(subject, [0])  # Loads the kernels.
    harness.save("flynn/evaluation", [measure(subject, n) for n in sorted({1, os.cpu_count()})])
