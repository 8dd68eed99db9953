"""The paper's Table 1: the veto rule against a CNN, as noise grows.

The paper does not define its noise. Here a level of 300% adds three dots for each of the object's
pixels, either standing still or redrawn in the second frame, beside the 8 still background dots.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from .._shared.errors import InputError
from .._shared.ops import Tally
from .._shared.plots import GREY, new_figure, save_figure
from .._shared.stats import bonferroni, mcnemar
from .._shared.stimuli.dots import DotPairs, moving_objects
from ..inputs import PRESETS, Preset
from ..kernels.dots import PLANES
from ..pairs import detect_batch
from .scores import Row, accuracy, draw_accuracy

PRINTED_PERCENT = {
    "paper": {0: 98.275, 50: 94.25, 100: 87.725, 150: 82.45, 200: 78.075, 300: 70.125},
    "cnn_clean": {0: 99.35, 50: 88.2, 100: 78.125, 150: 70.475, 200: 65.525, 300: 55.775},
}
KINDS = ("static", "redrawn")
_TRAINING_SHARE = 0.7

Method = Callable[[np.ndarray, np.ndarray], np.ndarray]


def table1(
    out: Path, levels: list[float], cnn: list[str], pairs: int, epochs: int, seed: int
) -> list[Row]:
    """Score both rules, and a CNN for each of ``cnn`` ("clean", "noisy"), on the last 30% of pairs.

    Every noise setting has the same objects, so the tests against the paper's rule are paired.
    """
    split = round(_TRAINING_SHARE * pairs)
    if not set(cnn) <= {"clean", "noisy"} or not 0 < split < pairs or not levels or epochs < 1:
        raise InputError(
            "table1 needs a level, an epoch, two pairs, and only clean or noisy in cnn"
        )
    sets = {(kind, level): _pairs(pairs, kind, level, seed) for kind in KINDS for level in levels}
    methods: dict[str, Method] = {preset: partial(_by_rule, preset=preset) for preset in PRESETS}
    for diet in cnn:
        mix = list(sets.values()) if diet == "noisy" else [_pairs(pairs, "static", 0, seed)]
        methods[f"cnn_{diet}"] = _trained(mix, split, epochs, seed)

    rows = []
    for (kind, level), (before, after, true_deg, _) in sets.items():
        found = {name: run(before[split:], after[split:]) for name, run in methods.items()}
        right = {name: degrees == true_deg[split:] for name, degrees in found.items()}
        for name in methods:
            row = {"noise": kind, "level_percent": level, "method": name}
            row |= accuracy(found[name], true_deg[split:])
            row["printed_percent"] = PRINTED_PERCENT.get(name, {}).get(int(level))
            if name != "paper":
                test = mcnemar(right[name], right["paper"])
                row |= {"gained": test.only_first, "lost": test.only_second}
                row["p_adjusted"] = bonferroni(test.p_value, len(sets) * (len(methods) - 1)).item()
            rows.append(row | {"operations": operations(name).total()})
    _plot(rows, out)
    return rows


def operations(method: str, side: int = 32) -> Tally:
    """The work that one pair needs, counted bit by bit. The kernels do 64 or more bits at once."""
    pixels = side * side
    if method == "paper":  # A unit is two ANDs and a NOT.
        return Tally().add("units", logic=8 * 3 * pixels).add("votes", add=8 * pixels)
    if method == "default":  # Its first stage, up to the vote.
        tally = Tally().add("pairs", logic=2 * (PLANES - 1) * pixels)
        tally.add("units", logic=8 * PLANES * 7 * pixels)
        return tally.add("votes", add=8 * PLANES * 2 * pixels)
    tally = Tally().add("first maps", mac=pixels * 16 * 2 * 9, compare=pixels * 16)
    tally.add("second maps", mac=pixels // 4 * 32 * 16 * 9, compare=pixels // 4 * 32)
    return tally.add("dense", mac=pixels // 16 * 32 * 8)


def _pairs(count: int, kind: str, level: float, seed: int) -> DotPairs:
    noise, redrawn = level / 100, kind == "redrawn"
    return moving_objects(
        count, pixels=range(2, 33), background=8, noise=noise, redrawn=redrawn, seed=seed
    )


def _by_rule(before: np.ndarray, after: np.ndarray, preset: Preset) -> np.ndarray:
    return detect_batch(before, after, preset=preset).direction_deg


def _trained(mix: list[DotPairs], split: int, epochs: int, seed: int) -> Method:
    """Train on the first ``split`` pairs of every set, for as long as ``epochs`` of one take."""
    from .. import cnn

    before, after, true_deg = (
        np.concatenate([pairs[field][:split] for pairs in mix]) for field in range(3)
    )
    network = cnn.train(before, after, true_deg, samples=epochs * split, seed=seed)
    return partial(cnn.predict, network)


def _plot(rows: list[Row], out: Path) -> None:
    figure, panels = new_figure(1, 2, sharey=True)
    for axes, kind in zip(panels, KINDS, strict=True):
        own = [row for row in rows if row["noise"] == kind]
        draw_accuracy(axes, own, "level_percent", "method")
        for (name, printed), style in zip(PRINTED_PERCENT.items(), ("--", ":"), strict=True):
            axes.plot(
                *zip(*printed.items(), strict=True), style, c=GREY, label=f"{name}, as printed"
            )
        axes.set(xlabel="noise (% of the object's pixels)", title=f"{kind} noise")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    save_figure(figure, out / "table1.png")
