"""Tallies of arithmetic, and the energy that they imply."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

PJ_PER_MAC = 4.6  # The FLYNN-LiDAR paper's figure for one multiply-accumulate.


def energy_mj(macs: float, pj_per_mac: float = PJ_PER_MAC) -> float:
    """Millijoules of arithmetic alone; moving the data is not counted."""
    return macs * pj_per_mac * 1e-9


@dataclass
class Tally:
    """Operation counts by stage of a model and by kind ("mac", "add", "compare", "logic", ...).

    >>> tally = Tally().add("recurrence", mac=2_000).add("readout", mac=500, compare=2)
    >>> tally.macs, tally.total()
    (2500, 2502)
    """

    stages: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, stage: str, **counts: int) -> Self:
        """Add counts, by kind, to a stage."""
        if any(count < 0 for count in counts.values()):
            raise ValueError(f"counts cannot be negative: {counts}")
        self.stages.setdefault(stage, Counter()).update({k: int(n) for k, n in counts.items()})
        return self

    def total(self, kind: str | None = None) -> int:
        """The operations of one kind, or of all kinds."""
        return sum(c.total() if kind is None else c[kind] for c in self.stages.values())

    @property
    def macs(self) -> int:
        return self.total("mac")

    def energy_mj(self, steps: float = 1) -> float:
        """The energy of the MACs, when the tallied work runs ``steps`` times."""
        return energy_mj(self.macs * steps)

    def rows(self) -> list[dict[str, str | int]]:
        """One row for each stage, with a column for each kind and their total."""
        kinds = dict.fromkeys(kind for counts in self.stages.values() for kind in counts)
        return [
            {"stage": stage, **{kind: counts[kind] for kind in kinds}, "total": counts.total()}
            for stage, counts in self.stages.items()
        ]
