"""Accuracy by object size, and by the coherence of random dots."""

from pathlib import Path

from .._shared.plots import new_figure, save_figure
from .._shared.stimuli.dots import moving_objects, random_dots
from ..inputs import PRESETS
from ..pairs import detect_batch
from .scores import Row, accuracy, draw_accuracy


def sizes(out: Path, pairs: int, seed: int) -> list[Row]:
    """The paper's set: objects of 1 to 32 pixels on a dark field. A last row pools all sizes."""
    before, after, true_deg, pixels = moving_objects(pairs, seed=seed)
    by_size, pooled = [], []
    for preset in PRESETS:
        found = detect_batch(before, after, preset=preset).direction_deg
        for size in sorted(set(pixels.tolist())):
            score = accuracy(found[pixels == size], true_deg[pixels == size])
            by_size.append({"rule": preset, "pixels": size} | score)
        pooled.append({"rule": preset, "pixels": "all"} | accuracy(found, true_deg))
    figure, axes = new_figure()
    draw_accuracy(axes, by_size, "pixels", "rule")
    axes.set(xlabel="object size (pixels)", title=f"{pairs:,} pairs without noise")
    axes.legend()
    save_figure(figure, out / "sizes.png")
    return by_size + pooled


def coherence(out: Path, percents: list[float], dots: int, pairs: int, seed: int) -> list[Row]:
    """Random dots, of which each of these percentages moves together."""
    rows: list[Row] = []
    for percent in percents:
        before, after, true_deg, _ = random_dots(
            pairs, coherence=percent / 100, dots=dots, seed=seed
        )
        for preset in PRESETS:
            found = detect_batch(before, after, preset=preset).direction_deg
            rows.append({"rule": preset, "coherence_percent": percent} | accuracy(found, true_deg))
    figure, (right, wrong) = new_figure(1, 2, sharey=True)
    draw_accuracy(right, rows, "coherence_percent", "rule")
    for preset in PRESETS:
        own = [row for row in rows if row["rule"] == preset]
        guesses = [100 - row["right_percent"] - row["undecided_percent"] for row in own]
        wrong.plot(percents, guesses, ".-")
    right.set(xlabel="coherence (%)", title=f"{dots} dots in 32x32 pixels")
    wrong.set(xlabel="coherence (%)", ylabel="a wrong direction (%)")
    right.legend()
    save_figure(figure, out / "coherence.png")
    return rows
