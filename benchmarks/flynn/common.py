"""What flynn-lidar's benchmarks run on: FlyWire and the reference policy, or toys under --quick."""

import timeit

from benchmarks import harness  # isort: skip

import numpy as np

REFERENCE = harness.ROOT / "benchmarks/results/flynn/flynn-lidar.safetensors"


def policy_and_graph():
    """The arguments of `Driver.load` and `load_subject`."""
    return (None, None) if harness.QUICK else (REFERENCE, harness.data("flywire"))


def latency(calls):
    """The median and 99th percentile of the time that each call takes. Making one is not timed."""
    times_ms = [1e3 * timeit.timeit(call, "gc.enable()", number=1) for call in calls]
    median_ms, p99_ms = np.percentile(times_ms, [50, 99]).tolist()
    return {"median_ms": median_ms, "p99_ms": p99_ms}
