"""The episodes of default training: blocked layouts, under many sensor faults."""

import numpy as np

from ..policies.base import Policy
from ..world.episode import Episode, training_seed
from ..world.faults import Condition
from ..world.layout import Layout

_LIDAR_OFF_SHARE = 0.4
_EYES_WITH_LIDAR = {"full": 0.45, "left-off": 0.1, "right-off": 0.1, "blind": 0.35}
_EYES_WITHOUT_LIDAR = {"full": 0.84, "left-off": 0.08, "right-off": 0.08}
_VARIED_WITH_LIDAR, _VARIED_WITHOUT_LIDAR = 0.5, 0.1
_FLICKER_SHARE = 0.1
_REALISTIC_SHARE = 0.4
_TWO_OBSTACLES_SHARE = 0.6


def draw_condition(rng: np.random.Generator, *, has_lidar: bool) -> Condition:
    """Some sense that can see obstacles always works; without one, the labels are only noise."""
    lidar = has_lidar and bool(rng.random() >= _LIDAR_OFF_SHARE)
    eyes = _EYES_WITH_LIDAR if lidar else _EYES_WITHOUT_LIDAR
    varied = rng.random() < (
        _VARIED_WITH_LIDAR if lidar or not has_lidar else _VARIED_WITHOUT_LIDAR
    )
    return Condition(
        vision=str(rng.choice(list(eyes), p=list(eyes.values()))),
        lidar=lidar,
        textures="varied" if varied else "train",
        scanner="realistic" if rng.random() < _REALISTIC_SHARE else "ideal",
        flicker_duty=rng.uniform(0.2, 0.6) * (lidar and rng.random() < _FLICKER_SHARE),
        flicker_period_s=rng.uniform(1, 4),
    )


def draw_episode(rng: np.random.Generator, policy: Policy) -> Episode:
    """A clear line to the goal teaches little, so one or two obstacles always stand on it."""
    obstacles = 1 + (rng.random() < _TWO_OBSTACLES_SHARE)
    while Layout.from_seed(seed := training_seed(rng)).obstacles_in_the_way() < obstacles:
        pass
    condition = draw_condition(rng, has_lidar=policy.uses_lidar)
    while not (condition.lidar or policy.uses_eyes):
        condition = draw_condition(rng, has_lidar=policy.uses_lidar)
    return Episode(seed, condition)
