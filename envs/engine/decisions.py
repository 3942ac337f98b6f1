"""What an agent is shown: the pending decisions of some games, and nothing secret."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.records import INT64_MAX, States, take
from ..core.rng import mix
from ..utils.errors import AstrozooError
from ..utils.tables import MAX_ROWS, TextTable, html_page
from ..utils.text import counted, listing
from ..utils.validation import Ints, seed_bits, selected, whole_number
from .compiled_game import CompiledGame
from .events import Event
from .history import History, Trajectory
from .pool import GamePool
from .positions import TO_ACT, Positions

_BY_ROW = ("_indices", "_loads", "_legal", "action_mask", "seat", "game_id", "deal", "move")


class Decisions:
    """One decision for each of N games, as its deciding seat sees it.

    Made by `batch.decisions()` and `env.decisions()`, and handed to an agent's `act`. All arrays
    are the agent's own. An `index` is a game's position among the N.

    Attributes:
        action_mask: int8[N, A]. A game that is over has an empty mask, and any action will do. Set
            entries to 0 before an agent's `act`, and it plays none of those actions.
        seat: int[N], the absolute seat that decides.
        game_id: int[N], which tells the games of one environment or match apart.
        deal, move: int[N], a hash of the deal and the number of decisions that the seat has made.
            Neither is negative. With them an agent can draw luck that does not depend on how games
            are batched.
        game, options: The game's name and its rule options.
    """

    def __init__(
        self,
        pool: GamePool,
        indices: Ints,
        game_id: Ints | None = None,
        earlier: Sequence[Trajectory] = (),
    ) -> None:
        self._pool, self._indices, self._earlier = pool, indices, earlier
        with pool.lock:
            self._positions, self._infos = pool.snapshot(indices), take(pool.infos, indices)
            self._loads, self._legal = pool.loads.take(indices), pool.masks.take(indices, axis=0)
        self.game, self.options = pool.compiled.game.NAME, pool.config.options
        self.action_mask: NDArray[np.int8] = self._legal.copy()
        self.seat: Ints = self._infos["seat"].astype(np.int64)
        self.game_id: Ints = pool.game_ids(indices) if game_id is None else game_id
        self.deal: Ints = self._infos["deal"] & INT64_MAX
        self.move: Ints = self._infos["moves"][self._positions.all, self.seat].astype(np.int64)

    def __len__(self) -> int:
        return len(self.seat)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'decision')} of {self.game}>"

    def _repr_html_(self) -> str:
        names, rows = self._pool.compiled.action_names, []
        for index, mask in enumerate(self.action_mask[:MAX_ROWS]):
            legal = listing(names[action] for action in np.flatnonzero(mask))
            rows.append((str(index), str(self.game_id[index]), str(self.seat[index]), legal))
        part = f"The first {MAX_ROWS}" * (len(self) > MAX_ROWS)
        table = TextTable(part, ("index", "game_id", "seat", "legal actions"), rows)
        return html_page(repr(self)[1:-1], [table], [self.describe(0)] if len(self) == 1 else [])

    def __getitem__(self, rows: Any) -> "Decisions":
        """Some of the decisions, by a number, a list of numbers, a slice or a boolean mask."""
        chosen = selected(rows, len(self))
        part = object.__new__(Decisions)
        part._pool, part.game, part.options = self._pool, self.game, self.options
        part._earlier = self._earlier
        part._positions, part._infos = self._positions.snapshot(chosen), take(self._infos, chosen)
        for name in _BY_ROW:
            setattr(part, name, getattr(self, name)[chosen])
        return part

    @cached_property
    def observation(self) -> NDArray[np.float32]:
        """float32[N, F]: the default observation, or the full one if the games were made so."""
        return self.full_observation if self._pool.config.full else self.default_observation

    @cached_property
    def default_observation(self) -> NDArray[np.float32]:
        """The default observation, however the games were made."""
        return self._positions.observe()

    @cached_property
    def full_observation(self) -> NDArray[np.float32]:
        """The default observation, followed by everything else that the seat can see now."""
        return self._positions.observe(full=True)

    @cached_property
    def view(self) -> States:
        """The default view by name: `view["turn"]` or `view.turn`, with a row for each game."""
        return self._positions.views().view(np.recarray)

    @cached_property
    def full_view(self) -> States:
        """The full observation by name: the fields of `view`, and then the others."""
        return self._positions.views(full=True).view(np.recarray)

    def resample(
        self, copies: int = 1, seed: int | None = None, recall: bool | None = None
    ) -> States:
        """For each game in turn, some states that its seat cannot tell from the true one.

        Args:
            copies: The number of states for each game.
            seed: The same seed and the same knowledge give the same states.
            recall: Whether they also fit the seat's history, such as the cards that it stole and
                lost. By default they do wherever there is one. There is none with `keep_log=False`,
                or once the game has been replaced, and True is then refused.
        """
        copies = whole_number(copies, "copies", 1)
        worlds = self._positions.resample(TO_ACT, seed_bits(seed), copies)
        for index in range(len(self) if self._pool.recalls(recall) else 0):
            if recall or not self._is_replaced(index):
                self._history(index).recall(self._seat(index), worlds.reshape(-1, copies)[index])
        return worlds

    def describe(self, index: int) -> str:
        """One game as text, as its deciding seat sees it."""
        game, index = self._pool.compiled.game, self._checked(index)
        return game.describe(self._positions.position(index), self._seat(index))

    def legal_moves(self, index: int) -> dict[int, str]:
        """One game's legal actions, each in words that fit the position."""
        game, index = self._pool.compiled.game, self._checked(index)
        state, seat = self._positions.position(index), self._seat(index)
        legal = np.flatnonzero(self.action_mask[index]).tolist()
        return {action: game.explain(state, seat, action) for action in legal}

    def log(self, index: int) -> list[str]:
        """The text of one game's public events so far."""
        return self._history(self._checked(index)).log()

    def history(self, index: int) -> list[Event]:
        """One game's events so far, with the deciding seat's own moves and private events."""
        index = self._checked(index)
        return self._history(index).events(self._seat(index))

    def information_state(self, index: int) -> str:
        """A key for all that the deciding seat has seen and done in one game."""
        index = self._checked(index)
        return self._history(index).information_state(self._seat(index))

    def _history(self, index: int) -> History:
        if self._is_replaced(index):
            raise AstrozooError("This game has been replaced. Ask for its log before moving on.")
        source, steps = int(self._indices[index]), int(self._infos["steps"][index])
        return self._pool.history(source, steps, self._earlier)

    def _is_replaced(self, index: int) -> bool:
        now, then = self._pool.infos[self._indices[index]], self._infos[index]
        if now["starts"] != then["starts"] or now["steps"] < then["steps"]:
            return True
        return bool(self._pool.loads[self._indices[index]] != self._loads[index])

    def _seat(self, index: int) -> int:
        return int(self._infos["seat"][index])

    def _checked(self, index: Any) -> int:
        return whole_number(index, "index", 0, len(self) - 1)


