"""What the default promises, through the public functions."""

import io
from itertools import product

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from barlow_ds import (
    DIRECTIONS_DEG,
    Detector,
    InputError,
    detect,
    detect_batch,
    direction_map,
    local_responses,
    motion_map,
)
from barlow_ds._shared.frames import read_image
from barlow_ds._shared.stimuli.dots import moving_objects, random_dots
from barlow_ds._shared.stimuli.photos import photo
from barlow_ds._shared.stimuli.shifts import degraded, layered, shifted

PHOTOS = ("camera", "coffee", "gravel", "ihc", "motorcycle_left")


@pytest.mark.parametrize(("redrawn", "least"), [(False, 0.99), (True, 0.98)])
@pytest.mark.parametrize("noise", [0, 1.5, 3])
def test_small_objects_in_noise(noise, redrawn, least):
    before, after, true_deg, _ = moving_objects(
        2000, pixels=range(2, 33), background=8, noise=noise, redrawn=redrawn, seed=21
    )
    assert np.mean(detect_batch(before, after).direction_deg == true_deg) >= least


def test_a_small_object_among_dense_still_dots():
    before, after, true_deg, _ = moving_objects(300, pixels=range(2, 9), background=100, seed=24)
    found_deg = detect_batch(before, after).direction_deg
    # Among so many dots, two or three pixels can have moved in more than one way.
    assert np.mean(found_deg == true_deg) >= 0.97
    assert np.mean((found_deg == true_deg) | np.isnan(found_deg)) >= 0.99
    assert_array_equal(
        local_responses(before[0], after[0]), reference.dot_units(before[0], after[0])
    )


def test_random_dots_at_30_percent_coherence():
    before, after, true_deg, _ = random_dots(300, seed=22)
    assert np.mean(detect_batch(before, after).direction_deg == true_deg) >= 0.99


def test_two_tones_may_be_any_two_and_a_little_noisy(rng):
    before, after, true_deg, _ = moving_objects(200, pixels=range(2, 33), seed=23)
    pair = (degraded(200 - 150 * frames, rng, noise=6) for frames in (before, after))
    assert_array_equal(detect_batch(*pair).direction_deg, true_deg)


@pytest.mark.parametrize("step", [(0, -2), (-3, 3), (5, 0), (-4, -9)])
def test_a_binary_shape_that_moves_far_gets_its_speed(step):
    before = np.zeros((48, 48), bool)
    before[18:29, 16:28] = True
    motion = detect(before, reference.moved(before, *step))
    assert motion.speed_px == pytest.approx(np.hypot(*step), abs=0.3)
    assert motion.angle_deg == pytest.approx(np.degrees(np.arctan2(-step[0], step[1])) % 360, abs=4)


@pytest.mark.parametrize("distance_px", [0.5, 1.3, 6, 16])
@pytest.mark.parametrize(("noise", "gain"), [(0, 1), (6, 0.7)])
def test_shifted_photographs(distance_px, noise, gain, rng):
    for name, degrees in zip(PHOTOS * 2, DIRECTIONS_DEG, strict=False):
        pair = shifted(
            photo(name), rng, shape=(200, 280), distance_px=distance_px, angle_deg=degrees
        )
        before, after = degraded(pair[0], rng, noise=noise), pair[1]
        motion = detect(before, degraded(after, rng, noise=noise, gain=gain, offset=15))
        assert motion.direction_deg == degrees
        assert motion.speed_px == pytest.approx(distance_px, abs=0.25)


def test_the_finer_angle(texture, rng):
    for degrees in (10, 117, 200, 350):
        motion = detect(*shifted(texture, rng, shape=(96, 96), distance_px=3, angle_deg=degrees))
        assert motion.angle_deg == pytest.approx(degrees, abs=2)


