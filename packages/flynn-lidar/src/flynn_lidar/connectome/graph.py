"""A connectome: a table of neurons and a table of edges."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._shared.errors import InputError

LEFT, RIGHT, CENTRE = 0, 1, 2
SIDES = ("left", "right", "center")
LAMINA_TYPES = ("L1", "L2", "L3")
BRISTLE_TYPES = ("BM_Ant", "BM_Fr", "BM_FrOr", "BM_Hau")
WIND_PREFIXES = ("JO-C", "JO-E")
LIDAR_TYPE = "BM_Vib"
DESCENDING = "descending"

MAX_NEURONS = 2_000_000
MAX_EDGES = 50_000_000

Indices = NDArray[np.int64]


def check_size(neurons: int, edges: int) -> None:
    if neurons > MAX_NEURONS or edges > MAX_EDGES:
        raise InputError(
            f"the graph is too large: the limits are {MAX_NEURONS:,} neurons "
            f"and {MAX_EDGES:,} connection rows"
        )


@dataclass(frozen=True, eq=False)
class Connectome:
    """Neurons, and the synapse counts between them as a matrix ``[post, pre]``.

    Attributes
    ----------
    root_id, side, sign, column
        Per neuron: its id; ``LEFT``, ``RIGHT`` or ``CENTRE``; -1 if it is inhibitory, else 1; and
        its hexagonal eye column ``(p, q)``, NaN if it has none.
    cell_type, super_class
        Per neuron, an index into ``type_names`` and into ``class_names``.
    """

    name: str
    root_id: NDArray[np.int64]
    side: NDArray[np.int8]
    sign: NDArray[np.int8]
    column: NDArray[np.float32]
    cell_type: Indices
    type_names: NDArray[np.str_]
    super_class: Indices
    class_names: NDArray[np.str_]
    synapses: sparse.csr_array

    @property
    def neurons(self) -> int:
        return len(self.root_id)

    @property
    def edges(self) -> int:
        return int(self.synapses.nnz)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that a policy's learned values depend on, neuron order included."""
        matrix = self.synapses
        digest = hashlib.sha256()
        for part in (self.root_id, self.side, self.sign, self.cell_type, self.descending()):
            digest.update(part.astype("<i8").tobytes())
        for part in (matrix.indptr, matrix.indices):
            digest.update(part.astype("<i4").tobytes())
        for values in (matrix.data, np.nan_to_num(self.column, nan=1e9)):
            digest.update(values.astype("<f4").tobytes())
        digest.update("\n".join(self.type_names).encode())
        return digest.hexdigest()[:16]

    def describe(self) -> str:
        return f"{self.name} ({self.neurons:,} neurons, {self.edges:,} edges)"

    def reordered(self, order: Indices) -> Self:
        """The same graph with neuron ``order[i]`` in place ``i``."""
        per_neuron = ("root_id", "side", "sign", "column", "cell_type", "super_class")
        synapses = self.synapses[order][:, order]
        synapses.sort_indices()
        return replace(
            self, synapses=synapses, **{name: getattr(self, name)[order] for name in per_neuron}
        )

    def of_type(self, *names: str) -> NDArray[np.bool_]:
        return np.isin(self.type_names, names)[self.cell_type]

    def lamina(self) -> Indices:
        """L1, L2 and L3 cells that have an eye column."""
        placed = ~np.isnan(self.column[:, 0]) & (self.side != CENTRE)
        return np.flatnonzero(self.of_type(*LAMINA_TYPES) & placed)

    def bristles(self) -> Indices:
        return np.flatnonzero(self.of_type(*BRISTLE_TYPES) & (self.side != CENTRE))

    def whiskers(self) -> Indices:
        return np.flatnonzero(self.of_type(LIDAR_TYPE) & (self.side != CENTRE))

    def wind(self, *, subtypes: bool) -> Indices:
        """Johnston's organ cells. Without subtypes, as in the paper, nearly all are right-hand."""
        named = [name for name in self.type_names if name.startswith(WIND_PREFIXES)]
        return np.flatnonzero(self.of_type(*(named if subtypes else WIND_PREFIXES)))

    def descending(self) -> Indices:
        return np.flatnonzero((self.class_names == DESCENDING)[self.super_class])

    def select(self, group: str) -> Indices:
        """Neurons by cell type, class or side; ``L1:left`` intersects, ``JO-*`` is a prefix."""
        chosen = np.ones(self.neurons, bool)
        for word in group.casefold().split(":"):
            found = np.zeros(self.neurons, bool)
            for names, index in (
                (self.type_names, self.cell_type),
                (self.class_names, self.super_class),
                (np.array(SIDES), self.side),
            ):
                lowered = np.strings.lower(names)
                prefix = word.endswith("*")
                hit = np.strings.startswith(lowered, word[:-1]) if prefix else lowered == word
                found |= hit[index]
            chosen &= found
        if not chosen.any():
            raise InputError(f"no cell type, class or side of {self.name} matches {group!r}")
        return np.flatnonzero(chosen)

    def check_drivable(self) -> None:
        """Refuse a graph that lacks the neurons where senses enter or commands leave."""
        needs = {
            "L1, L2 or L3 cells with columns": self.lamina(),
            f"{LIDAR_TYPE} cells": self.whiskers(),
            "JO-C or JO-E cells": self.wind(subtypes=True),
            "descending neurons": self.descending(),
        }
        for what, cells in needs.items():
            if not len(cells):
                raise InputError(f"{self.name} has no connected {what}")
