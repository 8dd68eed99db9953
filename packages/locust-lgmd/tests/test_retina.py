import numpy as np
import pytest
import reference
import reference_default
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from locust_lgmd import retina


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 256, shape, dtype=np.uint8)


@pytest.mark.parametrize("shape", [(200, 200), (240, 432), (720, 1280), (481, 203), (300, 600)])
def test_hexagons_are_the_pixels_nearest_each_centre(shape):
    assert_allclose(retina.hexagonal(noise(*shape)), reference.hexagonal(noise(*shape)), atol=1e-3)


@given(st.integers(1, 90), st.integers(1, 90), st.sampled_from([4, 8, 20]))
def test_any_picture_fills_any_lattice(height, width, cells):
    frame = noise(height, width)
    larger = frame.repeat(-(-2 * cells // height), 0).repeat(-(-2 * cells // width), 1)
    expected = reference.hexagonal(larger, cells, cells)
    assert_allclose(retina.hexagonal(frame, cells, cells), expected, atol=1e-3)


@given(st.integers(1, 90), st.integers(1, 90))
def test_square_cells_are_means_by_area(height, width):
    frame = noise(height, width)
    assert_allclose(
        retina.square(frame, 8, 12), reference_default.area_means(frame, 8, 12), atol=1e-3
    )


@pytest.mark.parametrize("sample", [retina.hexagonal, retina.square])
@pytest.mark.parametrize(
    "view",
    [
        lambda a: a[:, :50],
        lambda a: a[::-1, :50],
        lambda a: a[:, :50].T[:, ::-1],
        lambda a: a[::2, ::3],
        lambda a: np.broadcast_to(a[0], a.shape),
    ],
)
def test_views_pool_like_their_copies(sample, view):
    frame = view(noise(70, 64))
    assert_allclose(sample(frame, 8, 12), sample(frame.copy(), 8, 12), atol=1e-3)


def test_the_callers_array_stays_writable():
    frame = noise(40, 40)
    retina.square(frame, 8, 8)
    assert frame.flags.writeable
