"""Games in progress, one a row. Every interface is built on this, and checks its input first."""

import weakref
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .chance import Stream
from .errors import AstrozooError, ResetNeededError
from .history import Narrator, Story, origin_of
from .inputs import Ints, row_seeds
from .kernels import Order
from .ledger import Ledger
from .records import States, as_bytes, take
from .terms import Terms

TO_ACT = -1
_MOVE, _DEAL, _POSITION = int(Order.MOVE), int(Order.DEAL), int(Order.POSITION)
_FIRST_HISTORY = 40
_NO_OBSERVATIONS = np.empty((0, 0), np.float32)


class Rows:
    """States, with each row's ledger, scores and mask of the seat to act always current.

    `rewards` adds up until the caller zeroes it. No method checks rows, seats or actions.
    """

    def __init__(self, terms: Terms, count: int, keep_log: bool = True) -> None:
        self.terms, self.engine, self.count = terms, terms.engine, count
        self.players = terms.options.players
        self.all = np.arange(count, dtype=np.int64)
        self.states: States = np.zeros(count, self.engine.game.State.dtype)
        self.ledgers: States = np.zeros(count, Ledger.dtype)
        self.ledgers["deal"] = self.all  # bots' luck differs by row even if no game is dealt
        self.masks = np.zeros((count, self.engine.action_count), np.int8)
        self.scores = np.zeros((count, self.players), np.int32)
        self.rewards = np.zeros((count, self.players), np.float32)
        self.history = np.zeros((count, _FIRST_HISTORY if keep_log else 0), np.int16)
        self.started = self.warned = False
        self.positions: States | None = None
        # The states that were put in from outside, and the games that they belong to.
        self._origins: States | None = None
        self._origin_starts = np.full(count, -1, np.int64)
        self.narrators: defaultdict[int, Narrator] = defaultdict(Narrator)
        self._room, self._action = 0, np.zeros(1, np.int64)
        self._attach()

    def _attach(self) -> None:
        self.seats: NDArray[np.int8] = self.ledgers["seat"]
        self.outcomes: NDArray[np.int8] = self.ledgers["outcome"]
        self.pool = self.terms.blank if self.positions is None else self.positions
        self.limits = (self.terms.by_score, self.terms.max_steps or -1)
        self._lent: weakref.ref[States] | None = None
        self._before_loan: bytes = b""
        # Whether `ready` has anything to do.
        self.unsettled = not self.started

    def __getstate__(self) -> dict[str, Any]:
        self.sync()
        derived = ("seats", "outcomes", "pool", "limits", "_lent", "_before_loan")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            # Arrays can come back read-only, as they do from Ray's object store.
            read_only = isinstance(value, np.ndarray) and not value.flags.writeable
            setattr(self, name, value.copy() if read_only else value)
        self._attach()

    def reset(self, seed: Any = None, options: Mapping[str, Any] | None = None) -> None:
        """Start every row: from `seed + row`, or on its next episode if there is no seed.

        Starting positions last until a reset gives a seed or other positions.
        """
        positions = self.terms.positions(options)
        if positions is not None and (over := Rows.holding(self.terms, positions).over()).size:
            raise AstrozooError(f"Starting position {over[0]} is a game that is already over.")
        seeds = row_seeds(seed, self.count) if seed is not None or not self.started else None
        if seeds is not None or "game_state" in (options or {}):
            self.positions = positions
            self.pool = self.terms.blank if positions is None else positions
        if seeds is not None:
            self.states["seed"], self.states["episode"] = seeds, -1
        self.started, self.unsettled = True, self._lent is not None
        self.rewards[:] = 0
        self.restart(self.all)

    @classmethod
    def holding(cls, terms: Terms, states: States) -> "Rows":
        """Rows that hold these states, which are already checked."""
        rows = cls(terms, len(states), keep_log=False)
        rows.load(states, rows.all)
        return rows

    def snapshot(self, rows: Ints) -> "Rows":
        """A copy of some rows that is good for looking at, but not for moving."""
        copy = object.__new__(Rows)
        copy.engine, copy.count, copy.all = self.engine, len(rows), np.arange(len(rows))
        copy.states, copy.ledgers = take(self.states, rows), take(self.ledgers, rows)
        copy.masks, copy.seats = self.masks.take(rows, axis=0), copy.ledgers["seat"]
        return copy

    def game_ids(self, rows: Ints) -> Ints:
        """A number for the game in each row, which no other game of these rows will have."""
        ids: Ints = np.maximum(self.ledgers["starts"][rows] - 1, 0) * self.count + rows
        return ids

    def restart(self, rows: Ints) -> None:
        """Begin the next episode in some rows."""
        self._advance(self.start_order, rows, rows)

    @property
    def start_order(self) -> int:
        """The `Order` that begins an episode."""
        return _DEAL if self.positions is None else _POSITION

    def load(self, states: States, rows: Ints) -> None:
        """Put states into rows, as they are. Their logs and `max_steps` count from here."""
        as_bytes(self.states)[rows] = as_bytes(states)
        self.started, self.unsettled = True, self._lent is not None
        self._resume(rows)

    def _resume(self, rows: Ints) -> None:
        self._advance(Order.RESUME, rows, rows)
        if self.history.size:
            if self._origins is None:
                self._origins = np.zeros_like(self.states)
            as_bytes(self._origins)[rows] = as_bytes(self.states)[rows]
            self._origin_starts[rows] = self.ledgers["starts"][rows]

    def move(self, rows: Ints, actions: Ints) -> int:
        """Play an action in each row; an illegal one forfeits. Returns how many rows are over.

        Call `make_room` first.
        """
        return self._advance(Order.MOVE, rows, actions)

    def move_one(self, action: int) -> int:
        """`make_room` and `move` in a single game, with as little Python as can be."""
        self.make_room()
        self._action[0] = action
        over: int = self.engine.advance.run_trusted(
            *self.arrays, self.pool, self.all, self._action, _MOVE, *self.limits
        )
        self.after_change(self.all)
        return over

    def ask(self, rows: Ints, seats: Ints) -> None:
        """In a simultaneous game, give the turn to other seats, whose masks may be empty."""
        self._advance(Order.ASK, rows, seats)

    def make_room(self, moves: int = 1) -> None:
        """Grow the history, if need be, to take this many more moves in every row."""
        self._room -= moves
        if self._room < 0 and self.history.size:
            needed = int(self.ledgers["steps"].max()) + moves
            if needed + _FIRST_HISTORY // 2 > self.history.shape[1]:
                more = needed * 3 // 2 + _FIRST_HISTORY - self.history.shape[1]
                self.history = np.pad(self.history, ((0, 0), (0, more)))
            self._room = self.history.shape[1] - needed

    @property
    def arrays(self) -> tuple[Any, ...]:
        """The leading arguments of a kernel that moves rows; see `table_arguments`."""
        return self.states, self.ledgers, self.masks, self.history, self.scores, self.rewards

    def _advance(self, order: int, rows: Ints, actions: Ints) -> int:
        over: int = self.engine.advance.run(
            *self.arrays, self.pool, rows, actions, int(order), *self.limits
        )
        self.after_change(rows)
        return over

    def after_change(self, rows: Ints) -> None:
        """To be called when a kernel has changed the states of some rows."""
        if self._lent:
            self._before_loan = self.states.tobytes()
        if self.engine.checked:
            self.engine.check(take(self.states, rows))

    def over(self) -> Ints:
        """The rows whose games have ended or were cut off."""
        return self.outcomes.nonzero()[0]

    def observe(self, rows: Ints, seat: int, out: NDArray[np.float32]) -> None:
        """Write the observations of a seat, or of `TO_ACT`, into those rows of `out`."""
        self.engine.look.run(self.states, self.ledgers, rows, seat, self.engine.no_views, out)

    def observe_one(self, seat: int) -> NDArray[np.float32]:
        """A seat's observation in a single game, with as little Python as can be."""
        engine = self.engine
        out = np.empty((1, engine.observation_size), np.float32)
        engine.look.run_trusted(self.states, self.ledgers, self.all, seat, engine.no_views, out)
        observation: NDArray[np.float32] = out[0]
        return observation

    def views(self, seat: int) -> States:
        """Every row's view, for a seat or for `TO_ACT`."""
        views = np.empty(self.count, self.engine.game.View.dtype)
        self.engine.look.run(self.states, self.ledgers, self.all, seat, views, _NO_OBSERVATIONS)
        return views

    def resample(self, seat: int, seed: int, copies: int) -> States:
        """For each row in turn, `copies` states that the seat cannot tell from it."""
        seats = self.seats.astype(np.int64) if seat == TO_ACT else np.full(self.count, seat)
        worlds = np.empty((self.count, copies), self.states.dtype)
        stream = np.zeros(1, Stream.dtype)
        self.engine.resample.run(self.states, seats, self.views(seat), seed, stream, worlds)
        return worlds.reshape(-1)

    def story(self, row: int) -> Story:
        """How a row's game came to stand as it does."""
        if not self.history.size:
            raise AstrozooError("There is no log: these games were made with keep_log=False.")
        moves = self.history[row, : self.ledgers["steps"][row]].copy()
        if self._origins is not None and self._origin_starts[row] == self.ledgers["starts"][row]:
            return Story(self._origins[row : row + 1].copy(), False, moves)
        origin = origin_of(self.engine.game, self.states[row : row + 1], self.pool)
        return Story(origin, self.positions is None, moves)

    def lend(self) -> States:
        """The true states, to read or edit. `sync` takes up edits while the array is alive."""
        if not self.started:
            self.ready()
        # No `sync` here: a position may be set up, or mended, in several edits.
        if self._lent is None:
            self._before_loan = self.states.tobytes()
        lent = self._lent() if self._lent else None
        if lent is None:
            # An array over a buffer is the base of all its own views, so it outlives them.
            lent = np.frombuffer(as_bytes(self.states).reshape(-1).data, self.states.dtype)
            self._lent, self.unsettled = weakref.ref(lent), True
        return lent

    def sync(self) -> bool:
        """Take up any edits made through `lend`, and say whether there were some."""
        if self._lent is None:
            return False
        edited = self.states.tobytes() != self._before_loan
        if edited:
            self.engine.check_bounds(self.states)
            self.terms.require_same_options(self.states)
            before = np.frombuffer(self._before_loan, np.uint8).reshape(self.count, -1)
            self._resume(np.flatnonzero((as_bytes(self.states) != before).any(axis=1)))
        if self._lent() is None:
            self._lent, self.unsettled = None, False
        return edited

    def ready(self) -> bool:
        """Refuse use before `reset`, then `sync`."""
        if not self.started:
            raise ResetNeededError("Call reset() before using the environment.")
        return self.sync()
