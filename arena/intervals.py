"""95% intervals over deals. A deal's games share their luck, so the deal is the unit."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .results import Floats

LEVEL = 0.95
Interval = tuple[float, float]


class Estimate(NamedTuple):
    """A mean with its 95% interval, which is None if one deal is all there is."""

    mean: float
    interval: Interval | None


@dataclass(frozen=True)
class Tally:
    """For each deal, a total of something and the number of seats that it was earned in."""

    totals: Floats
    seats: Floats

    @property
    def mean(self) -> float:
        return float(self.totals.sum() / self.seats.sum())

    @property
    def deals(self) -> int:
        return int((self.seats > 0).sum())

    @property
    def errors(self) -> Floats:
        """Each deal's part in the error of the mean."""
        errors: Floats = (self.totals - self.mean * self.seats) / self.seats.sum()
        return errors


def mean_of(tally: Tally) -> Estimate:
    """Student's interval."""
    return _student(tally.mean, tally.errors, tally.deals)


def difference_of(first: Tally, second: Tally) -> Estimate:
    """Paired by deal, so that luck which both had cancels."""
    deals = min(first.deals, second.deals)
    return _student(first.mean - second.mean, first.errors - second.errors, deals)


def share_interval(wins: Tally, most: float) -> Interval:
    """Wilson's interval for a share from 0 to `most`, at the deals' effective sample size.

    The variance counts one more deal, won or lost whole, so that deals which happen to agree
    do not claim certainty.
    """
    deals, share = wins.deals, min(wins.mean / most, 1.0)
    if deals < 2:
        return 0.0, most
    spread = share * (1 - share)
    squares = float((wins.errors**2).sum()) / most**2 + spread / deals**2
    size = spread / squares * (deals - 1) / deals if spread > 1e-12 else deals
    pull = _quantile(deals) ** 2 / size
    centre, half = share + pull / 2, math.sqrt(pull * spread + pull**2 / 4)
    low, high = (most * (centre + side * half) / (1 + pull) for side in (-1, 1))
    return min(max(low, 0.0), wins.mean), max(min(high, most), wins.mean)


def _student(mean: float, errors: Floats, deals: int) -> Estimate:
    if deals < 2:
        return Estimate(mean, None)
    half = _quantile(deals) * math.sqrt(float((errors**2).sum()) * deals / (deals - 1))
    return Estimate(mean, (mean - half, mean + half))


def _quantile(deals: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(deals - 1, (1 + LEVEL) / 2))
