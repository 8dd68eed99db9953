"""The intervals and tests that the papers report, through SciPy (loaded on first use)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Interval(NamedTuple):
    low: float
    high: float


class McNemar(NamedTuple):
    only_first: int  # Pairs in which the first succeeded and the second failed.
    only_second: int
    statistic: float
    p_value: float


def wilson(successes: int, trials: int, confidence: float = 0.95) -> Interval:
    """Wilson's score interval for a proportion. With no trials it is 0 to 1."""
    from scipy.stats import binomtest

    if successes == trials == 0:
        return Interval(0.0, 1.0)
    low, high = binomtest(int(successes), int(trials)).proportion_ci(confidence, "wilson")
    return Interval(float(low), float(high))


def mcnemar(first: ArrayLike, second: ArrayLike) -> McNemar:
    """McNemar's test with continuity correction, on two paired arrays of successes.

    The correction stops at zero, so equal counts of discordant pairs give p = 1.
    """
    from scipy.stats import chi2

    a, b = np.asarray(first, bool), np.asarray(second, bool)
    if a.shape != b.shape:
        raise ValueError(f"paired outcomes must have one shape, not {a.shape} and {b.shape}")
    only_first, only_second = int((a & ~b).sum()), int((b & ~a).sum())
    statistic = max(abs(only_first - only_second) - 1, 0) ** 2 / max(only_first + only_second, 1)
    return McNemar(only_first, only_second, statistic, float(chi2.sf(statistic, 1)))


def bonferroni(p_values: ArrayLike, family_size: int | None = None) -> np.ndarray:
    """Adjust p-values for a family of tests: these, unless ``family_size`` says there are more."""
    p = np.asarray(p_values, float)
    if family_size is not None and family_size < p.size:
        raise ValueError(f"a family of {family_size} cannot hold {p.size} tests")
    return np.minimum(p * (family_size or p.size), 1.0)


def auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The area under the ROC curve. Ties count half; with one class only it is NaN."""
    from scipy.stats import mannwhitneyu

    positive, values = np.asarray(labels, bool), np.asarray(scores, float)
    hits, others = values[positive], values[~positive]
    if not hits.size or not others.size:
        return float("nan")
    wins = mannwhitneyu(hits, others, method="asymptotic").statistic
    return float(wins / (hits.size * others.size))


def grouped_bootstrap(
    statistic: Callable[[np.ndarray], float],
    groups: ArrayLike,
    *,
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
) -> Interval:
    """A percentile interval from resampling whole groups, for rows that are not independent.

    ``groups`` labels each row, and ``statistic`` takes an array of row numbers, as in
    ``lambda rows: auc(labels[rows], scores[rows])``. Resamples that give NaN are left out. With
    fewer than two groups, both ends are NaN.
    """
    labels = np.asarray(groups)
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    if len(members) < 2:
        return Interval(np.nan, np.nan)
    draws = np.random.default_rng(seed).integers(len(members), size=(resamples, len(members)))
    values = [statistic(np.concatenate([members[group] for group in draw])) for draw in draws]
    if np.isnan(values).all():
        return Interval(np.nan, np.nan)
    low, high = np.nanquantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return Interval(float(low), float(high))
