"""Statistics over runs, such as a method's seeds. `scores` always has an array for each benchmark.

Every benchmark counts the same, however many runs it has.
"""

from collections.abc import Sequence

import numpy as np

from ...envs.utils.validation import Doubles
from .stats import LEVEL, Estimate

_RESAMPLES = 2000


def interquartile_mean(scores: Sequence[Doubles], resamples: int = _RESAMPLES) -> Estimate:
    """Estimate the mean of the middle half of all scores, by a stratified bootstrap.

    The bootstrap's percentiles are far too narrow with few runs. So each resample draws one run
    fewer than a benchmark has, which corrects its variance, and the interval is Student's on the
    resamples' standard deviation, with Satterthwaite's degrees of freedom.
    """
    from scipy.stats import t as student

    runs, pooled = np.array(list(map(len, scores))), np.concatenate(scores)
    order, stratum = pooled.argsort(), np.arange(len(runs)).repeat(runs)

    def middle(weights: Doubles) -> Doubles:
        reached = (weights[..., order].cumsum(axis=-1) / len(runs)).clip(0.25, 0.75)
        return np.asarray(2 * np.diff(reached, prepend=0.25) @ pooled[order])

    mean = float(middle(even := 1 / runs[stratum]))
    if runs.min() < 2:
        return Estimate(mean, None)
    rng = np.random.default_rng(0)
    drawn = np.hstack([rng.multinomial(n - 1, [1 / n] * n, resamples) / (n - 1) for n in runs])
    parts = np.array([middle(np.where(stratum == k, drawn, even)).var() for k in range(len(runs))])
    freedom = parts.sum() ** 2 / (parts**2 / (runs - 1)).sum() if parts.any() else runs.min() - 1
    half = float(student.ppf((1 + LEVEL) / 2, freedom) * middle(drawn).std())
    return Estimate(mean, (mean - half, mean + half))


def chance_of_improvement(first: Sequence[Doubles], second: Sequence[Doubles]) -> Estimate:
    """Estimate how often a run of `first` beats one of `second` on the same benchmark.

    A tie counts half. The interval is a score interval on Hanley and McNeil's variance, since a
    bootstrap claims certainty whenever a few runs happen not to overlap.
    """
    from scipy.optimize import brentq
    from scipy.stats import norm, rankdata

    ours, theirs = (np.array(list(map(len, each))) for each in (first, second))
    ranks = [rankdata([*own, *other])[: len(own)] for own, other in zip(first, second, strict=True)]
    wins = np.array(list(map(sum, ranks))) - ours * (ours + 1) / 2  # Mann and Whitney's U
    mean, reach = float(np.mean(wins / (ours * theirs))), norm.ppf((1 + LEVEL) / 2)

    def excess(chance: float) -> float:
        shared = ((ours + theirs) / 2 - 1) * ((1 - chance) / (2 - chance) + chance / (1 + chance))
        variance = chance * (1 - chance) * ((1 + shared) / (ours * theirs)).sum() / len(ours) ** 2
        return float((chance - mean) ** 2 - reach**2 * variance)

    inside = min(max(mean, 1e-9), 1 - 1e-9)
    low, high = (mean if mean == end else brentq(excess, inside, end) for end in (0, 1))
    return Estimate(mean, (low, high))
