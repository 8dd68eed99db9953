"""Time and memory of a training update against the number of edges, up to the Princeton table's."""

import json
import sys
import timeit

from benchmarks import harness

PRINCETON = 138_584, 3_732_460
BATCH, WINDOW = 32, 10


def update_seconds(neurons, edges):
    """Random wiring is the worst case for the CPU's cache; the fly's is kinder."""
    import numpy as np
    import torch
    from scipy import sparse

    from flynn_lidar.policies.recurrence import Trajectory, Wiring

    matrix = sparse.random_array((neurons,) * 2, density=edges / neurons**2, rng=0).tocsr()
    wiring = Wiring(matrix, np.arange(neurons // 30), np.arange(0, neurons, 100))
    sizes = matrix.nnz, neurons, neurons
    values = [torch.full((size,), 0.02, requires_grad=True) for size in sizes]
    optimiser = torch.optim.Adam(values, 1e-4, fused=True)
    drives, last = torch.rand(WINDOW, len(wiring.inputs), BATCH), None

    def update():
        nonlocal last
        last = Trajectory(wiring, *values, batch=BATCH, window=WINDOW, previous=last)
        optimiser.zero_grad()
        last.outputs(drives).sum().backward()
        optimiser.step()

    return min(timeit.repeat(update, number=1, repeat=4))


def measure(share):
    neurons, edges = (round(share * count) for count in PRINCETON)
    usage = harness.measure(
        [sys.executable, "-m", "benchmarks.flynn.scaling", "--one", neurons, edges]
    )
    seconds = json.loads(usage.stdout)
    return {
        "neurons": neurons,
        "edges": edges,
        "update_ms": 1e3 * seconds,
        "ns_per_edge_step": 1e9 * seconds / edges / WINDOW,
        "peak_mb": usage.peak_mb,
    }


if __name__ == "__main__":
    if "--one" in sys.argv:
        print(update_seconds(*map(int, sys.argv[-2:])))
    else:
        harness.save(
            "flynn/scaling",
            [measure(s) for s in ([0.01] if harness.QUICK else [0.1, 0.25, 0.5, 1])],
        )
