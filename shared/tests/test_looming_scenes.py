import numpy as np
import pytest

from reflexes_shared.errors import InputError
from reflexes_shared.stimuli.looming import eta, looming_square, translating_bar
from reflexes_shared.stimuli.photos import photo
from reflexes_shared.stimuli.scenes import APPROACHES, FOCAL_LENGTH, SAFE, random_scene


def scene(kind, seed=0):
    return random_scene(kind, seed, [photo("coins"), photo("moon")])


@pytest.mark.parametrize("left_s", [2, 1, 0.3])
def test_a_square_grows_as_perspective_says(left_s):
    darkness = 1 - looming_square(0.1).picture(2 - left_s, (300, 400)) / 255
    assert np.sqrt(darkness.sum()) / 2 == pytest.approx(300 * FOCAL_LENGTH * 0.1 / left_s, rel=0.01)


def test_a_bar_crosses_at_its_speed():
    darkness = np.array([255.0 - frame[0] for frame in translating_bar(0.5).film((100, 100), 10)])
    assert not darkness[0].any()
    centres = darkness[5:20] @ np.arange(100) / darkness[5:20].sum(axis=1)
    assert np.diff(centres) == pytest.approx(5, abs=0.01)


def test_eta_peaks_where_the_formula_says():
    time_s = np.linspace(-1, 0, 10_001)
    assert -time_s[eta(time_s, 0.05, 5, 0.02).argmax()] == pytest.approx(5 * 0.05 - 0.02, abs=1e-3)


@pytest.mark.parametrize("kind", APPROACHES + SAFE)
def test_scenes_repeat_by_seed_and_change_over_time(kind):
    first, again, other = (np.array(list(scene(kind, s).film((30, 48), 7))) for s in (0, 0, 1))
    assert first.dtype == np.uint8 and np.array_equal(first, again)
    assert not np.array_equal(first[5], other[5]) and np.ptp(first, axis=0).max() > 5
    assert (scene(kind).contact_s is not None) == (kind in APPROACHES)


def test_size_changes_the_detail_but_not_the_scene():
    small, large = (scene("dark").picture(1.5, (n, 2 * n)) for n in (120, 360))
    assert np.abs(large.reshape(120, 3, 240, 3).mean(axis=(1, 3)) - small).mean() < 4


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="choose from"):
        scene("zoom")


@pytest.mark.parametrize("stimulus", [looming_square, translating_bar])
def test_a_stimulus_that_never_moves_is_refused(stimulus):
    with pytest.raises(InputError, match="positive"):
        stimulus(0)
