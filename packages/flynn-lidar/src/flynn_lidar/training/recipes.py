"""The settings of the two recipes."""

import math
from dataclasses import dataclass, fields

from .._shared.errors import InputError

MAX_BATCH = 1024
MAX_WINDOW = 256


@dataclass(frozen=True)
class _Settings:
    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            kinds = (int,) if field.type is int else (int, float)
            if not isinstance(value, kinds) or not 0 < value < math.inf:
                whole = "whole " * (field.type is int)
                raise InputError(f"{field.name} must be a positive {whole}number, not {value!r}")
            if value > (limit := {"batch": MAX_BATCH, "window": MAX_WINDOW}.get(field.name, value)):
                raise InputError(f"{field.name} is limited to {limit}")


@dataclass(frozen=True)
class DefaultRecipe(_Settings):
    """Learn while driving: ``batch`` robots, and an update after every ``window`` steps.

    ``samples`` counts labelled steps. Training is scored and saved after each of ``rounds``.
    """

    samples: int = 750_000
    batch: int = 32
    window: int = 10
    learning_rate: float = 1e-3
    rounds: int = 8


@dataclass(frozen=True)
class PaperRecipe(_Settings):
    """Four DAgger iterations: collect episodes, then make ``updates`` from balanced replay."""

    first_episodes: int = 500
    later_episodes: int = 500
    updates: int = 300
    batch: int = 128
    learning_rate: float = 3e-4


Recipe = DefaultRecipe | PaperRecipe
RECIPES: dict[str, type[Recipe]] = {"default": DefaultRecipe, "paper": PaperRecipe}


def make_recipe(preset: str, **settings: float | None) -> Recipe:
    """A preset's recipe, with the settings that are not None."""
    given = {name: value for name, value in settings.items() if value is not None}
    if unknown := given.keys() - {field.name for field in fields(RECIPES[preset])}:
        raise InputError(f"the {preset} recipe has no setting {', '.join(sorted(unknown))}")
    return RECIPES[preset](**given)  # type: ignore[arg-type]
