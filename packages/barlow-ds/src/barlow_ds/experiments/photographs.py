"""The global direction on shifted photographs, and on frames that should give none."""

from itertools import product
from pathlib import Path

import numpy as np

from .._shared.errors import InputError
from .._shared.plots import new_figure, save_figure
from .._shared.stimuli.photos import photo
from .._shared.stimuli.shifts import degraded, shifted
from ..inputs import PRESETS
from ..pairs import detect_batch
from ..results import DIRECTIONS_DEG
from .scores import Row, accuracy, draw_accuracy


def photographs(
    out: Path,
    names: list[str],
    distances_px: list[float],
    side_px: int,
    noise: float,
    gain: float,
    seed: int,
) -> list[Row]:
    """Shift a crop of each photograph every way by each distance; add still and unrelated pairs.

    Both frames get Gaussian ``noise`` (in grey levels), and the second is scaled by ``gain``. For
    still and unrelated pairs the right answer is no direction.
    """
    if len(set(names)) < max(len(names), 2) or not distances_px or min(distances_px) <= 0:
        raise InputError("photographs needs two or more different names, and positive distances")
    rng = np.random.default_rng(seed)
    cases = list(product(names, DIRECTIONS_DEG))
    true_deg = np.array([degrees for _, degrees in cases])

    def crops(distance_px: float) -> np.ndarray:
        shape = side_px, side_px
        pairs = [
            shifted(photo(name), rng, shape=shape, distance_px=distance_px, angle_deg=degrees)
            for name, degrees in cases
        ]
        return np.swapaxes(pairs, 0, 1)

    still = crops(0)[0]
    controls = {"still": (still, still), "unrelated": (still, np.roll(still, 8, axis=0))}
    shifts: list[float | str] = [*distances_px, *controls]
    rows = []
    for case in shifts:
        first, second = controls[case] if isinstance(case, str) else crops(case)
        before = degraded(first, rng, noise=noise)
        after = degraded(second, rng, noise=noise, gain=gain)
        for preset in PRESETS:
            found = detect_batch(before, after, preset=preset)
            row: Row = {"rule": preset, "shift_px": case}
            if isinstance(case, str):
                row |= accuracy(np.isnan(found.direction_deg), np.array(True))
                row["undecided_percent"] = row["right_percent"]
            else:
                row |= accuracy(found.direction_deg, true_deg)
                if (timed := np.isfinite(found.speed_px)).any():
                    row["speed_error_px"] = np.median(abs(found.speed_px[timed] - case))
            rows.append(row)

    figure, axes = new_figure()
    draw_accuracy(
        axes, [row for row in rows if row["shift_px"] not in controls], "shift_px", "rule"
    )
    axes.set_xscale("log", base=2)
    axes.set(xlabel="shift (pixels)", title=f"{side_px}-pixel crops, noise {noise}, gain {gain}")
    axes.legend()
    save_figure(figure, out / "photographs.png")
    return rows
