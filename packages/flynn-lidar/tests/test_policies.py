import builtins
import pickle
from copy import deepcopy
from dataclasses import replace

import naive
import numpy as np
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from flynn_lidar import Episode, InputError, Model, evaluate, load_subject, summarise
from flynn_lidar.connectome.controls import shuffled
from flynn_lidar.evaluation.cost import count_macs
from flynn_lidar.evaluation.runner import PolicyPilot
from flynn_lidar.policies.checkpoint import BUNDLED, load_policy, read_tensors, write_tensors
from flynn_lidar.policies.convolutions import Depthwise, speed_up
from flynn_lidar.policies.dense import BACKBONES
from flynn_lidar.policies.flynn import Flynn, whisker_map
from flynn_lidar.policies.retina import fit_columns
from flynn_lidar.world.observation import Observation


def test_the_retina_matches_its_reference(graph):
    retina, observation = Flynn(graph, preset="paper").retina, Observation(4)
    observation.eyes[:] = np.random.default_rng(0).integers(256, size=(4, 2, 128, 128))
    samples = retina.sample(observation)
    for eye in range(2):
        expected = naive.retina_samples(observation.eyes[2, eye], retina.place[retina.eye == eye])
        np.testing.assert_allclose(samples[2, retina.eye == eye], expected, atol=1e-5)

    mean, fresh = torch.zeros(3, retina.columns, 1), torch.tensor([True])
    currents = retina(torch.tensor(samples)[:, None], mean, fresh)[0][..., 0].detach()
    column = fit_columns(graph)[2]
    for name, rate in (("L1", 0.622), ("L2", 0.622), ("L3", 0.525)):
        cells = graph.of_type(name)[graph.lamina()]
        expected = naive.lamina(samples[:, column[cells]], 0.698, rate, name != "L3")
        np.testing.assert_allclose(currents[:, cells], expected, atol=1e-5)


def test_each_eye_is_fitted_to_its_own_columns(graph):
    moved = np.where((graph.side == 0)[:, None], graph.column * 2 + [40, -3], graph.column)
    np.testing.assert_allclose(fit_columns(replace(graph, column=moved))[1], fit_columns(graph)[1])


def test_whiskers_keep_side_and_order(graph):
    projection, side = whisker_map(graph), graph.side[graph.whiskers()]
    assert (projection.sum(0) > 0).all() and (projection.sum(1) == 1).all()
    left, right = (projection[side == s].argmax(1) for s in (0, 1))
    assert (left[0], left[-1], right[0], right[-1]) == (16, 31, 15, 0)
    assert (np.diff(left) >= 0).all() and (np.diff(right) <= 0).all()


@pytest.mark.parametrize(
    ("sense", "cells"), [("lidar", "BM_Vib"), ("goal", "JO-C"), ("touch", "BM_Ant"), ("eyes", "L3")]
)
def test_a_sense_enters_only_at_its_own_neurons(graph, bundled, sense, cells):
    pilot = PolicyPilot(bundled.policy)
    getattr(pilot.observation, sense)[1] = 1
    commands = pilot.act()
    changed = pilot.final_state(0, "whole") != pilot.final_state(1, "whole")
    allowed = graph.lamina() if sense == "eyes" else graph.select(cells)
    assert set(graph.select(cells)) <= set(np.flatnonzero(changed)) <= set(allowed)
    assert commands[0] == commands[1]


def test_the_papers_start(graph):
    policy = Flynn(graph, preset="paper")
    matrix = graph.synapses.copy()
    matrix.data = policy.start_weights.numpy()
    # Only these two populations have loops.
    loops = (matrix[cells][:, cells].toarray() for cells in map(graph.select, ("hub", "relay")))
    radius = max(abs(np.linalg.eigvals(block)).max() for block in loops)
    assert matrix.data.min() > 0 and radius == pytest.approx(0.9, abs=0.01)
    assert 0.01 + 0.99 * policy.leak_logit.sigmoid().mean().item() == pytest.approx(0.208, abs=1e-3)


def test_both_engines_drive_alike():
    paths = []
    for engine in ("fused", "sparse"):
        policy = load_policy().policy
        policy.engine = engine
        pilot, episode = PolicyPilot(policy, 1), Episode(4)
        episode.observe(pilot.observation)
        paths.append([pilot.act()[0] for _ in range(30)])
    np.testing.assert_allclose(*paths, atol=1e-4)


def test_a_checkpoint_holds_no_wiring(graph):
    tensors, settings = read_tensors(BUNDLED)
    learned = dict(Flynn(graph).named_parameters())
    assert tensors.keys() - learned.keys() == {"output_mean", "output_scale"}
    assert settings["graph"]["fingerprint"] == graph.fingerprint
    assert BUNDLED.stat().st_size < 2e6


def test_another_graph_of_the_same_size_is_refused(graph):
    other = shuffled(graph, 0)
    with pytest.raises(InputError, match=f"{graph.fingerprint}.*{other.fingerprint}"):
        load_policy(BUNDLED, other)


