"""The recurrence at batch 32: a step against COO, and forward plus backward against autograd."""

import os
import sys

from benchmarks import harness  # isort: skip

import torch

from benchmarks.flynn.common import policy_and_graph
from flynn_lidar import load_subject
from flynn_lidar.policies.recurrence import Trajectory

sys.path.insert(0, str(harness.ROOT / "packages/flynn-lidar/tests"))
import naive

BATCH, WINDOW = 32, 10


def measure(policy, threads):
    torch.set_num_threads(threads)
    wiring = policy.wiring
    values = [v.clone().requires_grad_() for v in policy.initial_state(1).trajectory.values]
    post, pre = (torch.tensor(index).long() for index in policy.graph.synapses.tocoo().coords)
    size = (wiring.neurons,) * 2
    coo = torch.sparse_coo_tensor(
        torch.stack([post, pre]), values[0].detach(), size, check_invariants=True
    ).coalesce()
    state = torch.rand(wiring.neurons, BATCH)
    drives = torch.rand(WINDOW, len(wiring.inputs), BATCH)

    def stepper(engine):
        trajectory = Trajectory(wiring, *values, batch=BATCH, engine=engine)
        return lambda: trajectory.run(drives[:1], trajectory.steps)

    def learner(engine):
        last = [None]

        def learn():
            options = {"batch": BATCH, "window": WINDOW, "engine": engine, "previous": last[0]}
            last[0] = Trajectory(wiring, *values, **options)
            last[0].outputs(drives).sum().backward()

        return learn

    def autograd():
        # Two steps, scaled up below: it keeps 300 MB for each.
        states = naive.recurrence(post, pre, *values, wiring.inputs.long(), drives[:2], state)
        states[:, wiring.outputs].sum().backward()

    engines = "fused", "sparse"
    step = harness.side_by_side(
        {"peer": lambda: torch.sparse.mm(coo, state)} | {e: stepper(e) for e in engines}
    )
    both = harness.side_by_side({"peer": autograd} | {e: learner(e) for e in engines}, rounds=3)
    both = {name: seconds / (2 if name == "peer" else WINDOW) for name, seconds in both.items()}
    works = {
        ("a whole step", "torch.sparse.mm on COO, the product alone"): step,
        ("forward and backward, a step", "autograd over an edge list"): both,
    }
    return [
        {
            "work": work,
            "threads": threads,
            "engine": engine,
            "ms": 1e3 * times[engine],
            "peer": peer,
            "peer_ms": 1e3 * times["peer"],
            "speedup": times["peer"] / times[engine],
        }
        for (work, peer), times in works.items()
        for engine in engines
    ]


if __name__ == "__main__":
    policy = load_subject(*policy_and_graph()).policy
    counts = sorted({1, os.cpu_count()})
    harness.save("flynn/recurrence", [row for count in counts for row in measure(policy, count)])
