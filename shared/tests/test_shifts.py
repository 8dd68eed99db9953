import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import ndimage

from reflexes_shared.errors import InputError
from reflexes_shared.stimuli.shifts import degraded, layered, pebbles, shifted


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_ninety_degrees_is_up(rng):
    picture = pebbles(rng, 80)
    before, after = shifted(picture, rng, shape=(40, 50), distance_px=3, angle_deg=90)
    assert_array_equal(before[3:], after[:-3])
    with pytest.raises(InputError, match="no room"):
        shifted(picture, rng, shape=(70, 70), distance_px=3, angle_deg=0)


def test_the_flow_of_layers_leads_to_the_same_brightness(rng):
    before, after, flow = layered([pebbles(rng, 160, 5)], rng, shape=(90, 120), speed_px=6)
    places = np.indices(before.shape) + flow.transpose(2, 0, 1)[::-1]
    found = ndimage.map_coordinates(after.astype(float), places)
    assert np.median(abs(found - before)) < 1.5 < 8 < np.median(abs(after - before.astype(int)))


def test_degrading_clips_and_does_not_wrap(rng):
    frame = np.array([[0, 100, 200]], np.uint8)
    assert degraded(frame, rng, gain=2, offset=-10).tolist() == [[0, 190, 255]]
    assert degraded(np.full((99, 99), 128), rng, noise=5).std() == pytest.approx(5, abs=0.2)
