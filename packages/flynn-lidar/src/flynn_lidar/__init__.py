"""A MuJoCo robot driven by the fly's connectome, which keeps going on LiDAR when its eyes fail."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium

from ._shared.errors import InputError

if TYPE_CHECKING:
    from .connectome.cache import load_connectome
    from .connectome.generated import generate_connectome
    from .driver import Driver
    from .evaluation.evaluate import evaluate
    from .evaluation.protocol import PAPER_SEEDS
    from .evaluation.subjects import load_subject
    from .evaluation.table import read_episodes, summarise
    from .policies.base import Policy
    from .policies.models import Model
    from .training.recipes import DefaultRecipe, PaperRecipe
    from .training.trainer import fit, train
    from .world.episode import Episode
    from .world.faults import Condition

__all__ = [
    "PAPER_SEEDS",
    "Condition",
    "DefaultRecipe",
    "Driver",
    "Episode",
    "InputError",
    "Model",
    "PaperRecipe",
    "Policy",
    "evaluate",
    "fit",
    "generate_connectome",
    "load_connectome",
    "load_subject",
    "read_episodes",
    "summarise",
    "train",
]

# Loaded on first use: torch takes seconds to import, and the Gymnasium world does not need it.
_HOMES = {
    "connectome.cache": ("load_connectome",),
    "connectome.generated": ("generate_connectome",),
    "driver": ("Driver",),
    "evaluation.evaluate": ("evaluate",),
    "evaluation.protocol": ("PAPER_SEEDS",),
    "evaluation.subjects": ("load_subject",),
    "evaluation.table": ("read_episodes", "summarise"),
    "policies.base": ("Policy",),
    "policies.models": ("Model",),
    "training.recipes": ("DefaultRecipe", "PaperRecipe"),
    "training.trainer": ("fit", "train"),
    "world.episode": ("Episode",),
    "world.faults": ("Condition",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


gymnasium.register("FlynnLidar-v0", entry_point="flynn_lidar.env:FlynnLidarEnv")
