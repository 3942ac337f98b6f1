"""What a game's `stats` is given: some played games, whose events it adds up by seat."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .log import ACTOR, GAME, KIND, EventKinds
from .records import States

# Figures by name. Each is [games, players], or [games, 1] if it is the same for all seats.
Stats = Mapping[str, ArrayLike]


class Played:
    """Some games: their last `states`, and all their events, private ones too.

    Args:
        states: A structured array, with each game's last state.
        rows: The events as rows of numbers, game by game.
    """

    def __init__(self, states: States, rows: NDArray[np.int64]) -> None:
        self.states, self._rows = states, rows
        self.games, self.players = len(states), int(states["seats"][0])
        self._kinds = rows[:, KIND].copy()

    def total(
        self,
        kind: EventKinds,
        fact: str | None = None,
        /,
        by: str = "seat",
        after: Sequence[EventKinds] = (),
        **where: int,
    ) -> NDArray[np.int64]:
        """For each game and seat, the number of events of a kind, or the sum of one of their facts.

        Args:
            kind: A member of the game's `Events`.
            fact: What to add up. All the numbers of an array count.
            by: Whose total an event adds to: its actor's, or that of the seat in this fact.
            after: Count only the unbroken runs of `kind` that follow one of these kinds.
            **where: Count only the events whose facts have these numbers.
        """
        chosen = self._kinds == kind
        if after:
            run_starts = np.maximum.accumulate(np.where(chosen, 0, np.arange(len(chosen))))
            chosen &= np.isin(self._kinds[run_starts], after)
        rows = self._rows[chosen]
        for name, value in where.items():
            rows = rows[rows[:, kind.columns[name]] == value]
        amounts: Any = 1 if fact is None else rows[:, kind.columns[fact]]
        seats = rows[:, ACTOR if by == "seat" else kind.columns[by]]
        totals = np.zeros((self.games, self.players), np.int64)
        np.add.at(
            totals, (rows[:, GAME], seats), amounts.sum(1) if np.ndim(amounts) > 1 else amounts
        )
        return totals

    def first(self, kind: EventKinds, fact: str) -> NDArray[np.int64]:
        """The `fact` of each game's first event of a `kind`, which every game must have."""
        rows = self._rows[self._kinds == kind]
        facts: NDArray[np.int64] = rows[np.unique(rows[:, GAME], return_index=True)[1]]
        return facts[:, kind.columns[fact]]

    def of_players(self, field: str) -> NDArray[Any]:
        """[games, players]: a `field` of the state's `players`, at the end."""
        return self.states["players"][field][:, : self.players]
