"""What an agent is shown: the pending decisions of some games, and nothing secret."""

from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.records import States, take
from ..utils.errors import AstrozooError
from ..utils.validation import Ints, seed_bits, selected, whole_number
from .compiled_game import CompiledGame
from .pool import TO_ACT, GamePool, Positions


class Decisions:
    """One decision for each of N games, as its deciding seat sees it.

    `game_id` tells the games of one environment or match apart. `deal` and `move` (how many
    decisions this seat has made) let an agent draw luck that does not depend on how games are
    batched. `options` holds the game's rule options. All arrays are the agent's own.
    """

    def __init__(self, pool: GamePool, indices: Ints, game_id: Ints | None = None) -> None:
        self._pool, self._indices = pool, indices
        self._positions, self._infos = pool.snapshot(indices), take(pool.infos, indices)
        self.game, self.options = pool.compiled.game.NAME, pool.config.options
        self.action_mask: NDArray[np.int8] = pool.masks.take(indices, axis=0)
        self.seat: Ints = self._infos["seat"].astype(np.int64)
        self.game_id: Ints = pool.game_ids(indices) if game_id is None else game_id
        self.deal: Ints = self._infos["deal"].copy()
        self.move: Ints = self._infos["moves"][self._positions.all, self.seat].astype(np.int64)

    def __len__(self) -> int:
        return len(self.seat)

    def __getitem__(self, rows: Any) -> "Decisions":
        """Some of the decisions, by a number, a list of numbers, a slice or a boolean mask."""
        chosen = selected(rows, len(self))
        part = object.__new__(Decisions)
        part._pool, part.game, part.options = self._pool, self.game, self.options
        part._positions, part._infos = self._positions.snapshot(chosen), take(self._infos, chosen)
        for name in ("_indices", "action_mask", "seat", "game_id", "deal", "move"):
            setattr(part, name, getattr(self, name)[chosen])
        return part

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """float32[N, F]."""
        return self._positions.observe()

    @cached_property
    def view(self) -> States:
        """The same knowledge by name: `view["turn"]` or `view.turn`, with a row for each game."""
        return self._positions.views().view(np.recarray)

    def resample(self, copies: int = 1, seed: int | None = None) -> States:
        """For each game in turn, `copies` states that its seat cannot tell from the true one."""
        return self._positions.resample(TO_ACT, seed_bits(seed), whole_number(copies, "copies", 1))

    def describe(self, index: int) -> str:
        """One game as text, as its deciding seat sees it."""
        game, index = self._pool.compiled.game, self._checked(index)
        return game.describe(self._positions.position(index), int(self._infos["seat"][index]))

    def legal_moves(self, index: int) -> dict[int, str]:
        """One game's legal actions, each in words that fit the position."""
        game, index = self._pool.compiled.game, self._checked(index)
        state, seat = self._positions.position(index), int(self._infos["seat"][index])
        legal = np.flatnonzero(self.action_mask[index]).tolist()
        return {action: game.explain(state, seat, action) for action in legal}

    def log(self, index: int) -> list[str]:
        """One game's public events so far."""
        index = self._checked(index)
        source, then = int(self._indices[index]), self._infos[index]
        now = self._pool.infos[source]
        if now["starts"] != then["starts"] or now["steps"] < then["steps"]:
            raise AstrozooError("This game has been replaced. Ask for its log before moving on.")
        return self._pool.log(source, int(then["steps"]))

    def _checked(self, index: Any) -> int:
        return whole_number(index, "index", 0, len(self) - 1)


def positions_behind(decisions: Decisions) -> Positions:
    """The true games, for the engine's own kernels. The engine does not export this."""
    return decisions._positions


def compiled_game_of(decisions: Decisions) -> CompiledGame:
    """The kernels that these decisions' games run on, with or without bounds checks."""
    return decisions._positions.compiled


class Policy(Protocol):
    """All that an environment needs of an opponent. One with memory also has `end`."""

    def act(self, decisions: Decisions) -> ArrayLike:
        """An action for each decision."""
