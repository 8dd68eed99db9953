"""What the page shows of a connectome policy. No edge, weight or neuron id is among it."""

import base64
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ..connectome.graph import CENTRE, DESCENDING, LEFT, RIGHT
from ..evaluation.runner import PolicyPilot
from ..policies.flynn import Flynn
from ..world.casting import LIDAR_ANGLES_RAD

# Roughly from the senses to the muscles. Classes of other names come in between.
_FIRST_CLASSES = ("optic", "visual_projection", "visual_centrifugal", "sensory")
_LAST_CLASSES = (DESCENDING, "motor", "endocrine")
_DESCENDING_LIMIT = 3.0


def pack(shares: ArrayLike) -> str:
    """Values from 0 to 1, as a byte each in base64."""
    levels = np.round(255 * np.clip(np.nan_to_num(np.asarray(shares)), 0, 1))
    return base64.b64encode(levels.astype(np.uint8).tobytes()).decode()


class Brain:
    """``anatomy`` says once where each value of `activity` is drawn."""

    def __init__(self, policy: Flynn) -> None:
        self._policy = policy
        graph, retina = policy.graph, policy.retina
        self._whiskers = graph.whiskers()
        sides = graph.side[graph.descending()]
        groups = [np.flatnonzero(sides == side) for side in (LEFT, CENTRE, RIGHT)]
        self._descending_order = np.concatenate(groups)

        cells = np.flatnonzero(graph.side != CENTRE)
        present = graph.class_names[np.unique(graph.super_class[cells])].tolist()
        middle = [name for name in present if name not in _FIRST_CLASSES + _LAST_CLASSES]
        names = [name for name in (*_FIRST_CLASSES, *middle, *_LAST_CLASSES) if name in present]
        rank = np.array([names.index(name) if name in names else 0 for name in graph.class_names])
        group = 2 * rank[graph.super_class[cells]] + graph.side[cells]
        counts = np.bincount(group, minlength=2 * len(names))
        self._class_mean = sparse.csr_array(
            ((1 / counts[group]).astype(np.float32), (group, cells)), (len(counts), graph.neurons)
        )
        bearings_rad = policy.projection.cpu().numpy() @ LIDAR_ANGLES_RAD
        self.anatomy = {
            "column_eyes": retina.eye.tolist(),
            "column_places": retina.place.round(5).tolist(),
            "whisker_bearings_rad": bearings_rad.round(3).tolist(),
            "classes": names,
            "class_sizes": counts.tolist(),
            "descending_sizes": [len(cells) for cells in groups],
        }

    def activity(self, pilot: PolicyPilot, row: int) -> dict[str, Any]:
        trajectory = pilot.state.trajectory
        now, before = (
            trajectory.state(trajectory.steps - back)[:, row].contiguous().cpu().numpy()
            for back in (0, 1)
        )
        descending = self._policy.standardise(pilot.features[row]).cpu().numpy()
        return {
            "whiskers": pack((now[self._whiskers] + 1) / 2),
            "descending": pack((descending[self._descending_order] / _DESCENDING_LIMIT + 1) / 2),
            "level": self._by_class(now),
            "change": self._by_class(now - before),
        }

    def _by_class(self, values: np.ndarray) -> list[float]:
        return (self._class_mean @ abs(values)).astype(float).round(6).tolist()
