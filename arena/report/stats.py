"""Each agent's win share, score and faults, with 95% intervals.

The games of one deal share their luck, so intervals are taken over deals.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...envs.core.records import States
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import Doubles
from ..config import MatchConfig
from ..results import COUNTS, Results, by_seat
from ..schedule import Schedule

LEVEL = 0.95
Interval = tuple[float, float]
Bound = Literal["upper", "lower"]


class Estimate(NamedTuple):
    """A mean with its 95% interval.

    Attributes:
        mean: The estimate.
        interval: `(low, high)`, or None if one deal is all there is.
    """

    mean: float
    interval: Interval | None


@dataclass(frozen=True)
class Tally:
    """For each deal, a total of something and the number of seats that it was earned in."""

    totals: Doubles
    seats: Doubles

    @property
    def mean(self) -> float:
        return float(self.totals.sum() / self.seats.sum())

    @property
    def deals(self) -> int:
        return int((self.seats > 0).sum())

    @property
    def errors(self) -> Doubles:
        """Each deal's part in the error of the mean."""
        errors: Doubles = (self.totals - self.mean * self.seats) / self.seats.sum()
        return errors


def mean_of(tally: Tally) -> Estimate:
    """Estimate a mean, with Student's interval."""
    return _student(tally.mean, tally.errors, tally.deals)


def difference_of(first: Tally, second: Tally) -> Estimate:
    """Estimate a difference of means, paired by deal, so that luck which both had cancels."""
    deals = min(first.deals, second.deals)
    return _student(first.mean - second.mean, first.errors - second.errors, deals)


def normalized_mean(own: Tally, low: Tally, high: Tally) -> Estimate:
    """Place a mean on the scale on which `low`'s is 0 and `high`'s is 1. All share their deals.

    The interval is from the delta method, and so counts the errors of the scale's two ends.
    """
    span = high.mean - low.mean
    if span <= 0:
        raise AstrozooError(
            f"There is no scale: `scripted` scores {high.mean:.2f}, and `random` {low.mean:.2f}."
        )
    place = (own.mean - low.mean) / span
    errors = (own.errors - (1 - place) * low.errors - place * high.errors) / span
    return _student(place, errors, own.deals)


def share_interval(wins: Tally, most: float, level: float = LEVEL) -> Interval:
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
    pull = _quantile(deals, level) ** 2 / size
    centre, half = share + pull / 2, math.sqrt(pull * spread + pull**2 / 4)
    low, high = (most * (centre + side * half) / (1 + pull) for side in (-1, 1))
    return min(max(low, 0.0), wins.mean), max(min(high, most), wins.mean)


def pooled_share(wins: Sequence[Tally]) -> tuple[float, Interval]:
    """The win share over some matches, in each of whose games the agent held one seat."""
    pooled = Tally(*(np.concatenate(part) for part in zip(*map(astuple, wins), strict=True)))
    return pooled.mean, share_interval(pooled, 1.0)


def largest_gain(wins: Sequence[Tally], pars: Sequence[float]) -> tuple[float, Interval]:
    """The most by which one of some lone seats beat its par.

    The largest of several noisy figures is biased upwards, so the lower end comes from intervals
    that all hold at once (Bonferroni). The upper end needs no such correction.
    """
    pairs, strict = list(zip(wins, pars, strict=True)), 1 - (1 - LEVEL) / len(wins)
    low = max(share_interval(each, 1.0, strict)[0] - par for each, par in pairs)
    high = max(share_interval(each, 1.0)[1] - par for each, par in pairs)
    return max(each.mean - par for each, par in pairs), (low, high)


def _student(mean: float, errors: Doubles, deals: int) -> Estimate:
    if deals < 2:
        return Estimate(mean, None)
    half = _quantile(deals) * math.sqrt(float((errors**2).sum()) * deals / (deals - 1))
    return Estimate(mean, (mean - half, mean + half))


def _quantile(deals: int, level: float = LEVEL) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(deals - 1, (1 + level) / 2))


