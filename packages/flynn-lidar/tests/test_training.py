import numpy as np
import pytest
import torch

from flynn_lidar import (
    Condition,
    DefaultRecipe,
    Episode,
    InputError,
    Model,
    PaperRecipe,
    evaluate,
    load_subject,
    summarise,
    train,
)
from flynn_lidar.evaluation.runner import run_episodes
from flynn_lidar.policies.checkpoint import read_tensors
from flynn_lidar.policies.teachers import VfhTeacher
from flynn_lidar.training import trainer
from flynn_lidar.training.curriculum import draw_episode
from flynn_lidar.training.method import imitation_loss
from flynn_lidar.training.muon import Muon
from flynn_lidar.training.paper import Collector, drop_sensors
from flynn_lidar.training.recipes import make_recipe
from flynn_lidar.training.replay import SHARES, Recording, Replay, categorise


def test_the_papers_loss():
    labels = torch.tensor([[0.5, 0.0], [0.0, torch.pi / 2], [0.0, torch.pi]])
    assert imitation_loss(torch.zeros(3, 2), labels).tolist() == pytest.approx([0.25, 2, 4])


def test_default_training_learns_to_avoid_obstacles(graph, tmp_path):
    out = tmp_path / "policy.safetensors"
    curve = train(Model(), graph, DefaultRecipe(40_000, rounds=2), out, held_out=0)
    assert curve[1]["loss"] < curve[0]["loss"]
    table = evaluate(load_subject(out), range(32), Condition("blind"))
    assert summarise(table)["clean_success_blocked"] > 0.6  # Steering at the goal gets under 0.1.


@pytest.mark.parametrize(
    ("model", "recipe"),
    [
        (Model(), DefaultRecipe(30, 1, 5, rounds=3)),
        (Model("gru", "paper"), PaperRecipe(2, 1, 2, 3)),
    ],
)
def test_a_stopped_run_ends_as_an_unbroken_one(graph, tmp_path, monkeypatch, model, recipe):
    whole, broken = tmp_path / "whole.safetensors", tmp_path / "broken.safetensors"
    train(model, graph, recipe, whole, held_out=0)
    real, rounds = trainer._run_round, []

    def stop_in_the_third(policy, method, index, *rest):
        rounds.append(index)
        row = real(policy, method, index, *rest)
        if rounds == [0, 1, 2]:
            raise KeyboardInterrupt
        return row

    monkeypatch.setattr(trainer, "_run_round", stop_in_the_third)
    with pytest.raises(KeyboardInterrupt):
        train(model, graph, recipe, broken, held_out=0)
    assert not broken.exists()
    with pytest.raises(InputError, match="other settings"):
        train(Model(model.name, model.preset, 1), graph, recipe, broken, held_out=0)
    train(model, graph, recipe, broken, held_out=0)
    assert rounds[:4] == [0, 1, 2, 2] and broken.read_bytes() == whole.read_bytes()
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".csv"] * 2 + [".safetensors"] * 2
    with pytest.raises(InputError, match="--overwrite"):
        train(model, graph, recipe, whole)


def test_the_paper_recipe_moves_every_value_of_the_connectome(graph, tmp_path):
    model, out = Model(preset="paper"), tmp_path / "policy.safetensors"
    train(model, graph, PaperRecipe(2, 1, 1, 1), out, held_out=0)
    trained, start = read_tensors(out)[0], trainer.build_seeded(model, graph)
    still = {name for name, values in start.named_parameters() if (trained[name] == values).all()}
    assert still <= {"touch_gain"}  # So short a run may touch nothing.


def test_training_never_meets_test_textures_or_layouts(bundled):
    rng = np.random.default_rng(0)
    episodes = [draw_episode(rng, bundled.policy) for _ in range(60)]
    assert {episode.condition.textures for episode in episodes} == {"train", "varied"}
    assert all(episode.seed >= 10**9 and episode.blocked for episode in episodes)


def test_labels_are_the_teachers_whoever_drives(bundled, monkeypatch):
    monkeypatch.setattr(VfhTeacher, "command", lambda self: (0.25, -1.0))
    collector = Collector(bundled.policy, teacher_share=0.0, noise_rad=0.1)
    [(row, episode)] = run_episodes(collector, [Episode(1)])
    assert episode.outcome == "success"
    assert collector.recording(row).labels.tolist() == [[0.25, -1.0]] * episode.steps


def test_replay_sorts_and_balances_behaviour():
    heading = np.cumsum(np.where((np.arange(700) // 20) == 15, 0.05, 0))
    path = np.cumsum(0.02 * np.column_stack([np.cos(heading), np.sin(heading)]), 0)
    steps = torch.arange(700.0)[:, None]
    recording = Recording(steps, steps, path, np.isin(np.arange(700), [600, 601]))
    found = categorise(recording, 130, 50)
    firsts = {name: [first for kind, first in found if kind == name] for name in SHARES}
    assert firsts["start"] == [0] and firsts["pre-collision"] == [470]
    assert firsts["turn"] == [180, 230] and 380 in firsts["straight"]
    assert firsts["collision"] and all(
        first + 50 <= 600 < first + 130 for first in firsts["collision"]
    )
    replay = Replay(130, 50)
    replay.add(recording)
    drawn = replay.sample(2000, np.random.default_rng(0))[0][0, :, 0]
    for name, share in SHARES.items():
        assert np.isin(drawn, firsts[name]).mean() == pytest.approx(share, abs=0.03)


def test_the_papers_dropout_takes_whole_eyes_for_whole_sequences():
    senses = torch.ones(2, 1000, 36 + 1800)
    drop_sensors(senses, np.random.default_rng(0))
    eyes = senses[..., 36:].unflatten(-1, (30, 2, 30)).mean((0, 2, 4))
    for kept, share in (([0, 1], 0.2), ([1, 0], 0.2), ([0, 0], 0.2), ([1, 1], 0.4)):
        assert (eyes == torch.tensor(kept)).all(1).float().mean() == pytest.approx(share, abs=0.04)
    assert senses[..., :32].mean() == pytest.approx(0.8, abs=0.04) and senses[..., 32:36].all()


@pytest.mark.parametrize(
    "wrong", [{"batch": 10**6}, {"samples": 0}, {"updates": 5}, {"learning_rate": np.nan}]
)
def test_wrong_settings_are_refused(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        make_recipe("default", **wrong)


@pytest.mark.parametrize("shape", [(40, 90), (90, 40)])
def test_muon_is_torchs_in_full_precision(shape):
    torch.manual_seed(0)
    ours, theirs = (torch.ones(shape, requires_grad=True) for _ in range(2))
    optimisers = (
        Muon([{"params": [ours], "lr": 0.1}]),
        torch.optim.Muon([theirs], lr=0.1, weight_decay=0.02, momentum=0.9),
    )
    for _ in range(5):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimiser in optimisers:
            optimiser.step()
    assert (ours - theirs).norm() < 0.03 * (theirs - 1).norm()
