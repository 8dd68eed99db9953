"""The models that can be trained, by name."""

from dataclasses import dataclass

from .._shared.errors import InputError
from ..connectome.controls import shuffled, small_world
from ..connectome.graph import Connectome
from .base import Policy
from .dense import BACKBONES, Cnn, Gru
from .flynn import Flynn

GRAPH_MODELS = ("flynn-lidar", "flynn", "small-world", "shuffled")
MODELS = (*GRAPH_MODELS, *BACKBONES, "gru")
PRESETS = ("default", "paper")


@dataclass(frozen=True)
class Model:
    """All that is needed, beside a connectome, to build a policy. ``seed`` wires the controls."""

    name: str = "flynn-lidar"
    preset: str = "default"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.name not in MODELS:
            raise InputError(f"the model must be one of {', '.join(MODELS)}, not {self.name!r}")
        if self.preset not in PRESETS:
            raise InputError(f"the preset must be default or paper, not {self.preset!r}")
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**32:
            raise InputError(f"the seed must be a whole number from 0 to {2**32 - 1}")

    @property
    def needs_graph(self) -> bool:
        return self.name in GRAPH_MODELS

    def build(self, graph: Connectome | None, *, pretrained: bool = True) -> Policy:
        """An untrained policy. ``pretrained=False`` is for CNNs whose values will be loaded."""
        if self.name in BACKBONES:
            return Cnn(self.name, preset=self.preset, pretrained=pretrained)
        if self.name == "gru":
            return Gru(preset=self.preset)
        if graph is None:
            raise InputError(f"the {self.name} model needs a connectome")
        if rewire := {"shuffled": shuffled, "small-world": small_world}.get(self.name):
            graph = rewire(graph, self.seed)
        return Flynn(graph, preset=self.preset, lidar=self.name != "flynn")
