import subprocess
import sys

import naive
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from flynn_lidar.policies import engines
from flynn_lidar.policies.engines import Wiring
from flynn_lidar.policies.recurrence import Trajectory

INPUTS, OUTPUTS = np.array([0, 3, 4]), np.array([1, 3, 8])
both_engines = pytest.mark.parametrize("engine", ["fused", "sparse"])


def problem(seed, batch, dtype=torch.float32, steps=5, size=12, density=0.3, scale=1.0):
    matrix = sparse.random_array((size, size), density=density, rng=seed).tocsr()
    matrix.sort_indices()
    random = torch.Generator().manual_seed(seed)
    shapes = (matrix.nnz,), (size,), (size,), (steps, len(INPUTS), batch)
    weights, bias, rate, drives = (torch.randn(s, generator=random, dtype=dtype) for s in shapes)
    values = weights, bias, 0.05 + 0.9 * rate.sigmoid(), scale * drives
    return matrix, [value.requires_grad_() for value in values]


def run(matrix, engine, weights, bias, rate, drives):
    wiring = Wiring(matrix, INPUTS, OUTPUTS)
    options = {"batch": drives.shape[2], "window": len(drives), "engine": engine}
    return Trajectory(wiring, weights, bias, rate, **options).outputs(drives)


def reference(matrix, weights, bias, rate, drives, state=None):
    post, pre = (torch.tensor(index).long() for index in matrix.tocoo().coords)
    state = drives.new_zeros(len(bias), drives.shape[2]) if state is None else state
    return naive.recurrence(post, pre, weights, bias, rate, torch.tensor(INPUTS), drives, state)


@both_engines
@given(
    seed=st.integers(0, 1000),
    batch=st.sampled_from([1, 3, 32, 64]),
    density=st.sampled_from([0.01, 0.3, 1.0]),
    scale=st.sampled_from([0.0, 1.0, 30.0]),
)
def test_outputs_and_gradients_match_autograd(engine, seed, batch, density, scale):
    matrix, values = problem(seed, batch, density=density, scale=scale)
    ours, theirs = run(matrix, engine, *values), reference(matrix, *values)[:, OUTPUTS]
    torch.testing.assert_close(ours, theirs, atol=2e-5, rtol=0)
    pull = torch.linspace(-1, 1, ours.numel()).view(ours.shape)
    gradients = (torch.autograd.grad(outputs, values, pull) for outputs in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=2e-3, rtol=1e-3)


@both_engines
def test_gradcheck(engine):
    matrix, values = problem(0, 1, torch.float64, steps=4)
    assert torch.autograd.gradcheck(lambda *v: run(matrix, engine, *v), values)


@both_engines
def test_a_window_reuses_driven_steps_and_starts_where_the_last_ended(engine):
    matrix, values = problem(1, 3, steps=9)
    *fixed, drives = values
    wiring = Wiring(matrix, INPUTS, OUTPUTS)
    first = Trajectory(wiring, *fixed, batch=3, engine=engine)
    with torch.no_grad():
        first.outputs(drives[:5])
        second = Trajectory(wiring, *fixed, batch=3, window=4, engine=engine, previous=first)
        for step in range(4):
            second.outputs(drives[5 + step][None], step)
    ours = second.outputs(drives[5:])
    assert second.steps == 4
    start = reference(matrix, *fixed, drives[:5])[-1].detach()
    theirs = reference(matrix, *fixed, drives[5:], start)[:, OUTPUTS]
    gradients = (torch.autograd.grad(outputs.sum(), values) for outputs in (ours, theirs))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_gradients_past_the_window_are_refused():
    matrix, (*fixed, drives) = problem(1, 1)
    with pytest.raises(ValueError, match="window"):
        Trajectory(Wiring(matrix, INPUTS, OUTPUTS), *fixed, batch=1, window=2).outputs(drives)


def test_no_bit_depends_on_the_lane_the_width_or_the_threads(monkeypatch):
    matrix, values = problem(2, 32, size=200, density=0.05)
    *fixed, drives = values
    wide = run(matrix, "fused", *values)
    assert torch.equal(run(matrix, "fused", *fixed, drives[..., 17:18]), wide[..., 17:18])
    monkeypatch.setattr(engines, "_MIN_WORK_PER_THREAD", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    threaded = run(matrix, "fused", *values)
    assert torch.equal(threaded, wide)
    gradients = (torch.autograd.grad(outputs.sum(), values) for outputs in (threaded, wide))
    torch.testing.assert_close(*gradients, atol=0, rtol=0)


MEMORY = """
import resource, sys, numpy as np, torch
from scipy import sparse
from flynn_lidar.policies.recurrence import Trajectory, Wiring

def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

def train(size, edges, updates, engine):
    ends = np.random.default_rng(0).integers(size, size=(2, edges))
    matrix = sparse.csr_array((np.ones(edges), tuple(ends)), shape=(size, size))
    wiring = Wiring(matrix, np.arange(50), np.arange(size - 500, size))
    values = [torch.full((n,), 0.1, requires_grad=True) for n in (matrix.nnz, size, size)]
    last = None
    for _ in range(updates):
        last = Trajectory(wiring, *values, batch=1, window=2, engine=engine, previous=last)
        last.outputs(torch.ones(2, 50, 1)).sum().backward()
    assert values[0].grad.abs().sum() > 0
    return peak_mb()

for engine in ("fused", "sparse"):
    warm = train(5_000, 100_000, 20, engine)
    assert train(5_000, 100_000, 200, engine) < warm + 30, "memory grows with training"
for engine in ("fused", "sparse"):
    assert train(110_000, 900_000, 1, engine) < warm + 300, "memory does not follow the edges"
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory as Linux reports it")
def test_memory_follows_the_edges_and_levels_off():
    # A child inherits its parent's peak, so a small interpreter starts the one that is measured.
    spawn = "import subprocess, sys; sys.exit(subprocess.call([sys.executable, '-c', sys.argv[1]]))"
    done = subprocess.run([sys.executable, "-c", spawn, MEMORY], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
