"""The paper's rule, held to its worked example and to a per-pixel reference."""

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from barlow_ds import detect, detect_batch, local_responses
from barlow_ds._shared.stimuli.dots import moving_objects


def test_worked_example():
    before, after = np.zeros((2, 5, 5), int)
    before[[1, 1, 2, 3], [2, 3, 3, 3]] = 1
    after[[2, 2, 3, 4], [1, 2, 2, 2]] = 1
    motion = detect(before.tolist(), after.tolist(), preset="paper")
    assert motion.votes.tolist() == [0, 0, 0, 1, 2, 4, 1, 0]
    assert (motion.direction_deg, motion.speed_px) == (225, None)


@given(st.integers(1, 40), st.integers(1, 140), st.floats(0, 1), st.integers(0, 99))
def test_any_size_matches_the_reference(height, width, density, seed):
    before, after = np.random.default_rng(seed).random((2, height, width)) < density
    units = reference.paper_units(before, after)
    assert_array_equal(local_responses(before, after, preset="paper"), units)
    assert_array_equal(detect(before, after, preset="paper").votes, units.sum(axis=(1, 2)))


@pytest.mark.parametrize(
    "shape", [(1, 1), (1, 64), (64, 1), (32, 32), (16, 64), (33, 31), (5, 129)]
)
def test_batches_match_vectorised_numpy(shape, rng):
    before, after = rng.random((2, 40, *shape)) < rng.random((40, 1, 1))
    directions, votes = reference.paper_batch(before, after)
    found = detect_batch(before, after, preset="paper")
    assert_array_equal(found.votes, votes)
    assert_array_equal(found.direction_deg, directions)


def test_the_papers_set_spans_several_chunks():
    before, after, true_deg, _ = moving_objects(5000, seed=7)
    found = detect_batch(before, after, preset="paper").direction_deg
    assert_array_equal(found, reference.paper_batch(before, after)[0])
    assert 0.94 < np.mean(found == true_deg) < 0.99


def test_a_tie_and_a_still_frame_give_no_direction(rng):
    before, after = np.zeros((2, 5, 5), bool)
    before[2, 2] = after[2, 1] = after[2, 3] = True
    still = rng.random((20, 20)) < 0.4
    for pair in (before, after), (still, still), (~after, ~after):
        motion = detect(*pair, preset="paper")
        assert (motion.direction_deg, motion.confidence) == (None, 0)


def test_photographs_go_in_through_contrast_planes(texture):
    before, after = texture[:30, :40], texture[1:31, :40]
    planes = map(reference.on_and_off, (before, after))
    units = sum(map(reference.paper_units, *planes))
    assert_array_equal(local_responses(before, after, preset="paper"), units)
    motion = detect(before, after, preset="paper")
    assert_array_equal(motion.votes, units.sum(axis=(1, 2)))
    assert motion.direction_deg == 90


def test_photographs_that_move_one_pixel_any_way(texture):
    for direction, step in enumerate(reference.STEPS):
        after = np.roll(texture, step, axis=(0, 1))
        assert detect(texture, after, preset="paper").direction_deg == 45 * direction
