"""What the default detector makes of scenes. The full figures come from the experiments."""

import numpy as np
import pytest
from footage import CONTACT_S, PLACE, SHAPE, approach, disc, drawn
from hypothesis import given
from hypothesis import strategies as st

from locust_lgmd import Detector, InputError, Looming, detect, evaluate
from locust_lgmd._shared.stimuli.scenes import APPROACHES, SAFE


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", APPROACHES + SAFE[:-1])
def test_only_approaches_raise_an_alarm(kind, seed):
    result = detect(drawn(kind, seed).film((144, 256)))
    assert len(result.alarms) == (kind in APPROACHES)


def test_habituation_is_what_quiets_a_clear_street():
    frames = list(drawn("drive", 1).film((144, 256)))
    assert detect(frames).peak_score < 1 < detect(frames, preset=Looming(habituation=0)).peak_score


@pytest.mark.parametrize(
    ("shape", "fps", "repeat"),
    [
        ((240, 432), 15, 1),
        ((240, 432), 120, 1),
        ((240, 432), 60, 4),
        ((720, 1280), 15, 1),
        ((320, 288), 30, 1),
    ],
)
def test_the_camera_does_not_change_the_warning(shape, fps, repeat):
    frames = (frame for frame in disc().film(shape, fps / repeat) for _ in range(repeat))
    (alarm,) = detect(frames, fps=fps).alarms
    assert alarm.time_s == pytest.approx(detect(approach()).alarms[0].time_s, abs=0.15)
    assert alarm.time_s + alarm.threat.time_to_contact_s == pytest.approx(CONTACT_S, abs=0.2)
    place = np.array(shape[::-1]) / 2 + np.array(PLACE) * shape[0]
    assert alarm.threat[:2] == pytest.approx(place, abs=0.05 * shape[0])


def test_repeats_that_a_codec_has_changed_are_still_repeats():
    rng = np.random.default_rng(0)
    frames = np.repeat([*drawn("moving-camera", 1).film(SHAPE, 10)], 3, axis=0)
    speckled = frames ^ (rng.random(frames.shape) < 0.05).astype(np.uint8)
    assert detect(speckled).peak_score == pytest.approx(detect(frames).peak_score, rel=0.1)


def test_time_to_contact_in_the_last_second():
    trace = detect(disc().film((240, 432)), trace=True).trace
    left_s = CONTACT_S - trace.time_s
    errors = np.abs(trace.time_to_contact_s / left_s - 1)[left_s <= 1]
    assert np.median(np.nan_to_num(errors, nan=np.inf)) < 0.2


def test_two_approaches_make_two_alarms_and_the_threat_clears_between():
    result = detect([*approach(), *[approach()[0]] * 90, *approach()], trace=True)
    first, second = result.alarms
    assert second.frame - 135 == pytest.approx(first.frame, abs=6)
    assert np.isnan(result.trace.time_to_contact_s[130])


def test_sensitivity_moves_the_warning_but_not_the_score():
    keen, usual, dull = (detect(approach(), sensitivity=s) for s in (2, 1, 0.01))
    assert keen.spike_frames[0] < usual.spike_frames[0] and not dull.spike_frames
    assert keen.peak_score == usual.peak_score == dull.peak_score


def test_a_mirror_image_scores_alike():
    assert detect(approach()[..., ::-1]).peak_score == pytest.approx(
        detect(approach()).peak_score, rel=0.01
    )


@given(st.integers(1, 300), st.integers(1, 300), st.sampled_from(["default", "paper"]))
def test_any_size_gives_finite_layers(height, width, preset):
    detector, rng = Detector(preset=preset), np.random.default_rng(height)
    for _ in range(4):
        reading = detector.step(rng.integers(0, 2, (height, width), np.uint8) * np.uint8(255))
    assert 0 <= reading.score < np.inf
    assert all(np.isfinite(layer).all() for layer in detector.layers.values())


@pytest.mark.parametrize("change", [{"threshold": 0}, {"aim": -1}, {"tau_s": np.nan}])
def test_bad_settings_are_refused(change):
    with pytest.raises(InputError):
        Looming(**change)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_the_real_ball_is_caught_in_its_last_two_seconds(real_clips, preset):
    result = detect(real_clips / "ball_black_approach.mp4", preset=preset)
    assert 109 - 60 <= result.spike_frames[0] <= 109


def test_real_clips_cross_validated(real_clips):
    summary = evaluate(real_clips / "manifest.csv").cross_validated
    assert summary["accuracy"] >= 0.88 and summary["recall"] >= 0.85
