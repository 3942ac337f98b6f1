"""A finished run as arrays of [games, players], from which every figure is taken."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..envs.core.records import States
from .intervals import Tally
from .results import Floats, by_seat
from .schedule import Schedule


class Seats:
    def __init__(self, schedule: Schedule, games: States, first_deal: int = 0) -> None:
        self.schedule, self.games = schedule, games
        self.deals = range(first_deal, first_deal + len(games) // schedule.games_per_deal)
        self.lineups = schedule.lineups(self.deals).astype(np.int16)

    def part(self, deals: range) -> "Seats":
        """Some of the whole run's deals."""
        return Seats(self.schedule, self.games[self.schedule.games(deals)], deals.start)

    @property
    def scores(self) -> NDArray[np.int32]:
        return self.games["scores"]

    @property
    def wins(self) -> Floats:
        """Each seat's share of the win. A forfeited or truncated game has no winner."""
        won = by_seat(self.games["winners"], self.schedule.players)
        shares: Floats = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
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
        held, values = (array.reshape(len(self.deals), -1) for array in (held, values))
        return Tally(values.sum(axis=1, where=held, dtype=float), held.sum(axis=1, dtype=float))

    def totals(self, values: NDArray[Any]) -> Floats:
        """Each entrant's sum of the values."""
        sums = np.bincount(self.lineups.ravel(), values.ravel(), self.schedule.entrants)
        return sums.astype(np.float64)