def narrowed_mask(decisions: Decisions) -> NDArray[np.int8] | None:
    """A copy of `action_mask` if the caller has removed actions from it, or else None.

    Any other edit to the arrays that kernels index by is refused.
    """
    legal, mask = decisions._legal, np.asarray(decisions.action_mask)
    if np.asarray(decisions.seat).tolist() != decisions._infos["seat"].tolist():
        raise AstrozooError("decisions.seat was changed, but the rules choose who acts.")
    if mask.shape != legal.shape or not len(decisions.deal) == len(decisions.move) == len(legal):
        raise AstrozooError(
            "Each array of the decisions must keep its shape. To take some rows, use "
            "decisions[rows]."
        )
    if mask is not decisions.action_mask or mask.dtype != np.int8 or not mask.flags.carray:
        decisions.action_mask = mask = np.array(mask != 0, np.int8, order="C")
    if mask.tobytes() == legal.tobytes():
        return None
    if (added := np.argwhere((mask != 0) & (legal == 0))).size:
        row, action = added[0].tolist()
        raise AstrozooError(
            f"decisions.action_mask was edited to allow action {action} in row {row}, which is "
            "not legal there. An edit may only remove actions."
        )
    return np.array(mask != 0, np.int8)


def within_mask(decisions: Decisions, mask: NDArray[np.int8], actions: Ints) -> Ints:
    """The actions, with a uniform draw from `mask` in place of any that it does not allow."""
    actions = np.array(actions, np.int64)
    in_space = (actions >= 0) & (actions < mask.shape[1])
    kept = in_space & (mask[np.arange(len(mask)), actions * in_space] != 0)
    for row in np.flatnonzero(~kept & mask.any(axis=1)).tolist():
        allowed, seat = np.flatnonzero(mask[row]), int(decisions.seat[row])
        draw = mix(mix(int(deal_keys(decisions)[row]), seat), int(decisions.move[row]))
        actions[row] = allowed[draw % len(allowed)]
    return actions


def deal_keys(decisions: Decisions) -> Ints:
    """Each `deal` with all its 64 bits, which key the built-in agents' luck."""
    return np.ascontiguousarray(decisions._infos["deal"])


def positions_behind(decisions: Decisions) -> Positions:
    """The true games, for the engine's own kernels. The engine does not export this."""
    return decisions._positions


def compiled_game_of(decisions: Decisions) -> CompiledGame:
    """The kernels that these decisions' games run on, with or without bounds checks."""
    return decisions._positions.compiled


class Policy(Protocol):
    """All that an environment needs of an opponent. One that `remembers` also has `end`."""

    remembers: bool

    def act(self, decisions: Decisions) -> ArrayLike:
        """An action for each decision."""
