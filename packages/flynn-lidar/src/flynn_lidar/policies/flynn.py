"""FLYNN-LiDAR: the connectome as a recurrent network between the robot's senses and its wheels."""

import math
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..connectome.graph import LEFT, RIGHT, Connectome
from ..world.observation import Observation
from ..world.scene import LIDAR_RAYS
from .base import BODY_SENSES, Policy, mlp
from .engines import Wiring
from .recurrence import Trajectory
from .retina import Retina

_MIN_RATE = 0.01
_MIN_SCALE = 0.01
_SETTLING_STEPS = 100

# The default's starting values.
_WHISKER_EMPHASIS = 10
_LIDAR_GAIN = 6.0
_LIDAR_CENTRE = 0.95
_TARGET_LEVEL = 0.2
_MAX_GAIN = 2.3


def whisker_map(graph: Connectome) -> NDArray[np.float32]:
    """The fixed ``(BM_Vib cells, rays)`` projection.

    A side's cells, in order of id, span its half of the scan from the midline outward. Each ray
    feeds its nearest cell, and a cell that is left over shares its nearest ray.
    """
    cells, half = graph.whiskers(), LIDAR_RAYS // 2
    projection = np.zeros((len(cells), LIDAR_RAYS), np.float32)
    for side, rays in ((LEFT, half + np.arange(half)), (RIGHT, half - 1 - np.arange(half))):
        rows = np.flatnonzero(graph.side[cells] == side)
        if len(rows):
            rows = rows[graph.root_id[cells[rows]].argsort()]
            apart = abs(np.linspace(0, 1, len(rows))[:, None] - np.linspace(0, 1, half))
            projection[rows[apart.argmin(0)], rays] = 1
            projection[rows, rays[apart.argmin(1)]] = 1
    return projection / projection.sum(1, keepdims=True)


def _paper_weights(graph: Connectome) -> NDArray[np.float32]:
    """Synapse counts, all positive, at a spectral radius of 0.9."""
    vector, radius = np.ones(graph.neurons), 1.0
    for _ in range(50):
        vector = graph.synapses @ vector
        radius = float(np.sqrt(np.mean(vector**2))) or 1.0
        vector /= radius
    return (graph.synapses.data * (0.9 / radius)).astype(np.float32)


def _signed_weights(graph: Connectome) -> NDArray[np.float32]:
    """Each edge's share of its target's synapses, with the sign of its source's transmitter.

    The few BM_Vib cells count extra, or vision would drown the scan at its first synapse.
    """
    matrix = graph.synapses
    emphasis = np.ones(graph.neurons)
    emphasis[graph.whiskers()] = _WHISKER_EMPHASIS
    totals = np.repeat(matrix @ emphasis, np.diff(matrix.indptr))
    return (matrix.data * (emphasis * graph.sign)[matrix.indices] / totals).astype(np.float32)


@dataclass(frozen=True)
class Activity:
    trajectory: Trajectory
    step: int
    retina_mean: Tensor
    fresh: Tensor


class Flynn(Policy):
    """Senses enter only at their own neurons, and commands come only from descending ones.

    ``preset`` chooses the starting values, and how a learned value changes an edge: the paper adds
    it, and the default multiplies by its exponential, which keeps the transmitter's sign.
    """

    uses_eyes = True
    start_weights: Tensor
    cell_type: Tensor
    projection: Tensor
    bristle_side: Tensor
    alive: Tensor
    held: Tensor
    output_mean: Tensor
    output_scale: Tensor

    def __init__(self, graph: Connectome, *, preset: str = "default", lidar: bool = True) -> None:
        super().__init__()
        self.graph, self.uses_lidar, self._paper = graph, lidar, preset == "paper"
        self.engine: str | None = None
        paper = self._paper
        wind, descending = graph.wind(subtypes=not paper), graph.descending()
        inputs = np.concatenate([graph.lamina(), graph.whiskers(), wind, graph.bristles()])
        self.wiring = Wiring(graph.synapses, inputs, descending)
        self.feature_count = len(descending)
        fixed = {
            "start_weights": _paper_weights(graph) if paper else _signed_weights(graph),
            "cell_type": graph.cell_type,
            "projection": whisker_map(graph),
            "bristle_side": graph.side[graph.bristles()].astype(np.int64),
            "alive": np.ones(graph.neurons, np.float32),
            "held": np.zeros(graph.neurons, np.float32),
        }
        for name, array in fixed.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)
        self.register_buffer("output_mean", torch.zeros(len(descending)))
        self.register_buffer("output_scale", torch.ones(len(descending)))

        self.edge = nn.Parameter(torch.zeros(graph.edges))
        self.bias = nn.Parameter(torch.zeros(graph.neurons))
        leak_logit = -1.386 if paper else 1.5  # Rates of 0.21 and 0.82 a step.
        self.leak_logit = nn.Parameter(torch.full((len(graph.type_names),), leak_logit))
        self.lidar_gain = nn.Parameter(torch.tensor(1.0 if paper else _LIDAR_GAIN))
        self.wind_gain = nn.Parameter(torch.tensor(1.0 if paper else 3.0))
        self.touch_gain = nn.Parameter(torch.tensor(1.0))
        if paper:
            self.retina = Retina(graph, 0.698, [0.622, 0.622, 0.525], [1.0, 1.0, 1.0])
        else:
            self.retina = Retina(graph, 0.1, [0.05, 0.3, 0.8], [1.0, 2.0, 0.7])
        self.wind = mlp(2, 128, len(wind))
        self.readout = mlp(len(descending), 128, 64, 2)

    def look(self, observation: Observation) -> np.ndarray:
        return self.retina.sample(observation)

    def silence(self, neurons: NDArray[np.int64]) -> None:
        """Hold these neurons at rest, in states that start from now on. Not for training.

        Rest is where the intact network settles with no input. Zero would not be silence: for a
        BM_Vib cell it can mean an obstacle at arm's length.
        """
        alive, held = self.alive.clone(), self.held.clone()
        self.alive.fill_(1)
        self.held.zero_()
        nothing = self.bias.new_zeros(_SETTLING_STEPS, 1, sum(BODY_SENSES) + self.retina.columns)
        with torch.no_grad():
            _, state = self(nothing, self.initial_state(1))
        alive[neurons], held[neurons] = 0, self.whole_state(state, 0)[neurons]
        self.alive, self.held = alive, held

    def _trajectory(self, batch: int, window: int, previous: Trajectory | None) -> Trajectory:
        start = self.start_weights
        weights = start + self.edge if self._paper else start * self.edge.exp()
        rate = _MIN_RATE + (1 - _MIN_RATE) * self.leak_logit.sigmoid()
        return Trajectory(
            self.wiring,
            weights,
            self.bias,
            rate.index_select(0, self.cell_type) * self.alive,
            batch=batch,
            window=window,
            engine=self.engine,
            previous=previous,
        )

    def initial_state(self, batch: int) -> Activity:
        mean = self.bias.new_zeros(3, self.retina.columns, batch)
        fresh = self.bias.new_ones(batch, dtype=torch.bool)
        state = Activity(self._trajectory(batch, 1, None), 0, mean, fresh)
        self.forget(state, slice(None))
        return state

    def forget(self, state: Activity, row: int | slice) -> None:
        state.trajectory.state().T[row] = self.held
        state.fresh[row] = True

    def open_window(self, state: Activity, steps: int) -> Activity:
        trajectory = self._trajectory(len(state.fresh), steps, state.trajectory)
        return replace(state, trajectory=trajectory, step=0, retina_mean=state.retina_mean.detach())

    def whole_state(self, state: Activity, row: int) -> Tensor:
        return state.trajectory.state()[:, row]

    def forward(self, senses: Tensor, state: Activity) -> tuple[Tensor, Activity]:
        lidar, goal, touch, brightness = senses.split([*BODY_SENSES, self.retina.columns], -1)
        lamina, mean = self.retina(brightness, state.retina_mean, state.fresh)
        body = (
            self.lidar_gain * (lidar @ self.projection.T),
            self.wind_gain * self.wind(goal),
            self.touch_gain * touch[..., self.bristle_side],
        )
        drives = torch.cat([lamina, *(part.transpose(1, 2) for part in body)], 1)
        descending = state.trajectory.outputs(drives, state.step).transpose(1, 2)
        after = Activity(state.trajectory, state.step + len(senses), mean, state.fresh & False)
        return descending, after

    def standardise(self, features: Tensor) -> Tensor:
        return (features - self.output_mean) / self.output_scale

    def track(self, features: Tensor, share: float) -> None:
        samples = features.flatten(0, 1)
        mean = samples.mean(0)
        self.output_mean.lerp_(mean, share)
        self.output_scale.lerp_((samples - mean).square().mean(0).sqrt() + _MIN_SCALE, share)

    @torch.no_grad()
    def calibrate(self, senses: Tensor) -> None:
        """Homeostasis: centre each neuron's activity, and raise the gain of the quiet ones.

        Otherwise vision fades by orders of magnitude on its way to the descending neurons.
        """
        whiskers = torch.from_numpy(self.graph.whiskers()).to(self.device)
        in_degree = self.wiring.offsets.diff()
        log_gain = torch.zeros_like(self.bias)
        state, seen = self.initial_state(senses.shape[1]), []
        # BM_Vib cells stay on tanh's steep part for near things, and flatten for far ones.
        whisker_bias = -self.lidar_gain * _LIDAR_CENTRE * self.uses_lidar
        self.bias[whiskers] = whisker_bias
        for chunk in senses.split(6):
            self.edge.copy_(log_gain.repeat_interleave(in_degree))
            features, state = self(chunk, self.open_window(state, 1))
            seen.append(features)
            activity = state.trajectory.state()
            level = activity.square().mean(1).sqrt()
            log_gain += (0.2 * torch.log(_TARGET_LEVEL / (level + 1e-6))).clamp(-0.15, 0.1)
            log_gain.clamp_(0, math.log(_MAX_GAIN))
            self.bias.sub_(0.25 * activity.mean(1))
            self.bias[whiskers] = whisker_bias
        self.track(torch.cat(seen[-len(seen) // 4 :]), 1.0)

    def learning_rates(self) -> dict[str, float]:
        if self._paper:
            return {"leak_logit": 0.1, "retina.rate_logit": 0.1}
        return {"edge": 10, "bias": 0.2, "leak_logit": 5, "retina": 2}
