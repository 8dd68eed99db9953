from dataclasses import replace

import numpy as np
import pytest
import reference
from footage import disc
from numpy.testing import assert_allclose

from locust_lgmd import Detector, InputError, Paper, detect
from locust_lgmd._shared.stimuli.looming import looming_square, translating_bar

OTHER = Paper(rows=32, columns=48, theta=2, gamma=0.5, beta=0.1, alpha=2, t_on=0.1, t_ffi=8)


@pytest.mark.parametrize("settings", [Paper(), OTHER, Paper(rows=12, columns=8)])
def test_every_layer_equals_the_equations(settings):
    # Whole grey levels can give a change of exactly 0.1, which rounding would decide.
    settings = replace(settings, c_on=0.10013, c_off=-0.10013)
    frames = list(disc(1.0).film((200, 260)))
    frames += [255 - frames[3], frames[9], frames[9], frames[9]]  # Flashes, for the FFI.
    detector, network = Detector(30, settings), reference.Network(settings, 30)
    detector.step(frames[0])
    network.step(frames[0])
    omegas = []
    for frame in frames[1:]:
        reading, expected, layers = detector.step(frame), network.step(frame), detector.layers
        assert layers.keys() == expected.keys()
        for name, values in expected.items():
            assert_allclose(layers[name], values, atol=2e-3, rtol=1e-4, err_msg=name)
        assert reading.spike == network.spike
        assert reading.membrane_mv == pytest.approx(-50 if network.spike else network.v)
        omegas.append(expected["omega"])
    assert min(omegas) == 0.3 < 1 < max(omegas)


def test_values_lie_in_table_one():
    s = Paper()
    assert 8 <= s.t_ffi <= 12 and 0.1 <= s.t_on <= 0.5 and 0.1 <= s.t_off <= 0.5
    assert 0.2 <= s.theta <= 3 and 0 < s.gamma <= 3 and 0.1 <= s.beta <= 0.5 and 2 <= s.alpha <= 7
    assert (s.c_on, s.c_off, s.rows, s.columns) == (0.1, -0.1, 100, 100)


@pytest.mark.parametrize("l_over_v_s", [0.03, 0.1])
def test_it_spikes_as_a_square_looms(l_over_v_s):
    spikes = detect(looming_square(l_over_v_s, 3).film((200, 200)), preset="paper").spike_frames
    assert spikes and min(spikes) > 30


def test_a_slow_bar_is_silenced_once_it_has_entered():
    spikes = detect(translating_bar(0.25).film((200, 200)), preset="paper").spike_frames
    assert not set(spikes) & set(range(30, 120))


def test_the_first_spike_is_where_the_score_reaches_the_threshold():
    frames = list(looming_square(0.05).film((200, 200)))
    for sensitivity in (1, 3):
        result = detect(frames, preset="paper", sensitivity=sensitivity, trace=True)
        assert result.spike_frames[0] == np.argmax(result.trace.score >= 1 / sensitivity)


@pytest.mark.parametrize(
    "change",
    [{"lattice": "square"}, {"vote": False}, {"lateral_inhibition": False}, {"theta": 0}],
)
def test_each_ablation_changes_the_response(change):
    frames = list(looming_square(0.1, 1).film((200, 200)))
    whole, ablated = (detect(frames, preset=Paper(**c), trace=True).trace for c in ({}, change))
    assert np.abs(ablated.score - whole.score).max() > 0.05


@pytest.mark.parametrize(
    "change", [{"rows": 10**6}, {"columns": 0}, {"theta": np.nan}, {"decay": 1}, {"lattice": "x"}]
)
def test_bad_settings_are_refused(change):
    with pytest.raises(InputError):
        Paper(**change)