def test_confidence_falls_with_noise(texture, rng):
    pair = shifted(texture, rng, shape=(128, 128), distance_px=3, angle_deg=0)
    confidences = [
        detect(*(degraded(frame, rng, noise=noise) for frame in pair)).confidence
        for noise in (0, 10, 40)
    ]
    assert 1 >= confidences[0] > 0.8 > confidences[1] > confidences[2] > 0


def jpeg(picture, quality):
    Image.fromarray(picture).save(file := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(file))


@pytest.mark.parametrize("name", PHOTOS)
def test_still_blank_and_unrelated_frames_give_no_direction(name, rng):
    picture, other = photo(name)[:300, :400], photo("rocket")[100:400, :400]
    blank = np.full_like(picture, 90)
    pairs = [
        (picture, picture),
        (picture, degraded(picture, rng, gain=0.6, offset=30)),
        (degraded(picture, rng, noise=8), degraded(picture, rng, noise=8)),
        (jpeg(picture, 50), jpeg(picture, 85)),
        (blank, blank),
        (blank, picture),
        (degraded(blank, rng, noise=3), degraded(blank, rng, noise=3)),
        (picture, other),
    ]
    for pair in pairs:
        motion = detect(*pair)
        assert (motion.direction_deg, motion.speed_px, motion.confidence) == (None, None, 0)
        assert np.isnan(direction_map(*pair)).all()


@pytest.mark.parametrize("density", [0.03, 0.2, 0.5])
def test_unrelated_dots_seldom_give_a_direction(density, rng):
    found = detect_batch(*(rng.random((2, 1000, 32, 32)) < density))
    assert np.isnan(found.direction_deg).mean() > 0.98


def test_a_tie_gives_no_direction():
    before, after = np.zeros((2, 16, 16), bool)
    before[3, 3] = before[12, 12] = after[3, 4] = after[12, 11] = True
    assert detect(before, after).direction_deg is None


@pytest.mark.parametrize(("period_px", "degrees"), list(product((12, 24), (0, 45, 270))))
def test_a_grating_moves_across_its_stripes_by_less_than_a_period(period_px, degrees):
    y, x = np.indices((128, 160))
    phase = x * np.cos(np.radians(degrees)) - y * np.sin(np.radians(degrees))
    motion = detect(*(0.5 + 0.4 * np.sin(2 * np.pi * (phase - t) / period_px) for t in (0, 2)))
    assert motion.direction_deg == degrees
    assert motion.speed_px == pytest.approx(2, abs=0.4)