class SeatResults:
    """The results of some deals as arrays of [games, players], with the entrant in each seat."""

    def __init__(self, schedule: Schedule, games: States, first_deal: int = 0) -> None:
        self.schedule, self.games = schedule, games
        self.deals = range(first_deal, first_deal + len(games) // schedule.games_per_deal)
        self.lineups = schedule.lineups(self.deals).astype(np.int16)

    def part(self, deals: range) -> "SeatResults":
        """Some of the whole run's deals."""
        return SeatResults(self.schedule, self.games[self.schedule.games(deals)], deals.start)

    @property
    def scores(self) -> NDArray[np.int32]:
        return self.games["scores"]

    @property
    def wins(self) -> Doubles:
        """Each seat's share of the win. The other seats share a forfeited game's win."""
        won, failed = by_seat(self.games["winners"], self.schedule.players), self.forfeited
        won |= failed.any(axis=1, keepdims=True) & ~failed
        shares: Doubles = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
        return shares

    @property
    def forfeited(self) -> NDArray[np.bool_]:
        offenders: NDArray[np.int8] = self.games["offender"][:, None]
        forfeited: NDArray[np.bool_] = offenders == np.arange(self.schedule.players)
        return forfeited

    @property
    def illegal(self) -> NDArray[np.bool_]:
        flagged: NDArray[np.bool_] = self.games["illegal"][:, None]
        return self.forfeited & flagged

    @property
    def raised(self) -> NDArray[np.bool_]:
        return by_seat(self.games["raised"], self.schedule.players).astype(np.bool_)

    def tally(self, values: NDArray[Any], entrant: int, seat: int | None = None) -> Tally:
        """An entrant's values, deal by deal: in all its seats, or in one."""
        held = self.lineups == entrant
        if seat is not None:
            held, values = held[:, seat], values[:, seat]
        deals = len(self.games) // self.schedule.games_per_seed
        held, values = (array.reshape(deals, -1) for array in (held, values))
        return Tally(values.sum(axis=1, where=held, dtype=float), held.sum(axis=1, dtype=float))

    def totals(self, values: NDArray[Any]) -> Doubles:
        """Each entrant's sum of the values."""
        sums = np.bincount(self.lineups.ravel(), values.ravel(), self.schedule.entrants)
        return sums.astype(np.float64)


@dataclass(frozen=True)
class Standing:
    """One agent's results. Shares and means are per seat held, and intervals are 95%.

    Attributes:
        name, label: The name as given, and made unique: "random #1", "random #2".
        win_share, win_interval: Its wins for each seat held, so par is 1 / players. Joint winners
            split the win, and so do the other seats of a forfeited game. None in solitaire.
        mean_score, score_interval: In the game's own unit. One deal gives no interval.
        illegal, errors: The games in which it moved illegally, or failed in another way.
        timeouts, crashes: Of its errors, those from overrunning `move_seconds`, and those from a
            dead process.
        first_illegal, first_error: The first such message and the first traceback, with the game's
            number.
        rating, rating_interval: On Elo's scale, in a tournament only.
        rating_bound: "upper" if the agent never won, so that its rating may be any lower, "lower"
            if it never lost, and else None. A group that never beat the rest, or never lost to it,
            is marked too. Tables show the open end as `inf`.
        by_seat: Its win share in each seat.
        seats, truncated: The seats that it held, and how many of them in truncated games.
        seconds_per_move: Wall time, spread over the games of a batch. A compiled bot's includes the
            rules.
        calls, prompt_characters, reply_characters, retries, unreadable: What a text agent used.
    """

    name: str
    win_share: float | None
    win_interval: Interval | None
    mean_score: float
    score_interval: Interval | None
    illegal: int
    errors: int
    label: str
    rating: float | None
    rating_interval: Interval | None
    by_seat: tuple[float, ...] | None
    seats: int
    truncated: int
    seconds_per_move: float | None
    first_illegal: str | None
    first_error: str | None
    # The pickles of release 0.1.0 lack these.
    rating_bound: Bound | None = None
    timeouts: int = 0
    crashes: int = 0
    calls: int = 0
    prompt_characters: int = 0
    reply_characters: int = 0
    retries: int = 0
    unreadable: int = 0


def standings_of(
    config: MatchConfig,
    results: Results,
    seats: SeatResults,
    ratings: list[Estimate] | None,
    bounds: list[Bound | None] | None,
) -> list[Standing]:
    players, all_wins = config.schedule.players, seats.wins
    illegal, errors = seats.totals(seats.illegal), seats.totals(seats.raised)
    truncated = seats.totals(results.games["truncated"].repeat(players))
    moves = seats.totals(results.games["moves"]).tolist()
    faults = {(f.entrant, f.kind): f"In game {f.game}: {f.text}" for f in results.faults}

    def standing(index: int) -> Standing:
        wins, score = seats.tally(all_wins, index), mean_of(seats.tally(seats.scores, index))
        held, rivals = int(wins.seats.sum()), players > 1
        # An agent's seats at one table have only one win to share between them.
        most = wins.deals * config.schedule.games_per_seed / held
        by_seat = tuple(seats.tally(all_wins, index, seat).mean for seat in range(players))
        return Standing(
            name=config.entrants[index].name,
            win_share=wins.mean if rivals else None,
            win_interval=share_interval(wins, most) if rivals else None,
            mean_score=score.mean,
            score_interval=score.interval,
            illegal=int(illegal[index]),
            errors=int(errors[index]),
            label=config.entrants[index].label,
            rating=ratings[index].mean if ratings else None,
            rating_interval=ratings[index].interval if ratings else None,
            rating_bound=bounds[index] if bounds else None,
            by_seat=by_seat if rivals else None,
            seats=held,
            truncated=int(truncated[index]),
            seconds_per_move=float(results.seconds[index]) / moves[index] if moves[index] else None,
            first_illegal=faults.get((index, "illegal")),
            first_error=faults.get((index, "error")),
            **{name: results.counts[index, name] for name in COUNTS},
        )

    return [standing(index) for index in range(len(config.entrants))]
