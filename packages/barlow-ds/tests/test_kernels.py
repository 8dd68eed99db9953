"""The default's kernels against plain references."""

import numba
import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from barlow_ds import detect, local_responses
from barlow_ds.inputs import read_only
from barlow_ds.kernels import field, windows
from barlow_ds.kernels.change import keep_near, measure
from barlow_ds.kernels.planes import SURROUND, contrast_planes, layout


def planes_of(picture, threshold=0):
    levels, size = layout(*picture.shape)
    planes = np.full(size, 0xA5, np.uint8)
    contrast_planes(read_only(picture.flatten()), levels, threshold, planes)
    return planes, levels


def unpacked(planes, level):
    origin, pitch, height, width = level
    rows = planes[origin:][: height * pitch].reshape(height, pitch)
    return np.unpackbits(rows[None, :, :width], axis=0, bitorder="little").astype(bool)


@given(st.integers(1, 70), st.integers(1, 200), st.sampled_from([0, 9]), st.integers(0, 99))
def test_contrast_planes(height, width, threshold, seed):
    picture = np.random.default_rng(seed).integers(256, size=(height, width), dtype=np.uint8)
    planes, levels = planes_of(picture, threshold)
    expected = reference.contrast_levels(picture, SURROUND, threshold)
    for level, bits in zip(levels, expected, strict=True):
        assert_array_equal(unpacked(planes, level), bits)
    assert np.bitwise_count(planes).sum() == sum(bits.sum() for bits in expected), "dark borders"


@given(
    st.integers(5, 40), st.integers(20, 90), st.integers(0, 7), st.booleans(), st.integers(0, 99)
)
def test_one_pixel_units(height, width, direction, inverted, seed):
    before = np.pad(np.random.default_rng(seed).random((height, width)) < 0.2, 1)
    after = reference.moved(before, *reference.STEPS[direction])
    before, after = before ^ inverted, after ^ inverted
    units = reference.dot_units(before, after)
    assert_array_equal(local_responses(before, after), units)
    motion = detect(before, after)
    assert_array_equal(motion.votes, units.sum(axis=(1, 2)))
    assert (motion.direction_deg, motion.speed_px) == (45 * direction, 1)


def test_contrast_units(texture):
    before, after = texture[:64, :80], texture[3:67, :80]
    planes = (reference.contrast_levels(frame, SURROUND)[0] for frame in (before, after))
    units = local_responses(before, after)
    assert_array_equal(units[2], reference.contrast_units(*planes, -3, 0))
    assert units.sum() == units[2].sum()


def test_misfits_hold_the_difference_between_opposed_veto_units(texture):
    (first, levels), (second, _) = planes_of(texture[:48, :48]), planes_of(texture[4:52, 2:50])
    level = windows.Level(first, second, *levels[0].tolist())
    nine = numba.njit(lambda level: windows.misfits(level, 20, 16, -4, -1))(level)
    before, after = unpacked(first, levels[0]), unpacked(second, levels[0])
    now = after[:, 16:32, 15:31]

    def behind(dy, dx):
        return before[:, 20 - dy : 36 - dy, 16 - dx : 32 - dx]

    def fired(dy):
        rear, front = behind(dy, 0), behind(-dy, 0)
        return (now & rear & ~front).sum() + (~now & ~rear & front).sum()

    assert nine[7] - nine[1] == fired(-1) - fired(1)
    for place, (dy, dx) in enumerate(np.ndindex(3, 3)):
        assert nine[place] == (behind(dy - 1, 0) != after[:, 16:32, 14 + dx : 30 + dx]).sum()
    assert np.argmin(nine) == 3


pool = numba.njit(lambda cells, pooled: field.pool(cells, pooled))


@pytest.mark.parametrize("shape", [(1, 1), (3, 2), (4, 16), (5, 37)])
def test_pooling(shape, rng):
    motion, root = rng.normal(0, 2, (*shape, 2)), rng.normal(0, 1, (*shape, 2, 2))
    weight = root @ root.swapaxes(2, 3) + 0.05 * np.eye(2)
    cells, pooled = np.zeros((2, field.CHANNELS, shape[0] + 2, shape[1] + 2), np.float32)
    tensor = weight[..., 0, 0], weight[..., 1, 1], weight[..., 0, 1]
    cells[:5, 1:-1, 1:-1] = *motion.transpose(2, 0, 1), *tensor
    pool(cells, pooled)
    constants = field._SHARE, field._MOST_POOLED, field._DISSENT, field._DISTANCE
    expected = reference.pooled(motion, weight, *constants)
    assert_allclose(pooled[:2, 1:-1, 1:-1].transpose(1, 2, 0), expected, atol=1e-3)
    pooled[:5, 1:-1, 1:-1] = 0
    assert not pooled.any(), "the border and the other channels are untouched"


def test_only_the_neighbourhood_of_a_change_is_kept():
    levels, size = layout(40, 50)
    planes = np.full(size, 255, np.uint8), np.full(size, 255, np.uint8)
    before, after = np.full((2, 40 * 50), 100, np.uint8)
    after[[0, 20 * 50 + 31, 40 * 50 - 1, 700]] = 0, 255, 111, 110
    frames = read_only(before), read_only(after)
    assert measure(*frames) == (0, 155)
    keep_near(planes, levels, *frames, 10)
    for depth, level in enumerate(levels):
        y, x = np.indices(level[2:])
        gaps = [
            np.maximum(abs(y - (row >> depth)), abs(x - (column >> depth)))
            for row, column in ((0, 0), (20, 31), (39, 49))
        ]
        assert_array_equal(unpacked(planes[1], level)[0], np.min(gaps, axis=0) <= 3)
