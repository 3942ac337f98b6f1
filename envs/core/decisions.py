"""What an agent is shown: the pending decisions of some games, and nothing secret."""

from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import AstrozooError
from .inputs import Ints, seed_bits, whole_number
from .records import States
from .rows import TO_ACT, Rows


class Decisions:
    """One decision for each of N games, as its deciding seat sees it.

    `game_id` tells the games of one environment or match apart. `deal` and `move` (how many
    decisions this seat has made) let an agent draw luck that does not depend on how games are
    batched. `options` holds the game's rule options. All arrays are the agent's own.
    """

    def __init__(self, rows: Rows, which: Ints, game_id: Ints | None = None) -> None:
        self._source, self._which = rows, which
        self._rows = rows.snapshot(which)
        ledgers = self._rows.ledgers
        self.game, self.options = rows.engine.game.NAME, rows.terms.options
        self.action_mask: NDArray[np.int8] = self._rows.masks
        self.seat: Ints = ledgers["seat"].astype(np.int64)
        self.game_id: Ints = rows.game_ids(which) if game_id is None else game_id
        self.deal: Ints = ledgers["deal"].copy()
        self.move: Ints = ledgers["moves"][self._rows.all, self.seat].astype(np.int64)

    def __len__(self) -> int:
        return len(self.seat)

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """float32[N, F]."""
        out = np.empty((len(self), self._rows.engine.observation_size), np.float32)
        self._rows.observe(self._rows.all, TO_ACT, out)
        return out

    @cached_property
    def view(self) -> States:
        """The same knowledge by name: `view["turn"]` or `view.turn`, with a row for each game."""
        return self._rows.views(TO_ACT).view(np.recarray)

    def resample(self, copies: int = 1, seed: int | None = None) -> States:
        """For each game in turn, `copies` states that its seat cannot tell from the true one."""
        return self._rows.resample(TO_ACT, seed_bits(seed), whole_number(copies, "copies", 1))

    def describe(self, index: int) -> str:
        """One game as text, as its deciding seat sees it."""
        game, index = self._rows.engine.game, self._checked(index)
        return game.describe(game.State.over(self._rows.states, index), int(self.seat[index]))

    def legal_moves(self, index: int) -> dict[int, str]:
        """One game's legal actions, each in words that fit the position."""
        game, index = self._rows.engine.game, self._checked(index)
        state, seat = game.State.over(self._rows.states, index), int(self.seat[index])
        legal = np.flatnonzero(self.action_mask[index]).tolist()
        return {action: game.explain(state, seat, action) for action in legal}

    def log(self, index: int) -> list[str]:
        """One game's public events so far."""
        index = self._checked(index)
        row, then = int(self._which[index]), self._rows.ledgers[index]
        now = self._source.ledgers[row]
        if now["starts"] != then["starts"] or now["steps"] < then["steps"]:
            raise AstrozooError("This game has been replaced. Ask for its log before moving on.")
        story = self._source.story(row).until(then["steps"])
        return self._source.narrators[row].log(self._rows.engine.game, story)

    def _checked(self, index: Any) -> int:
        return whole_number(index, "index", 0, len(self) - 1)


class Policy(Protocol):
    """All that an environment needs of an opponent. One with memory also has `end`."""

    def act(self, decisions: Decisions) -> ArrayLike:
        """An action for each decision."""