@pytest.mark.parametrize("is_flat", [False, True])
def test_a_small_object_before_a_still_noisy_background(is_flat, texture, rng):
    frames = np.array([np.full((160, 160), 70) if is_flat else texture[:160, :160] // 2] * 2)
    frames[0, 60:80, 50:70] = frames[1, 64:84, 46:66] = 250
    pair = [degraded(frame, rng, noise=3) for frame in frames]
    assert detect(*pair).direction_deg == 225
    assert np.isnan(direction_map(*pair)[:, 7:]).all()


@pytest.mark.parametrize("speed_px", [2, 20])
def test_maps_of_layered_scenes(speed_px, texture, rng):
    shares = []
    for _ in range(3):
        scene = layered([texture, photo("gravel")], rng, shape=(240, 320), speed_px=speed_px)
        truth = reference.block_means(scene.flow_px)
        shares.append(reference.share_within_45(direction_map(*scene[:2]), truth))
    assert np.mean(shares) > 0.92


def test_middlebury(flow_data):
    shares = []
    for name in ("Dimetrodon", "Hydrangea", "RubberWhale", "Venus"):
        pair = [read_image(flow_data / name / f"frame{number}.png") for number in (10, 11)]
        truth = reference.block_means(reference.read_flo(flow_data / name / "flow10.flo"))
        shares.append(reference.share_within_45(direction_map(*pair), truth))
    assert np.mean(shares) >= 0.97


@pytest.mark.parametrize("block", [1, 5, 8, 16, 24, 32])
def test_any_block_size(block, texture):
    before = texture[8:138, 8:205]
    after = np.hstack([texture[10:140, 8:104], before[:, 96:]])  # The left side moves up.
    motion, degrees = (
        motion_map(before, after, block=block),
        direction_map(before, after, block=block),
    )
    assert degrees.shape == (130 // block, 197 // block)
    assert_allclose(degrees[:, : 80 // block], 90, atol=8)
    assert_allclose(motion[:, : 80 // block, 1], -2, atol=0.3)
    assert np.isnan(degrees[:, -(-128 // block) :]).all()


def test_a_picture_of_over_a_million_pixels(texture):
    large = np.tile(texture, (3, 5))
    assert detect(large[:900, 5:1205], large[:900, :1200]).speed_px == pytest.approx(5, abs=0.1)
    after = large.copy()
    after[400:440, 700:740] = large[400:440, 704:744]
    assert detect(large, after).direction_deg == 180
    after[:600] = np.roll(large, 3, axis=0)[:600]  # Most moves down, and a third to the left.
    after[600:] = np.roll(large, -3, axis=1)[600:]
    assert detect(large[:900], after[:900]).direction_deg == 270
    before, after = np.full((2, 900, 1200), 80, np.uint8)
    before[318:322, 318:322], after[320:324, 318:322] = 200, 200  # Between the polled windows.
    assert detect(before, after).direction_deg == 270


@given(st.integers(1, 70), st.integers(1, 70), st.integers(-4, 4), st.sampled_from([1, 3, 60, 255]))
def test_all_interfaces_agree_at_any_size(texture, height, width, shift, top):
    picture = np.rint(texture * (top / 255)).astype(np.uint8)
    before, after = picture[:height, 9:][:, :width], picture[1:, 9 + shift :][:height, :width]
    for preset in ("default", "paper"):
        motion = detect(before, after, preset=preset)
        detector = Detector(preset=preset)
        detector.step(before)
        assert detector.step(after).as_dict() == motion.as_dict()
        batch = detect_batch([after, before], [after, after], preset=preset)
        assert batch[1].as_dict() == motion.as_dict()
        assert_array_equal(detector.local_responses().sum(axis=(1, 2)), motion.votes)
        winners = np.flatnonzero(motion.votes == motion.votes.max())
        assert motion.direction_deg == (45 * winners[0] if len(winners) == 1 else None)
        assert 0 <= motion.confidence <= 1
    assert_array_equal(detector.direction_map(), direction_map(before, after))


def test_the_stream_prepares_each_frame_once_and_keeps_its_own_copy(texture, monkeypatch):
    from barlow_ds import circuit

    calls, prepare = [], circuit.contrast_planes
    monkeypatch.setattr(circuit, "contrast_planes", lambda *a: calls.append(prepare(*a)))
    detector, buffer, directions = Detector(), np.empty((64, 64), np.uint8), []
    for top in range(0, 10, 2):
        buffer[:] = texture[top : top + 64, :64]
        directions.append(detector.step(buffer).direction_deg)
        detector.direction_map()
    assert directions == [None, 90, 90, 90, 90]
    assert len(calls) == 5 + 1  # The first frame was also compared with itself.


def test_the_stream_survives_a_frame_of_the_wrong_size(texture):
    detector = Detector()
    with pytest.raises(InputError, match="no frame yet"):
        detector.direction_map()
    detector.step(texture[:64, :64])
    with pytest.raises(InputError, match="64x64 before, 32x64 after"):
        detector.step(texture[:64, :32])
    assert detector.step(texture[:64, 2:66]).direction_deg == 180
    detector.reset()
    assert detector.step(texture[:64, :32]).direction_deg is None


def test_responses_lie_where_the_motion_is(texture):
    before, after = texture[:128, :128], texture[:128, :128].copy()
    after[32:64, 64:112] = texture[32:64, 61:109]
    units = local_responses(before, after)
    assert units[0, 24:72, 56:120].sum() > 0.95 * units.sum() > 0
