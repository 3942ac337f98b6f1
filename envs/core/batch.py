"""`Batch`: many games stepped together in compiled code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .decisions import Decisions
from .errors import AstrozooError
from .inputs import action_array, row_indices, seat_number, seed_bits, whole_number
from .memory import require_memory
from .records import States
from .referee import vet
from .rows import TO_ACT, Rows
from .step import Step, empty_step, fill, reusable
from .terms import Terms
from .threads import thread_count

_NO_ACTIONS = np.empty(0, np.int64)


class Batch:
    """B games of one kind. With `autoreset`, a game that ends is replaced in the same step.

    Without it the row stays over, with an empty mask, and its actions are ignored.
    """

    def __init__(
        self,
        terms: Terms,
        size: int,
        threads: int = 1,
        autoreset: bool = True,
        keep_log: bool = True,
    ) -> None:
        self.size = whole_number(size, "The batch size", 1)
        self.threads = thread_count(threads)
        self.autoreset = bool(autoreset)
        self.game, self.options = terms.engine.game.NAME, terms.options
        self.players = terms.options.players
        require_memory(terms.engine, self.size)
        self._rows = Rows(terms, self.size, keep_log)

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"<Batch of {self.size} {self.game} games: {self.options}>"

    def reset(self, seed: Any = None, options: Mapping[str, Any] | None = None) -> Step:
        """Start all games. Row i gets `seed + i`, or its own seed from a list."""
        self._rows.reset(seed, options)
        return self.observe()

    def step(self, actions: ArrayLike, out: Step | None = None, where: Any = None) -> Step:
        """Play one action in every row, or in the rows of `where`; `out` is a step to reuse.

        With `where`, give an action for each row named, or one for every row of the batch.
        """
        rows = self._rows
        rows.ready()
        moving, chosen = rows.all, action_array(actions)
        if where is not None:
            moving = row_indices(where, self.size, "where")
            chosen = chosen[moving] if len(moving) != len(chosen) == self.size else chosen
        step = empty_step(rows) if out is None else reusable(rows, out)
        vet(rows, moving, chosen, self.threads)
        rows.make_room()

        if where is not None:
            rows.move(moving, chosen)
            chosen = _NO_ACTIONS
        return fill(rows, step, self.threads, chosen, self.autoreset)

    def observe(self, seat: int | None = None, states: Any = None) -> Step:
        """What a seat sees (by default the one to act), in these rows or in the states given.

        Nothing moves. A seat's mask is empty where it is not to act.
        """
        rows = self._rows
        if states is None:
            rows.ready()
        else:
            rows = Rows.holding(rows.terms, rows.terms.admit(states))
        return fill(rows, empty_step(rows), self.threads, _NO_ACTIONS, False, self._seat(seat))

    def decisions(self, where: Any = None) -> Decisions:
        """The pending decisions, to show to an agent: `batch.step(bot.act(batch.decisions()))`."""
        self._rows.ready()
        which = self._rows.all if where is None else row_indices(where, self.size, "where")
        return Decisions(self._rows, which)

    def state(self) -> NDArray[np.float32]:
        """float32[B, S]: the whole truth but the generators, for a central critic."""
        self._rows.ready()
        return self._rows.engine.cells.features(self._rows.states)

    @property
    def game_state(self) -> States:
        """The true states, live and writable. Copy them to keep them: steps slow while held."""
        return self._rows.lend()

    def load(self, states: Any, rows: Any = None) -> Step:
        """Put checked states, luck and all, into all rows or those named. One state fills all."""
        which = self._rows.all if rows is None else row_indices(rows, self.size, "rows")
        if rows is not None:
            self._rows.ready()
        admitted = self._rows.terms.admit(states)
        if len(admitted) not in (1, len(which)):
            raise AstrozooError(
                f"Give one state, or one for each of the {len(which)} rows, not {len(admitted)}."
            )
        self._rows.load(admitted, which)
        return self.observe()

    def resample(self, seat: int | None = None, seed: int | None = None, copies: int = 1) -> States:
        """For each row in turn, `copies` states that the seat cannot tell from the true one."""
        self._rows.ready()
        copies = whole_number(copies, "copies", 1)
        require_memory(self._rows.engine, self.size * copies, states_only=True)
        return self._rows.resample(self._seat(seat), seed_bits(seed), copies)

    def _seat(self, seat: Any) -> int:
        return TO_ACT if seat is None else seat_number(seat, self.players)
