import numpy as np
import pytest
import reference_default as reference
from numpy.testing import assert_allclose
from scipy import ndimage

from locust_lgmd.kernels import contact, expansion, memory, motion


def random(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype("f4")


def field(u, v, shape=(24, 32)):
    """Weighted motion that every detector is sure of."""
    return np.array([np.broadcast_to(x, shape) for x in (u, v, 0.5, 0, 0.5, 1)], "f4")


@pytest.mark.parametrize("shape", [(4, 4), (9, 16), (13, 11), (72, 128)])
def test_contrast(shape):
    picture = 128 + 40 * random(*shape)
    for found, expected in zip(motion.contrast(picture), reference.contrast(picture), strict=True):
        assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("shape", [(4, 6), (9, 16), (13, 11), (36, 64)])
def test_matching(shape):
    before = 3 * ndimage.gaussian_filter(random(*shape), 1)
    after = ndimage.shift(before, (0.4, -0.7), mode="nearest")
    coarse = 0.3 * random(2, shape[0] // 4, shape[1] // 4)
    found = motion.match(before, after, coarse, 2)
    assert_allclose(found, reference.match(before, after, coarse, 2), atol=1e-3)
    assert_allclose(expansion.weighted(found, 0.04), reference.weighted(found, 0.04), atol=1e-4)


def test_matching_finds_a_shift():
    before = 3 * ndimage.gaussian_filter(random(40, 40), 1.5)
    after = ndimage.shift(before, (0.4, -0.7), mode="nearest")
    u, v = motion.match(before, after, np.zeros((2, 10, 10), "f4"), 3)[:2]
    assert (np.median(u), np.median(v)) == pytest.approx((-0.7, 0.4), abs=0.03)


def test_units_solve_their_least_squares():
    y, x = np.indices((20, 28))
    noisy = field(1.5 * (x - 9) + 4, 1.1 * (y - 12), x.shape)
    noisy += random(*noisy.shape) * np.array([2, 2, 0.1, 0.05, 0.1, 0.05], "f4")[:, None, None]
    found = expansion.respond(noisy)
    for size in range(5):
        for row, column in [(0, 0), (4, 6), (9, 13), (9, 2)]:
            expected = reference.unit(noisy, size, row, column)
            assert_allclose(found[size, :, row, column], expected, rtol=0.01, atol=0.003)


def test_only_expansion_is_evidence():
    y, x = np.indices((24, 32)) - np.array([12.5, 16.5])[:, None, None]
    flows = {"in": (2 * x, 2 * y), "out": (-2 * x, -2 * y), "pan": (30, 5), "roll": (-2 * y, 2 * x)}
    evidence = {name: expansion.respond(field(*flow))[2, 0, 6, 8] for name, flow in flows.items()}
    assert evidence == pytest.approx({"in": 1.9, "out": -1.9, "pan": 0, "roll": 0}, abs=0.05)


def test_memory():
    means, response = random(5, 5, 8, 10), 3 * random(5, 6, 8, 10, seed=1)
    output, habit = np.abs(random(2, 5, 8, 10, seed=2))
    expected = reference.remember(means, response, output, 0.04, 0.25)
    assert_allclose(memory.remember(means, response, output, 0.04, 0.25), expected, atol=1e-4)
    means[:, 0] += 4
    expected, learned = reference.conclude(means, response, habit, 0.1, 1.0, 1.2, 0.6)
    assert_allclose(
        memory.conclude(means, response, habit, 0.1, (1.0, 1.2, 0.6)), expected, atol=1e-3
    )
    assert_allclose(habit, learned, atol=1e-5)


def test_measuring_ignores_a_moving_background():
    y, x = np.indices((24, 32)) - np.array([10, 18])[:, None, None]
    inside = np.hypot(x, y) < 6
    flow = field(np.where(inside, 2 * x, -25), np.where(inside, 2 * y, 0))
    found = contact.measure(flow, 17.0, 10.0, 9.0, 1.3, -2.0, 0.0)
    assert found[:2] == pytest.approx((18, 10), abs=0.2)
    assert found[3] == pytest.approx(2, rel=0.03)
