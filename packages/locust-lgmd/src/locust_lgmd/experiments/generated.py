"""Generated scenes over photographs: accuracy, time to contact, and indifference to the camera."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .._shared import plots, stats
from .._shared.errors import InputError
from .._shared.stimuli.photos import NAMES, photo
from .._shared.stimuli.scenes import APPROACHES, SAFE, Scene, random_scene
from .._shared.tables import write_csv
from ..circuit import Preset
from ..clips import Trace, detect
from ..scoring import Scores, accuracy_at, best_threshold
from .detectors import Rows, Settings, named


class _Run(NamedTuple):
    scores: Scores
    right: bool
    errors: np.ndarray  # Of time to contact, as a share, in the last second. NaN where it has none.


def _scenes(kinds: Sequence[str] | None, count: int, seed: int) -> list[tuple[str, Scene]]:
    if count < 1:
        raise InputError(f"count must be at least 1, not {count}")
    photos = [photo(name) for name in NAMES]
    return [
        (kind, random_scene(kind, seed * 1_000_000 + index, photos))
        for kind in kinds or APPROACHES + SAFE
        for index in range(count)
    ]


def _judged(kind: str, scene: Scene, trace: Trace | None) -> _Run:
    assert trace is not None
    scores = Scores(kind, kind, scene.contact_s is not None, trace.time_s, trace.score)
    left_s = (scene.contact_s or np.inf) - trace.time_s
    errors = np.abs(trace.time_to_contact_s[left_s <= 1] / left_s[left_s <= 1] - 1)
    return _Run(scores, scores.judge(trace.spike).right, errors)


def _row(runs: Sequence[_Run]) -> dict[str, float | None]:
    right, errors = sum(run.right for run in runs), np.concatenate([run.errors for run in runs])
    low, high = stats.wilson(right, len(runs))
    row = {"scenes": len(runs), "right": right, "accuracy": right / len(runs)}
    row |= {"accuracy_low": low, "accuracy_high": high}
    if np.isnan(errors).all():
        return dict(row)
    overall = float(np.median(np.nan_to_num(errors, nan=np.inf)))
    return row | {
        "ttc_coverage": float(np.isfinite(errors).mean()),
        "ttc_error": float(np.nanmedian(errors)),
        "ttc_error_all_frames": overall if overall < np.inf else None,
    }


def scenes(
    out: Path,
    detectors: Sequence[str],
    settings: Settings,
    kinds: Sequence[str] | None,
    count: int,
    seed: int,
) -> Rows:
    """``count`` scenes of each kind, at 432x240 and 30 fps. Rows for each kind, and for "all".

    ``best_accuracy`` is at the threshold best for these very scenes, so it flatters.
    """
    presets = {name: named(name, settings) for name in detectors}
    runs: dict[str, list[_Run]] = {name: [] for name in presets}
    for kind, scene in _scenes(kinds, count, seed):
        clip = list(scene.film())
        for name, preset in presets.items():
            runs[name].append(_judged(kind, scene, detect(clip, preset=preset, trace=True).trace))
    figure, panels = plots.new_figure(
        1, len(runs), size_in=(1.5 + 2.5 * len(runs), 4), sharey=True, squeeze=False
    )
    rows: Rows = []
    for (name, done), axes in zip(runs.items(), panels[0], strict=True):
        clips = [run.scores for run in done]
        for kind in dict.fromkeys(clip.name for clip in clips):
            same = [run for run in done if run.scores.name == kind]
            rows.append({"detector": name, "kind": kind} | _row(same))
            colour = plots.RED if kind in APPROACHES else plots.BLUE
            peaks = [run.scores.peak for run in same]
            axes.plot(peaks, [kind] * len(same), ".", color=colour, alpha=0.5)
        rows.append({"detector": name, "kind": "all"} | _row(done))
        if threshold := best_threshold(clips):
            collision, peak = np.array([(clip.collision, clip.peak) for clip in clips]).T
            rows[-1]["auc"] = stats.auc(collision, peak)
            rows[-1]["best_accuracy"] = accuracy_at(threshold, clips)
        axes.axvline(1, color=plots.GREY, linestyle=":")
        axes.set(title=name, xlabel="peak score (alarm at 1)", xscale="symlog", xlim=(-0.1, None))
        axes.set_xticks([0, 1, 10], ["0", "1", "10"])
    panels[0, 0].invert_yaxis()
    plots.save_figure(figure, out / "scenes.png", dpi=90)
    return rows


def cameras(
    out: Path,
    detector: str,
    kinds: Sequence[str] | None,
    count: int,
    seed: int,
    heights: Sequence[int],
    rates: Sequence[float],
    repeats: Sequence[int],
) -> Rows:
    """Film the same scenes at other heights and rates, and with each picture shown several times.

    Each differs in one way from 240 rows at 30 fps; ``same`` counts the verdicts equal to those.
    """
    preset, chosen = named(detector), _scenes(kinds, count, seed)
    settings = [(240, 30.0, 1)] + [(height, 30.0, 1) for height in heights]
    settings += [(240, float(fps), 1) for fps in rates] + [(240, 30.0, n) for n in repeats]
    rows, peaks, usual = [], [], None
    for height, fps, repeat in settings:
        runs = [_filmed(*scene, preset, height, fps, repeat) for scene in chosen]
        usual = usual or runs
        same = sum(a.right == b.right for a, b in zip(runs, usual, strict=True))
        camera = {"height": height, "fps": fps, "repeat": repeat}
        rows.append(camera | {"same": same} | _row(runs))
        peaks += [camera | {"kind": run.scores.name, "peak_score": run.scores.peak} for run in runs]
    write_csv(out / "peaks.csv", peaks)
    return rows


def _filmed(kind: str, scene: Scene, preset: Preset, height: int, fps: float, repeat: int) -> _Run:
    pictures = scene.film((height, round(height * 16 / 9)), fps / repeat)
    frames = (picture for picture in pictures for _ in range(repeat))
    shown = (frame for index, frame in enumerate(frames) if index / fps < scene.duration_s)
    return _judged(kind, scene, detect(shown, fps=fps, preset=preset, trace=True).trace)
