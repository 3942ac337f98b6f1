"""`Batch`: many games stepped together in compiled code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .contract import Outcome
from .decisions import Decisions
from .errors import AstrozooError
from .inputs import Ints, action_array, row_indices, seat_number, seed_bits, whole_number
from .memory import require_memory
from .records import States, as_bytes, take
from .referee import vet
from .rows import TO_ACT, Rows
from .terms import Terms
from .threads import run_in_blocks

_ENDED, _CUT_OFF = int(Outcome.ENDED), int(Outcome.CUT_OFF)


@dataclass(eq=False, slots=True)
class Step:
    """The result of a move in each of B games."""

    observation: NDArray[np.float32]  # [B, F], for `seat`
    action_mask: NDArray[np.int8]  # [B, A], for `seat`
    seat: Ints  # [B], the seat that acts next
    rewards: NDArray[np.float32]  # [B, players], of the move just made
    scores: NDArray[np.int32]  # [B, players], before any restart
    terminated: NDArray[np.bool_]  # [B]
    truncated: NDArray[np.bool_]  # [B]
    final_state: States  # the last states of the rows that are terminated or truncated, in order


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
        self.threads = whole_number(threads, "threads", 1, 1024)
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
        step = _empty_step(rows) if out is None else self._reusable(out)
        vet(rows, moving, chosen)
        rows.make_room()

        def advance(block: slice) -> States:
            if where is None:
                rows.move(moving[block], chosen[block])
            final, over = _write_results(rows, step, block)
            if self.autoreset and over.size:
                rows.restart(over)
            _write_prompts(rows, step, block, TO_ACT)
            return final

        if where is not None:
            run_in_blocks(lambda b: rows.move(moving[b], chosen[b]), len(moving), self._threads())
        step.final_state = _joined(run_in_blocks(advance, self.size, self._threads()))
        return step

    def observe(self, seat: int | None = None, states: Any = None) -> Step:
        """What a seat sees (by default the one to act), in these rows or in the states given.

        Nothing moves. A seat's mask is empty where it is not to act.
        """
        rows = self._rows
        if states is None:
            rows.ready()
        else:
            rows = Rows.holding(rows.terms, rows.terms.admit(states))
        step, viewer = _empty_step(rows), self._seat(seat)

        def look(block: slice) -> States:
            _write_prompts(rows, step, block, viewer)
            return _write_results(rows, step, block)[0]

        step.final_state = _joined(run_in_blocks(look, rows.count, self._threads()))
        return step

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

    def _threads(self) -> int | None:
        """While `game_state` is held, each move copies all states, so the rows stay together."""
        return None if self._rows.unsettled else self.threads

    def _seat(self, seat: Any) -> int:
        return TO_ACT if seat is None else seat_number(seat, self.players)

    def _reusable(self, out: Step) -> Step:
        rows = self._rows
        observation = getattr(out, "observation", None)
        if not (
            isinstance(out, Step)
            and isinstance(observation, np.ndarray)
            and observation.shape == (self.size, rows.engine.observation_size)
            and observation.dtype == np.float32
            and observation.flags.carray
            and out.action_mask.shape == rows.masks.shape
            and out.rewards.shape == rows.rewards.shape
        ):
            raise AstrozooError("out must be a step that this batch returned, with its own arrays.")
        return out


def _empty_step(rows: Rows) -> Step:
    return Step(
        observation=np.empty((rows.count, rows.engine.observation_size), np.float32),
        action_mask=np.empty_like(rows.masks),
        seat=np.empty(rows.count, np.int64),
        rewards=np.empty_like(rows.rewards),
        scores=np.empty_like(rows.scores),
        terminated=np.empty(rows.count, np.bool_),
        truncated=np.empty(rows.count, np.bool_),
        final_state=rows.states[:0],
    )


def _write_results(rows: Rows, step: Step, block: slice) -> tuple[States, Ints]:
    """Hands over the rewards, and returns the states and the rows of the games that are over."""
    step.scores[block], step.rewards[block] = rows.scores[block], rows.rewards[block]
    rows.rewards[block] = 0
    outcomes = rows.outcomes[block].copy()
    np.equal(outcomes, _ENDED, out=step.terminated[block])
    np.equal(outcomes, _CUT_OFF, out=step.truncated[block])
    over = outcomes.astype(np.bool_).nonzero()[0] + block.start
    return take(rows.states, over), over


def _write_prompts(rows: Rows, step: Step, block: slice, seat: int) -> None:
    rows.observe(rows.all[block], seat, step.observation)
    step.action_mask[block] = rows.masks[block]
    step.seat[block] = rows.seats[block] if seat == TO_ACT else seat
    if seat != TO_ACT:
        step.action_mask[block][rows.seats[block] != seat] = 0


def _joined(parts: list[States]) -> States:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([as_bytes(part) for part in parts]).reshape(-1).view(parts[0].dtype)
