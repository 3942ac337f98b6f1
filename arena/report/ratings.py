"""Who beat whom, and Bradley-Terry ratings fitted to all of it at once.

A game's winner has beaten each other seat. If each seat wins in proportion to its agent's
strength, these pairs follow the Bradley-Terry model with the same strengths, at any table size.
"""

import itertools
import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...envs.core.rng import derive_seed
from ...envs.utils.validation import Doubles
from .stats import LEVEL, Bound, Estimate, SeatResults

ELO = 400 / math.log(10)
_RESAMPLES = 400
_MAX_BLOCKS = 1000
_NEAR = 0.25  # the least share of its duels that an anchor must win, and lose, to be the reference
_PRIOR_WINS = 0.5  # for each agent, spread over the others, so that every rating is finite


class Duels:
    """The wins of each agent over each other, kept by blocks of whole deals for the bootstrap."""

    def __init__(self, seats: SeatResults) -> None:
        from scipy import sparse

        self._schedule, self._agents = seats.schedule, seats.schedule.entrants
        deals = len(seats.deals)
        self._blocks = min(deals, _MAX_BLOCKS)
        shape = (self._agents**2, self._blocks)
        self._wins = sparse.csr_array(shape)
        for deal, winner, loser, weight in _pairs(seats):
            counted = (weight > 0) & (winner != loser)
            cell = winner[counted].astype(np.int64) * self._agents + loser[counted]
            block = deal[counted] * self._blocks // deals
            self._wins += sparse.csr_array((weight[counted], (cell, block)), shape)

    def matrix(self) -> Doubles:
        """Of the games that the row or the column won against the other, the row's share."""
        wins = self._totals()
        decided = wins + wins.T
        shares: Doubles = np.divide(wins, decided, np.full_like(wins, np.nan), where=decided > 0)
        return shares

    def ratings(self, anchor: int | None) -> list[Estimate]:
        """Rate the agents on the Elo scale, with the anchor at 0, or else the mean.

        An interval is that of the distance from a reference. An anchor that is far from the rest
        would pass its own uncertainty to all of them, so the reference is then their mean, with
        each agent weighted by how well its rating is known.
        """
        best, draws = self._fits
        ratings = best - (best.mean() if anchor is None else best[anchor])
        shares, reference = self._shares(), self._information()
        if anchor is not None and _NEAR <= shares[anchor] <= 1 - _NEAR:
            reference = np.eye(self._agents)[anchor]
        errors = draws - best
        errors -= np.average(errors, axis=1, weights=reference, keepdims=True)
        return list(map(_estimate, ratings.tolist(), errors.T))

    def difference(self, first: int, second: int) -> Estimate:
        """How far one rating is above another. The zero of the scale plays no part in it."""
        best, draws = self._fits
        gap = float(best[first] - best[second])
        return _estimate(gap, draws[:, first] - draws[:, second] - gap)

    def bounds(self) -> list[Bound | None]:
        """Which ratings only the prior keeps finite: "upper" if the true one may be any lower.

        Those are of the agents that never won or never lost, and of groups that no chain of wins
        leads from, or to, the best-known agent.
        """
        from scipy.sparse.csgraph import shortest_path

        beat = self._totals() > 0
        chained, centre = np.isfinite(shortest_path(beat)), self._information().argmax()

        def bound(agent: int) -> Bound | None:
            won, lost = beat[agent].any(), beat[:, agent].any()
            if won == lost:
                won, lost = chained[agent, centre], chained[centre, agent]
            return None if won == lost else "lower" if won else "upper"

        return list(map(bound, range(self._agents)))

    @cached_property
    def _fits(self) -> tuple[Doubles, Doubles]:
        """The ratings, and [resamples, agents] of them by the bootstrap."""
        luck = np.random.default_rng(derive_seed(self._schedule.seed, "bootstrap"))
        even = np.full(self._blocks, 1 / self._blocks)
        # The prior is drawn too, or an agent that never won would get an interval of no width.
        draws = [
            self._fit(luck.multinomial(self._blocks, even), luck.exponential(size=self._agents))
            for _ in range(_RESAMPLES if self._blocks > 1 else 0)
        ]
        best = self._fit(np.ones(self._blocks), np.ones(self._agents))
        return best, np.reshape(draws, (-1, self._agents))

    def _shares(self) -> Doubles:
        """Each agent's share of its duels."""
        wins = self._totals()
        shares: Doubles = wins.sum(axis=1) / np.maximum((wins + wins.T).sum(axis=1), 1)
        return shares

    def _information(self) -> Doubles:
        """Fisher's information on each rating: many duels, and close ones. It is never quite 0."""
        wins, best = self._totals(), self._fits[0]
        closeness = np.cosh((best[:, None] - best) / (2 * ELO)) ** -2
        information: Doubles = ((wins + wins.T) * closeness).sum(axis=1) / 4 + 1e-9
        return information

    def _totals(self, weights: Any = None) -> Doubles:
        """[winner, loser]: the wins in all blocks, each counted once or by its weight."""
        weights = np.ones(self._blocks) if weights is None else weights
        totals: Doubles = (self._wins @ weights).reshape(self._agents, self._agents)
        return totals

    def _fit(self, weights: Any, prior: Doubles) -> Doubles:
        import choix

        if self._agents == 1:
            return np.zeros(1)
        others = (1 - np.eye(self._agents)) / (self._agents - 1)
        wins = self._totals(weights) + _PRIOR_WINS * prior[:, None] * others
        strengths: Doubles = ELO * choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-5)
        return strengths


def _estimate(rating: float, errors: Doubles) -> Estimate:
    if not len(errors):
        return Estimate(rating, None)
    low, high = np.quantile(errors, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return Estimate(rating, (rating + min(low, 0.0), rating + max(high, 0.0)))


def _pairs(seats: SeatResults) -> Iterator[tuple[Any, Any, Any, Doubles]]:
    """Arrays of a deal, a winner, a loser and how much the win counts."""
    players, deals = seats.schedule.players, np.arange(len(seats.deals))
    if players == 1:
        # In solitaire the better score on a deal wins, and a forfeit is the worst score.
        scores = np.where(seats.forfeited, -np.inf, seats.scores).reshape(len(deals), -1)
        deal, loser = (each.ravel() for each in np.indices(scores.shape))
        for winner, own in enumerate(scores.T[:, :, None]):
            beaten = (own > scores) + (own == scores) / 2
            yield deal, np.full_like(loser, winner), loser, beaten.ravel()
        return
    deal, wins, forfeited = deals.repeat(players), seats.wins, seats.forfeited
    for seat, other in itertools.permutations(range(players), 2):
        # A forfeit is a loss to each other seat, and says nothing of how those compare.
        weight = wins[:, seat] * (forfeited[:, other] | ~forfeited.any(axis=1))
        yield deal, seats.lineups[:, seat], seats.lineups[:, other], weight
