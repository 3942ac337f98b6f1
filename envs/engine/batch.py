"""`Batch`: many games stepped together in compiled code, and random actions for it."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.compiler import Kernel, array_of
from ..core.records import States, from_bytes
from ..core.rng import pick_each
from ..utils.errors import AstrozooError
from ..utils.pickling import Picklable, Saved
from ..utils.validation import (
    Ints,
    action_array,
    env_indices,
    seat_numbers,
    seed_bits,
    whole_number,
)
from .batch_kernel import NO_RESTART, STEP, StepArrays
from .config import EnvConfig
from .decisions import Decisions
from .memory import require_memory
from .pool import GamePool
from .positions import TO_ACT
from .saving import restore_pool, save_pool, saved_config
from .threads import board_for, gathered, shared_kernel, thread_count

_NO_ACTIONS = np.empty(0, np.int64)


@dataclass(eq=False, slots=True)
class Step:
    """The result of a move in each of B games.

    Attributes:
        observation: [B, F], for `seat`, in float32 unless the batch is `narrow`.
        action_mask: int8[B, A], for `seat`.
        seat: [B], the seat that acts next, after any restart.
        rewards: [B, players], of the move just made.
        scores: [B, players], before any restart.
        terminated: [B], whether the game ended by its rules.
        truncated: [B], whether it was cut off at a limit.
        final_state: The last states of the rows that are terminated or truncated, in order. Read
            them with `batch.observe(seat, states)`.
    """

    observation: NDArray[Any]
    action_mask: NDArray[np.int8]
    seat: Ints
    rewards: NDArray[np.float32]
    scores: NDArray[np.int32]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    final_state: States


_arrays = operator.attrgetter(*StepArrays._fields)


class Batch(Picklable):
    """B games of one kind, which step together. Made by `envs.make_batch`.

    With `autoreset`, a game that ends is replaced in the same step. Without it the row stays over,
    with an empty mask, and its actions are ignored.
    """

    _restored = ("_pool", "options")

    def __init__(
        self,
        config: EnvConfig,
        size: int,
        threads: int = 1,
        autoreset: bool = True,
        keep_log: bool = True,
    ) -> None:
        if config.substitutes:
            raise AstrozooError(
                'A batch has no info in which to tell of on_illegal="substitute". Use a Gymnasium '
                "vector env, or pick from the mask with envs.sample_actions."
            )
        self.size = whole_number(size, "The batch size", 1)
        self.threads = thread_count(threads)
        self.autoreset = bool(autoreset)
        self.game, self.options = config.compiled.game.NAME, config.options
        self.players = config.options.players
        require_memory(config, self.size)
        self._pool = GamePool(config, self.size, keep_log)

    def _save(self) -> Saved:
        return {"pool": save_pool(self._pool)}

    def _restore(self, saved: Saved) -> None:
        pool = saved["pool"]
        config = saved_config(pool)
        Batch.__init__(self, config, len(pool["states"]), keep_log=pool["keep_log"])
        restore_pool(self._pool, pool)

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"<Batch of {self.size} {self.game} games: {self.options}>"

    def reset(self, seed: Any = None, options: Mapping[str, Any] | None = None) -> Step:
        """Start all games.

        Args:
            seed: Row i gets `seed + i`, or its own seed from a list.
            options: `{"game_state": states}` starts each game from one of those positions.
        """
        with self._pool.lock:
            self._pool.reset(seed, options)
            return self.observe()

    def step(self, actions: ArrayLike, out: Step | None = None, where: Any = None) -> Step:
        """Play one action in every row.

        Args:
            actions: An action for each row. With `where`, it may be one for each row named.
            out: An earlier step, whose arrays are reused. Otherwise the arrays are fresh.
            where: The only rows that move, as numbers, a slice or a boolean mask.
        """
        pool = self._pool
        moving, chosen = pool.all, action_array(actions)
        if where is not None:
            moving = env_indices(where, self.size, "where")
            chosen = chosen[moving] if len(moving) != len(chosen) == self.size else chosen
        step = _empty_step(pool) if out is None else _reusable(pool, out)
        with pool.lock:
            pool.ready()
            pool.validate(moving, chosen, self.threads)
            if where is not None:
                pool.move(moving, chosen)
                pool.pay_progress(moving)
                chosen = _NO_ACTIONS
            restart = pool.start_command if self.autoreset else NO_RESTART
            return self._fill(pool, step, chosen, restart, TO_ACT)

    def observe(self, seat: Any = None, states: Any = None) -> Step:
        """A step without a move. A seat's mask is empty where it is not to act.

        Args:
            seat: One seat for all rows, or a seat for each row. By default it is the one to act.
            states: States to observe in place of the batch's own.
        """
        pool = self._pool
        if states is None:
            pool.ready()
        else:
            pool = GamePool.holding(pool.config, pool.config.admit(states))
        viewers = self._viewers(seat, pool.count)
        with pool.lock:
            return self._fill(pool, _empty_step(pool), _NO_ACTIONS, NO_RESTART, viewers)

    def decisions(self, where: Any = None) -> Decisions:
        """The pending decisions, to show to an agent: `batch.step(bot.act(batch.decisions()))`.

        Args:
            where: The rows to include, by default all.
        """
        self._pool.ready()
        indices = self._pool.all if where is None else env_indices(where, self.size, "where")
        return Decisions(self._pool, indices)

    def state(self) -> NDArray[np.float32]:
        """float32[B, S]: the whole truth but the generators, for a central critic."""
        self._pool.ready()
        return self._pool.state_features()

    @property
    def game_state(self) -> States:
        """The true states, live and writable. Copy them to keep them: steps slow while held."""
        return self._pool.lend()

    def load(self, states: Any, rows: Any = None) -> Step:
        """Check some states and put them into the batch, with their luck.

        Args:
            states: A state for each row, or one for all.
            rows: The rows to replace, by default all.
        """
        indices = self._pool.all if rows is None else env_indices(rows, self.size, "rows")
        if rows is not None:
            self._pool.ready()
        admitted = self._pool.config.admit(states)
        if len(admitted) not in (1, len(indices)):
            raise AstrozooError(
                f"Give one state, or one for each of the {len(indices)} rows, not {len(admitted)}."
            )
        self._pool.load(admitted, indices)
        return self.observe()

    def resample(
        self, seat: Any = None, seed: int | None = None, copies: int = 1, recall: bool | None = None
    ) -> States:
        """For each row in turn, some states that a seat cannot tell from the true one.

        Args:
            seat: One seat for all rows, or a seat for each row. By default it is the one to act.
            seed, copies, recall: As for `Decisions.resample`.
        """
        pool = self._pool
        pool.ready()
        copies = whole_number(copies, "copies", 1)
        require_memory(pool.config, self.size * copies, states_only=True)
        seats = pool.seats_of(self._viewers(seat, self.size))
        with pool.lock:
            worlds = pool.resample(seats, seed_bits(seed), copies)
            for index in range(self.size if pool.recalls(recall) else 0):
                pool.history(index).recall(int(seats[index]), worlds.reshape(-1, copies)[index])
        return worlds

    def _viewers(self, seat: Any, count: int) -> Ints:
        return TO_ACT if seat is None else seat_numbers(seat, self.players, count)

    def _fill(self, pool: GamePool, step: Step, actions: Ints, restart: int, viewers: Ints) -> Step:
        """Play an action in every game, unless there are none, and write the results."""
        kernel, board = pool.config.batch_step.run_trusted, board_for(self.threads)
        finals = np.empty((pool.count, pool.states.itemsize), np.uint8)
        observer = pool.config.observer
        observation, *others = _arrays(step)
        rest = observer, actions, restart, viewers, StepArrays(observation.view(np.uint8), *others)
        over = pool.update(
            lambda *games: kernel(board, pool.count, (*games, *rest, finals)), pool.all, 1
        )
        step.final_state = from_bytes(gathered(board, finals, over), pool.states.dtype)
        if pool.compiled.checked:
            pool.compiled.check(step.final_state)
        return step


def _empty_step(pool: GamePool) -> Step:
    config = pool.config
    return Step(
        observation=np.empty((pool.count, config.observation_size), config.observation_dtype),
        action_mask=np.empty_like(pool.masks),
        seat=np.empty(pool.count, np.int64),
        rewards=np.empty_like(pool.rewards),
        scores=np.empty_like(pool.scores),
        terminated=np.empty(pool.count, np.bool_),
        truncated=np.empty(pool.count, np.bool_),
        final_state=pool.states[:0],
    )


def _reusable(pool: GamePool, out: Any) -> Step:
    """Return `out`, or raise unless compiled code can safely write to all its arrays."""
    sizes = pool.config.observation_size, pool.compiled.action_count, pool.players
    try:
        fits = _FITS[pool.config.observation_dtype].run(*_arrays(out), pool.count, *sizes)
    except (AttributeError, TypeError, ValueError):  # the kernel refuses other types of array
        fits = False
    if not (fits and isinstance(out, Step)):
        raise AstrozooError("out must be a step that this batch returned, with its own arrays.")
    return out


def _fits(
    observation: Any,
    action_mask: Any,
    seat: Any,
    rewards: Any,
    scores: Any,
    terminated: Any,
    truncated: Any,
    count: int,
    features: int,
    actions: int,
    players: int,
) -> bool:
    return (
        observation.shape == (count, features)
        and action_mask.shape == (count, actions)
        and rewards.shape == scores.shape == (count, players)
        and len(seat) == len(terminated) == len(truncated) == count
    )


# Their arrays come singly, since Numba takes longer to check the types of a named group.
_FITS = {
    dtype: Kernel(_fits, (array_of(dtype, 2), *STEP[1:], *[int] * 4), "the check of a step")
    for dtype in map(np.dtype, (np.float32, np.uint8, np.int16, np.int32))
}
_SAMPLE = shared_kernel(
    pick_each, (array_of(np.int8, 2), int, array_of(np.int64)), "sample_actions"
)


def sample_actions(action_mask: ArrayLike, rng: np.random.Generator, threads: int = 1) -> Ints:
    """A uniform legal action for each mask; 0 for an empty mask, whose game is over.

    Args:
        action_mask: One mask, or [games, actions].
        rng: A generator from `numpy.random.default_rng`.
        threads: Give the batch's own, to share the work in the same way. The picks do not depend on
            it.
    """
    masks = np.asarray(action_mask)
    if masks.ndim not in (1, 2) or masks.dtype.kind not in "biuf":
        raise AstrozooError(
            f"action_mask must be numbers of shape [games, actions], not {masks.dtype} "
            f"of shape {masks.shape}."
        )
    if not isinstance(rng, np.random.Generator):
        raise AstrozooError(f"rng must come from numpy.random.default_rng(), not {rng!r}.")
    rows = masks if masks.ndim == 2 else masks[None]
    if rows.dtype != np.int8 or not rows.flags.carray:
        rows = np.ascontiguousarray(rows != 0, np.int8)
    actions, board = np.empty(len(rows), np.int64), board_for(thread_count(threads))
    _SAMPLE.run_trusted(board, len(rows), (rows, int(rng.random() * 2**53), actions))
    return actions if masks.ndim == 2 else actions[0]
