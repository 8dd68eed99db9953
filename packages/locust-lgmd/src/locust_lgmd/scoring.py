"""Verdicts on labelled clips, their statistics, and the choice of a threshold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._shared import stats
from .clips import ALARM_GAP_S

HIT_WINDOW_S = 2.0
TOO_EARLY_S = 4.0
_ROUNDING_S = 1e-6


@dataclass(frozen=True)
class Verdict:
    """``outcome`` is "hit", "miss", "early" (a miss too), "false alarm" or "quiet"."""

    outcome: str
    alarms: int
    warning_s: float  # From the first spike to contact; NaN unless a hit.

    @property
    def right(self) -> bool:
        return self.outcome in ("hit", "quiet")


@dataclass(frozen=True)
class Scores:
    """A clip's score at each frame. A collision's last frame is that of contact."""

    name: str
    group: str
    collision: bool
    time_s: np.ndarray
    score: np.ndarray

    @property
    def _window(self) -> np.ndarray:
        return (self._left_s <= HIT_WINDOW_S + _ROUNDING_S) | (not self.collision)

    @property
    def _early(self) -> np.ndarray:
        return (self._left_s > TOO_EARLY_S + _ROUNDING_S) & self.collision

    @property
    def _left_s(self) -> np.ndarray:
        return self.time_s[-1] - self.time_s

    @property
    def peak(self) -> float:
        """The highest score in the last 2 s of a collision, or in the whole of a safe clip."""
        return float(self.score[self._window].max())

    @property
    def early_peak(self) -> float:
        return float(self.score[self._early].max(initial=0))

    def judge(self, spikes: np.ndarray) -> Verdict:
        """The verdict, given which frames spiked."""
        alarms = int((np.diff(self.time_s[spikes], prepend=-np.inf) > ALARM_GAP_S).sum())
        if not self.collision:
            return Verdict("false alarm" if alarms else "quiet", alarms, np.nan)
        if spikes[self._early].any():
            return Verdict("early", alarms, np.nan)
        if not spikes[self._window].any():
            return Verdict("miss", alarms, np.nan)
        return Verdict("hit", alarms, float(self._left_s[spikes][0]))


def accuracy_at(threshold: float, clips: Sequence[Scores]) -> float:
    return sum(clip.judge(clip.score >= threshold).right for clip in clips) / len(clips)


def best_threshold(clips: Sequence[Scores]) -> float | None:
    """The middle, in ratio, of the widest range of thresholds that makes the fewest errors.

    None unless there are both collisions and safe clips, and some score above zero.
    """
    collision = np.array([clip.collision for clip in clips])
    peak, early = np.array([(clip.peak, clip.early_peak) for clip in clips]).reshape(-1, 2).T
    if collision.all() or not collision.any() or not peak.any():
        return None
    steps = np.unique(np.r_[peak, early])
    steps = steps[steps > 0]
    edges = np.r_[steps[0] / 2, steps, steps[-1] * 2]
    middles = np.sqrt(edges[:-1] * edges[1:])
    # A safe clip that scores almost nothing must not drag the threshold down to nothing.
    middles = np.maximum(middles, edges[1:] / 2)
    errors = [np.sum(((peak >= middle) & (early < middle)) != collision) for middle in middles]
    return float(middles[np.lexsort((edges[:-1] / edges[1:], errors))[0]])


def cross_validate(clips: Sequence[Scores]) -> list[Verdict] | None:
    """Judge each group at the threshold best for the others. None if that leaves one class."""
    thresholds = {}
    for group in {clip.group for clip in clips}:
        thresholds[group] = best_threshold([clip for clip in clips if clip.group != group])
        if thresholds[group] is None:
            return None
    return [clip.judge(clip.score >= thresholds[clip.group]) for clip in clips]


def summarise(clips: Sequence[Scores], verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """The confusion table, and each measure with ``_low`` and ``_high`` ends of a 95% interval.

    Shares have Wilson intervals; the others resample groups. What is undefined is None.
    """
    collision = np.array([clip.collision for clip in clips])
    raised = np.array([verdict.outcome in ("hit", "false alarm") for verdict in verdicts])
    peak = np.array([clip.peak for clip in clips])
    warning_s = np.array([verdict.warning_s for verdict in verdicts])
    false_alarms = np.array([verdict.alarms for verdict in verdicts]) * ~collision
    safe_minutes = np.array([np.ptp(clip.time_s) / 60 for clip in clips]) * ~collision
    hit = raised & collision
    tp, fp, fn = int(hit.sum()), int((raised & ~hit).sum()), int((collision & ~hit).sum())
    tn = len(clips) - tp - fp - fn
    shares = {
        "accuracy": (tp + tn, len(clips)),
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
    }
    others: dict[str, Callable[[np.ndarray], float]] = {
        "f1": lambda i: _ratio(2 * hit[i].sum(), raised[i].sum() + collision[i].sum()),
        "auc": lambda i: stats.auc(collision[i], peak[i]),
        "warning_s": lambda i: np.median(warning_s[i][hit[i]]) if hit[i].any() else np.nan,
        "false_alarms_per_min": lambda i: _ratio(false_alarms[i].sum(), safe_minutes[i].sum()),
    }
    groups = [clip.group for clip in clips]
    measures = {name: (_ratio(*pair), *stats.wilson(*pair)) for name, pair in shares.items()} | {
        name: (f(np.arange(len(clips))), *stats.grouped_bootstrap(f, groups, resamples=1000))
        for name, f in others.items()
    }
    summary: dict[str, Any] = {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    for name, values in measures.items():
        for suffix, value in zip(("", "_low", "_high"), values, strict=True):
            summary[name + suffix] = None if np.isnan(value) else float(value)
    return summary


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan
