"""The geometry of final states: superposition of the eyes, and displacement by the LiDAR."""

from typing import Any

import numpy as np

from ..world.faults import VISION_STATES, Condition


def superposition_cosine(
    full: np.ndarray, left_off: np.ndarray, right_off: np.ndarray, blind: np.ndarray
) -> float:
    """The cosine between what both eyes add to the mean state, and the sum of what each adds."""
    both, right, left = (
        s.mean(0, float) - blind.mean(0, float) for s in (full, left_off, right_off)
    )
    summed = left + right
    return float(both @ summed / max(np.linalg.norm(both) * np.linalg.norm(summed), 1e-300))


def fisher_score(first: np.ndarray, second: np.ndarray) -> float:
    """Squared distance between two groups' means, over the sum of their total variances."""
    apart = np.square(first.mean(0, float) - second.mean(0, float)).sum()
    return float(apart / max(first.var(0, float).sum() + second.var(0, float).sum(), 1e-300))


def _plane(groups: dict[str, np.ndarray]) -> dict[str, list[list[float]]]:
    """Each group's states on the two principal components of them all."""
    states = np.concatenate(list(groups.values()))
    states -= states.mean(0)
    # There are far fewer states than neurons, so decompose their Gram matrix.
    variances, axes = np.linalg.eigh((states @ states.T).astype(float))
    points = axes[:, :-3:-1] * np.sqrt(np.maximum(variances[:-3:-1], 0))
    parts = np.split(points.round(3), np.cumsum([len(group) for group in groups.values()])[:-1])
    return {label: part.tolist() for label, part in zip(groups, parts, strict=True)}


def summarise_states(states: dict[str, np.ndarray]) -> dict[str, Any]:
    """From ``(episodes, neurons)`` for each condition of `protocol.GEOMETRY`, by label."""

    def eyes(*, lidar: bool) -> list[np.ndarray]:
        return [states[Condition(vision, lidar).label] for vision in VISION_STATES]

    blind = {c.label: states[c.label] for c in (Condition("blind"), Condition("blind", False))}
    return {
        "cosine_lidar_on": superposition_cosine(*eyes(lidar=True)),
        "cosine_lidar_off": superposition_cosine(*eyes(lidar=False)),
        "fisher_blind": fisher_score(*blind.values()),
        "eyes_plane": _plane(dict(zip(VISION_STATES, eyes(lidar=True), strict=True))),
        "lidar_plane": _plane(blind),
    }
