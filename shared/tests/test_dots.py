import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

from reflexes_shared.errors import InputError
from reflexes_shared.stimuli.dots import moving_objects, random_dots


def test_objects_are_connected_and_move_as_labelled():
    for before, after, degrees, pixels in zip(*moving_objects(128), strict=True):
        assert before.sum() == after.sum() == pixels
        assert ndimage.label(before, np.ones((3, 3)))[1] == 1
        down, right = np.argwhere(after).mean(axis=0) - np.argwhere(before).mean(axis=0)
        assert round(np.degrees(np.arctan2(-down, right))) % 360 == degrees


@pytest.mark.parametrize("redrawn", [False, True])
def test_noise_is_added_to_the_same_objects(redrawn):
    clean = moving_objects(50, pixels=[10], background=8)
    noisy = moving_objects(50, pixels=[10], background=8, noise=1.5, redrawn=redrawn)
    first, second = noisy.before ^ clean.before, noisy.after ^ clean.after
    assert_array_equal(noisy.before.sum(axis=(1, 2)), 10 + 8 + 15)
    assert_array_equal(second.sum(axis=(1, 2)), 15)
    assert np.array_equal(first, second) != redrawn


def test_random_dots_keep_their_number_and_coherence():
    before, after, degrees, moving = random_dots(80, coherence=0.3, dots=100)
    assert_array_equal([before.sum(axis=(1, 2)), after.sum(axis=(1, 2))], 100)
    carried = (np.roll(before, -1, axis=1) & after)[degrees == 90].sum(axis=(1, 2))
    assert moving[0] == 30 <= carried.min() <= carried.max() < 45


def test_impossible_requests_are_refused():
    with pytest.raises(InputError, match="do not fit"):
        moving_objects(1, pixels=[32], noise=50)
    with pytest.raises(InputError, match="coherence"):
        random_dots(1, coherence=30)
