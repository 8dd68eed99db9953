"""Table III: labelled real clips."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .. import retina
from .._shared import plots
from .._shared.errors import InputError
from .._shared.frames import Frame
from .._shared.tables import write_csv
from ..circuit import Circuit, Preset, Response
from ..evaluation import evaluate
from .detectors import Rows, Settings, named


def real_clips(
    out: Path, manifest: str | None, detector: str, settings: Settings, alike_fps: float | None
) -> Rows:
    """A detector as it comes, and with its threshold cross-validated by group.

    With ``alike_fps``, every clip first gets one size, and changes only that often, so that
    neither size nor stutter can hint at a label.
    """
    if not manifest:
        raise InputError("name the table of labelled clips with experiment.manifest=PATH")
    preset = named(detector, settings)
    found = evaluate(manifest, preset=_Alike(preset, alike_fps) if alike_fps else preset)
    write_csv(out / "clips.csv", found.clips)
    figure, axes = plots.new_figure(size_in=(7, 2.6))
    for label in ("safe", "collision"):
        peaks = [clip["peak_score"] for clip in found.clips if clip["label"] == label]
        axes.plot(peaks, [label] * len(peaks), "o", alpha=0.5)
    axes.axvline(1, color=plots.GREY, linestyle=":")
    axes.set(title=detector, xlabel="each clip's peak score (alarm at 1)", ylim=(-0.5, 1.5))
    plots.save_figure(figure, out / "real_clips.png")
    rows = [{"threshold": "as shipped", "sensitivity": 1.0} | found.summary]
    if found.cross_validated:
        tuned = {"threshold": "cross-validated", "sensitivity": found.suggested_sensitivity}
        rows.append(tuned | found.cross_validated | {"best_accuracy": found.suggested_accuracy})
    return rows


def plot_real_clips(rows: Rows, out: Path) -> None:
    """Cross-validated accuracy, recall and AUC of every detector in a sweep."""
    tuned = [row for row in rows if row["threshold"] == "cross-validated"]
    names = [row.get("detector", "") for row in tuned]
    figure, panels = plots.new_figure(1, 3, size_in=(9, 1.2 + 0.35 * len(tuned)), sharey=True)
    for measure, axes in zip(("accuracy", "recall", "auc"), panels, strict=True):
        low, value, high = ([row[measure + end] for row in tuned] for end in ("_low", "", "_high"))
        axes.hlines(names, low, high, color=plots.GREY)
        axes.plot(value, names, "o")
        axes.set(xlabel=f"{measure}, with 95% interval", xlim=(0, 1.02))
    panels[0].set_ylim(len(tuned) - 0.5, -0.5)
    plots.save_figure(figure, out / "real_clips.png", dpi=100)


@dataclass(frozen=True)
class _Alike:
    preset: Preset
    fps: float

    def build(self, sensitivity: float) -> "_AlikeCircuit":
        return _AlikeCircuit(self.preset.build(sensitivity), self.fps)


class _AlikeCircuit:
    """Shows a circuit 320x180 pictures that change ``fps`` times a second."""

    def __init__(self, circuit: Circuit, fps: float) -> None:
        self._circuit, self._fps, self._tick = circuit, fps, -1

    def update(self, frame: Frame) -> Response:
        if (tick := math.floor(self._fps * frame.time_s + 1e-3)) > self._tick:
            self._tick, self._held = tick, retina.square(frame.luma, 180, 320)
        return self._circuit.update(replace(frame, luma=self._held))

    def layers(self) -> dict[str, np.ndarray]:
        return self._circuit.layers()
