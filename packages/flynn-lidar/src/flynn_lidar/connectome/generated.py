"""A small invented brain with the fly's cell names, for demos and tests. It is not the fly's."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .chance import Chance
from .graph import DESCENDING, LAMINA_TYPES, LEFT, LIDAR_TYPE, RIGHT, Connectome

GENERATED_NAME = "a generated graph, not the fly's wiring"

_EYE_RADIUS = 8
_INHIBITORY_SHARE = 0.4
_FIRST_ID = 100_000_000_000_000_000
# Type, class and cells on each side. None means one for each eye column.
_CELLS = (
    *((name, "optic", None) for name in (*LAMINA_TYPES, "Tm", "Dm")),
    ("LC", "visual_projection", 160),
    (LIDAR_TYPE, "sensory", 19),
    ("JO-C", "sensory", 16),
    ("BM_Ant", "sensory", 4),
    ("relay", "central", 96),
    ("hub", "central", 128),
    ("DN", DESCENDING, 96),
)
# Target, sources, inputs for each target, and whether they come from near it in the eye.
_PATHWAYS = (
    ("Tm", LAMINA_TYPES, 9, True),
    ("Dm", ("L3", "Tm"), 10, True),
    ("LC", ("L3", "Tm", "Dm"), 36, True),
    ("relay", (LIDAR_TYPE,), 3, False),
    ("relay", ("relay", "BM_Ant"), 2, False),
    ("hub", ("LC",), 24, False),
    ("hub", ("relay", "hub"), 24, False),
    ("hub", ("JO-C",), 3, False),
    ("DN", ("hub",), 20, False),
    ("DN", ("LC", "relay"), 16, False),
    ("DN", (LIDAR_TYPE, "JO-C"), 3, False),
)


def _cells(chance: Chance) -> tuple[NDArray[np.str_], NDArray[np.str_], np.ndarray, np.ndarray]:
    span = range(-_EYE_RADIUS, _EYE_RADIUS + 1)
    eye = np.array([(p, q) for p in span for q in span if abs(p - q) <= _EYE_RADIUS])
    types, classes, sides, places = [], [], [], []
    for side in (LEFT, RIGHT):
        for name, super_class, count in _CELLS:
            places.append(eye if count is None else eye[chance.integers(len(eye), count)])
            size = len(places[-1])
            types += [name] * size
            classes += [super_class] * size
            sides += [side] * size
    return np.array(types), np.array(classes), np.array(sides, np.int8), np.concatenate(places)


def generate_connectome(seed: int = 0) -> Connectome:
    """About 3,200 neurons: two retinotopic optic lobes that feed a randomly wired centre."""
    chance = Chance(seed)
    types, classes, side, place = _cells(chance)
    size = len(types)
    pre, post = [], []
    for target, sources, count, local in _PATHWAYS:
        targets, pool = np.flatnonzero(types == target), np.flatnonzero(np.isin(types, sources))
        rank = chance.uniform(len(targets), len(pool))
        if local:
            dp, dq = (place[targets, None] - place[pool]).transpose(2, 0, 1)
            apart = dp * dp + dq * dq - dp * dq + 1000 * (side[targets, None] != side[pool])
            rank = apart + count / 3 * rank
        pre.append(pool[rank.argsort(1, kind="stable")[:, :count]].ravel())
        post.append(targets.repeat(count))
    edges = np.concatenate(post), np.concatenate(pre)
    counts = (5 + chance.integers(20, len(edges[0]))).astype(np.float32)
    type_names, cell_type = np.unique(types, return_inverse=True)
    class_names, super_class = np.unique(classes, return_inverse=True)
    return Connectome(
        name=GENERATED_NAME,
        root_id=_FIRST_ID + np.arange(size),
        side=side,
        sign=np.where(chance.uniform(size) < _INHIBITORY_SHARE, -1, 1).astype(np.int8),
        column=np.where(np.isin(types, LAMINA_TYPES)[:, None], place, np.nan).astype(np.float32),
        cell_type=cell_type,
        type_names=type_names,
        super_class=super_class,
        class_names=class_names,
        synapses=sparse.csr_array((counts, edges), shape=(size, size)),
    )