def test_damaged_foreign_and_newer_checkpoints_are_refused(tmp_path):
    path = tmp_path / "policy.safetensors"
    for content in (b"", BUNDLED.read_bytes()[:-9], pickle.dumps({"edge": [1.0]})):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a flynn-lidar checkpoint"):
            load_policy(path)
    tensors, settings = read_tensors(BUNDLED)
    write_tensors(path, tensors, settings | {"format_version": 2})
    with pytest.raises(InputError, match="newer"):
        load_policy(path)
    write_tensors(path, tensors | {"bias": tensors["bias"] * np.nan}, settings)
    with pytest.raises(InputError, match="finite"):
        load_policy(path)


def test_a_flywire_policy_never_falls_back_to_the_generated_graph(tmp_path):
    tensors, settings = read_tensors(BUNDLED)
    settings["graph"]["generated"] = False
    write_tensors(tmp_path / "p", tensors, settings)
    with pytest.raises(InputError, match="--connectome"):
        load_policy(tmp_path / "p")


@pytest.mark.parametrize(("name", "least"), [("teacher", 0.95), ("vfh-teacher", 0.8)])
def test_teachers_avoid_obstacles(name, least):
    assert summarise(evaluate(load_subject(name), range(12)))["clean_success_blocked"] >= least


def test_the_controls_bump_and_only_the_reflex_recovers():
    goal, reflex = (
        summarise(evaluate(load_subject(n), range(24))) for n in ("goal-only", "reflex")
    )
    assert goal["clean_success_blocked"] == reflex["clean_success_blocked"] < 0.2
    assert goal["success_blocked"] < 0.4 < 0.6 < reflex["success_blocked"]


@pytest.mark.parametrize("name", ["gru", "mobilenet", "efficientnet"])
def test_the_mac_counter_agrees_with_torchs(name, monkeypatch):
    monkeypatch.delattr(Depthwise, "forward")  # torch cannot count inside a Numba kernel.
    if name != "gru":
        pytest.importorskip("timm")
    policy = Model(name, "paper").build(None, pretrained=False).eval()
    senses = policy.sense(Observation(1))[None]
    with FlopCounterMode(display=False) as theirs:
        policy.command(policy(senses, policy.initial_state(1))[0])
    assert 2 * count_macs(policy).macs == theirs.get_total_flops()


def test_the_connectomes_macs_count_each_edge_once(graph, bundled):
    dense = 38 * 32 + (2 * 128 + 128 * 32) + (192 * 128 + 128 * 64 + 64 * 2)
    assert count_macs(bundled.policy).macs == graph.edges + dense


@pytest.mark.parametrize("size", [(1, 2), (4, 8), (15, 30)])
@pytest.mark.parametrize(("side", "stride"), [(3, 1), (3, 2), (5, 1), (5, 2)])
def test_the_fast_convolutions_are_torchs(size, side, stride):
    torch.manual_seed(0)
    plain = torch.nn.Sequential(
        torch.nn.Conv2d(3, 19, 1),
        torch.nn.Conv2d(19, 19, side, stride, side // 2, groups=19, bias=False),
    )
    fast, pictures = deepcopy(plain), torch.rand(2, 3, *size)
    speed_up(fast)
    assert torch.nn.Conv2d not in map(type, fast)
    results = []
    for network in (plain, fast):
        maps = network(pictures)
        results.append([maps, *torch.autograd.grad(maps.sin().mean(), network.parameters())])
    torch.testing.assert_close(*results)


@pytest.mark.parametrize("name", ["mobilenet", "efficientnet"])
def test_a_fast_backbone_is_timms(name):
    timm = pytest.importorskip("timm")
    ours = Model(name).build(None, pretrained=False).backbone.train()
    theirs = timm.create_model(BACKBONES[name], in_chans=1, num_classes=0)
    theirs.load_state_dict(ours.state_dict(), strict=False)
    pictures = torch.randn(16, 1, 30, 60)
    torch.testing.assert_close(
        ours.forward_features(pictures), theirs.forward_features(pictures), rtol=0, atol=2e-3
    )


def test_a_cnn_sees_both_eyes_side_by_side_whatever_its_batch_mates_see():
    pytest.importorskip("timm")
    policy = Model("mobilenet").build(None, pretrained=False)
    alone, together = PolicyPilot(policy), PolicyPilot(policy)
    together.observation.eyes[5, 0, :64] = 255
    picture = policy.look(together.observation)[5].reshape(30, 60)
    np.testing.assert_allclose(picture, np.kron([[1, 0], [0, 0]], np.ones((15, 30))), atol=1e-5)
    for _ in range(2):
        assert alone.act()[0] == together.act()[31]


def test_a_broken_torchvision_spares_the_connectome_and_names_the_remedy(graph, monkeypatch):
    real = builtins.__import__

    def broken(name, *arguments):
        if name == "timm":
            raise RuntimeError("operator torchvision::nms does not exist")
        return real(name, *arguments)

    monkeypatch.setattr(builtins, "__import__", broken)
    assert Model().build(graph).feature_count == 192
    with pytest.raises(InputError, match=r"torch \d.*torchvision.*`cnn` extra"):
        Model("mobilenet").build(None)


def test_missing_imagenet_weights_are_never_replaced_by_random_ones(monkeypatch, tmp_path):
    pytest.importorskip("timm")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(InputError, match=r"timm/mobilenetv3_large_100.*HF_HUB_CACHE"):
        Model("mobilenet").build(None)
