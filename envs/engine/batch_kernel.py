"""A batch's whole step as one kernel.

It takes a stretch of games at a time, whose states stay in the cache from move to view. Each stage
is a loop of its own, since one long loop would use more arrays than the processor has registers.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core.compiler import Kernel, array_of, copy_row, on_stack, prefetch, raw, row_of, rule
from ..core.game import MAX_SEATS, Game, Outcome
from ..core.helpers import clear
from .observe_kernels import encoding_of, scale_rule
from .step_kernels import LIMITS_TYPE, Limits, PoolArrays, move_rule, start_rule, write_mask_rule
from .threads import shared_kernel

NO_RESTART = -1
_STRETCH = 128


class StepArrays(NamedTuple):
    """The arrays of a `Step` that have a row for each game."""

    observation: Any
    action_mask: Any
    seat: Any
    rewards: Any
    scores: Any
    terminated: Any
    truncated: Any


def step_types(observation: np.dtype[Any]) -> StepArrays:
    """`StepArrays` as a kernel's argument types, with observations of this type."""
    return StepArrays(
        observation=array_of(observation, 2),
        action_mask=array_of(np.int8, 2),
        seat=array_of(np.int64),
        rewards=array_of(np.float32, 2),
        scores=array_of(np.int32, 2),
        terminated=array_of(np.bool_),
        truncated=array_of(np.bool_),
    )


def batch_step_kernel(game: Game, checked: bool, narrow: bool = False) -> Kernel:
    """Plays `actions`, if there are any, and fills `out` for `viewers`, or for the seats to act.

    A thread copies its games that are over to its first rows of `finals`, as bytes, and counts
    them. `restart` is the `Command` that then replaces them.
    """
    play, finish, show = _play_rule(game), _finish_rule(game), _show_rule(game, narrow)

    @rule
    def batch_step(
        first: int,
        stop: int,
        pool: PoolArrays,
        limits: Limits,
        actions: Any,
        restart: int,
        viewers: Any,
        out: StepArrays,
        finals: Any,
    ) -> int:
        over = 0
        for low in range(first, stop, _STRETCH):
            high = min(low + _STRETCH, stop)
            if len(actions):
                play(low, high, pool, limits, actions)
            copy_row(out.scores[low:high], pool.scores[low:high])
            copy_row(out.rewards[low:high], pool.rewards[low:high])
            paid = pool.rewards[low:high].flat  # one flat loop is faster than filling short rows
            for cell in range(len(paid)):
                paid[cell] = 0
            over += finish(low, high, pool, restart, out, finals[first + over :])
            show(low, high, pool, viewers, out)
        return over

    ints, finals = array_of(np.int64), array_of(np.uint8, 2)
    out = step_types(encoding_of(game.View).dtype(narrow))
    arguments = (PoolArrays.types(game), LIMITS_TYPE, ints, int, ints, out, finals)
    notice = f"{'narrow ' * narrow}batches of {game.NAME}"
    return shared_kernel(batch_step, arguments, notice, checked, balances=True)


def _play_rule(game: Game) -> Callable[..., None]:
    move, write_mask, size = move_rule(game), write_mask_rule(game), len(game.Actions.names())

    @rule
    def play(first: int, stop: int, pool: PoolArrays, limits: Limits, actions: Any) -> None:
        players = min(pool.scores.shape[1], MAX_SEATS)  # a bound keeps the loops over seats short
        for index in range(first, stop):
            prefetch(pool.states[min(index + 1, stop - 1)])
            state, info = pool.states[index], pool.infos[index]
            if info.outcome == Outcome.PLAYING:
                mask, history = row_of(pool.masks, index, size), pool.history[index]
                scores = row_of(pool.scores, index, players)
                rewards = row_of(pool.rewards, index, players)
                move(state, info, mask, history, scores, rewards, actions[index], limits)
                write_mask(state, info, mask)

    return play


def _finish_rule(game: Game) -> Callable[..., int]:
    start, write_mask = start_rule(game), write_mask_rule(game)

    @rule
    def finish(
        first: int, stop: int, pool: PoolArrays, restart: int, out: StepArrays, finals: Any
    ) -> int:
        over = 0
        for index in range(first, stop):
            state, info = pool.states[index], pool.infos[index]
            out.terminated[index] = info.outcome == Outcome.ENDED
            out.truncated[index] = info.outcome == Outcome.CUT_OFF
            if info.outcome != Outcome.PLAYING:
                copy_row(finals[over], raw(state, np.uint8))
                over += 1
                if restart != NO_RESTART:
                    scores, rewards = pool.scores[index], pool.rewards[index]
                    start(state, info, scores, rewards, pool.starts, restart)
                    write_mask(state, info, pool.masks[index])
        return over

    return finish


def _show_rule(game: Game, narrow: bool) -> Callable[..., None]:
    observe, scale, view_type = game.observe, scale_rule(game.View, narrow), game.View.dtype
    size, features = len(game.Actions.names()), view_type.itemsize // 2

    @rule
    def show(first: int, stop: int, pool: PoolArrays, viewers: Any, out: StepArrays) -> None:
        view = on_stack(view_type)
        for index in range(first, stop):
            # A view is scaled one game late: reading it straight after its writes would stall.
            if index > first:
                scale(view, row_of(out.observation, index - 1, features))
                clear(view)
            to_act = pool.infos[index].seat
            out.seat[index] = seat = viewers[index] if len(viewers) else to_act
            prefetch(row_of(out.observation, index, features))
            observe(pool.states[index], seat, view)
            if seat == to_act:
                copy_row(row_of(out.action_mask, index, size), row_of(pool.masks, index, size))
            else:
                row_of(out.action_mask, index, size)[:] = 0
        scale(view, row_of(out.observation, stop - 1, features))

    return show
