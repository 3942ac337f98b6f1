"""A batch's whole step as one kernel.

It takes a stretch of games at a time, whose states stay in the cache from move to view. Each stage
is a loop of its own, since one long loop would use more arrays than the processor has registers.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from ..core.compiler import Kernel, array_of, copy_row, prefetch, room, rule
from ..core.game import Game, Outcome
from .entries import entries_of
from .observe_kernels import OBSERVER, Form, Observer, encoder_of, show
from .step_kernels import BYTES, INTS, MASKS, POOL, RULES, PoolArrays, Rules, move, pay, start
from .threads import shared_kernel

NO_RESTART = -1
_STRETCH, _TINY_STATE = 128, 256  # games, and bytes


class StepArrays(NamedTuple):
    """The arrays of a `Step` that have a row for each game. An observation is a row of bytes."""

    observation: Any
    action_mask: Any
    seat: Any
    rewards: Any
    scores: Any
    terminated: Any
    truncated: Any


_FLAGS = array_of(np.bool_)
STEP = StepArrays(BYTES, MASKS, INTS, POOL.rewards, POOL.scores, _FLAGS, _FLAGS)


@rule
def _batch_step(
    first: int,
    stop: int,
    pool: PoolArrays,
    rules: Rules,
    observer: Observer,
    actions: Any,
    restart: int,
    viewers: Any,
    out: StepArrays,
    finals: Any,
) -> int:
    """Play `actions`, if there are any, and fill `out` for `viewers`, or for the seats to act.

    A thread copies its games that are over to its first rows of `finals`, and counts them.
    `restart` is the `Command` that then replaces them.
    """
    over, view = 0, room(observer.size)
    for low in range(first, stop, _STRETCH):
        high = min(low + _STRETCH, stop)
        if len(actions):
            _play(low, high, pool, rules, actions)
        copy_row(out.scores[low:high], pool.scores[low:high])
        copy_row(out.rewards[low:high], pool.rewards[low:high])
        paid = pool.rewards[low:high].flat  # one flat loop is faster than filling short rows
        for cell in range(len(paid)):
            paid[cell] = 0
        over += _finish(low, high, pool, rules, restart, out, finals[first + over :])
        copy_row(out.action_mask[low:high], pool.masks[low:high])
        _show(low, high, pool, observer, viewers, view, out)
    return over


@rule
def _play(first: int, stop: int, pool: PoolArrays, rules: Rules, actions: Any) -> None:
    for index in range(first, stop):
        prefetch(pool.states[min(index + 1, stop - 1)])
        if pool.infos[index].outcome == Outcome.PLAYING:
            move(pool, rules, index, actions[index])
            if rules.pay_progress:
                pay(pool, rules, index, 1)


@rule
def _finish(
    first: int,
    stop: int,
    pool: PoolArrays,
    rules: Rules,
    restart: int,
    out: StepArrays,
    finals: Any,
) -> int:
    over = 0
    for index in range(first, stop):
        outcome = pool.infos[index].outcome
        out.terminated[index] = outcome == Outcome.ENDED
        out.truncated[index] = outcome == Outcome.CUT_OFF
        if outcome != Outcome.PLAYING:
            copy_row(finals[over], pool.states[index])
            over += 1
            if restart != NO_RESTART:
                start(pool, rules, index, restart)
    return over


@rule
def _show(
    first: int,
    stop: int,
    pool: PoolArrays,
    observer: Observer,
    viewers: Any,
    view: Any,
    out: StepArrays,
) -> None:
    for index in range(first, stop):
        to_act = pool.infos[index].seat
        out.seat[index] = seat = viewers[index] if len(viewers) else to_act
        row, upcoming = out.observation[index], out.observation[min(index + 1, stop - 1)]
        show(pool.states[index], seat, observer, view, row, upcoming)
        if seat != to_act:
            for action in range(out.action_mask.shape[1]):
                out.action_mask[index, action] = 0


_ARGUMENTS = POOL, RULES, OBSERVER, INTS, int, INTS, STEP, BYTES
_BATCH_STEP = shared_kernel(_batch_step, _ARGUMENTS, "batches", balances=True)


def batch_kernel(game: Game, is_default: bool) -> Kernel:
    """The kernel for a game's batches. Those with default settings may be faster."""
    is_tiny = game.State.dtype.itemsize <= _TINY_STATE
    return _own_batch_step(game) if is_default and is_tiny else _BATCH_STEP


@functools.cache
def _own_batch_step(game: Game) -> Kernel:
    """The same, with its own copy of the rules.

    A tiny game's move is so short that the calls would cost nearly a tenth of its time.
    """
    _, step, settle, legal, observe, *_ = entries_of(game)
    scale, size = encoder_of(game.NAME, game.View, Form.SCALED), game.View.dtype.itemsize // 2

    @rule
    def batch_step(
        first: int,
        stop: int,
        pool: PoolArrays,
        rules: Rules,
        _: Observer,
        actions: Any,
        restart: int,
        viewers: Any,
        out: StepArrays,
        finals: Any,
    ) -> int:
        own = Rules(rules.start, step, settle, legal, 0, rules.by_score, rules.max_steps)
        return _batch_step(
            first,
            stop,
            pool,
            own,
            Observer(observe, scale, size),
            actions,
            restart,
            viewers,
            out,
            finals,
        )

    return shared_kernel(batch_step, _ARGUMENTS, f"{game.NAME} batches", True, game.NAME)
