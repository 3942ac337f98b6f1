"""A batch's whole step as one kernel.

It takes a stretch of rows at a time, whose states stay in the cache from move to view. Each stage
is a loop of its own, since one long loop would use more arrays than the processor has registers.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from .compiler import Kernel, array_of, copy_row, on_stack, prefetch, raw, row_of, rule
from .contract import MAX_SEATS, Game, Outcome
from .kernels import clear, move_rule, start_rule, table_arguments, write_mask_rule
from .knowledge import scale_rule
from .threads import shared_kernel

NO_RESTART = -1
_STRETCH = 128
_FLOATS, _INTS, _FLAGS = array_of(np.float32, 2), array_of(np.int64), array_of(np.bool_)
# The types of a step's arrays, in the order of its fields.
STEP_ARGUMENTS = (
    _FLOATS,
    array_of(np.int8, 2),
    _INTS,
    _FLOATS,
    array_of(np.int32, 2),
    *[_FLAGS] * 2,
)


def sweep_kernel(game: Game, checked: bool) -> Kernel:
    """Plays `actions`, if there are any, and fills a `Step`.

    A block copies its games that are over to its first rows of `finals`, as bytes, and counts them.
    `restart` is the `Order` that then replaces them. A negative `viewer` means the seat to act.
    """
    play, close, show = _play_rule(game), _close_rule(game), _show_rule(game)

    @rule
    def sweep(
        first: int,
        stop: int,
        states: Any,
        ledgers: Any,
        masks: Any,
        history: Any,
        scores: Any,
        rewards: Any,
        pool: Any,
        actions: Any,
        restart: int,
        viewer: int,
        by_score: bool,
        max_steps: int,
        observations: Any,
        shown_masks: Any,
        seats: Any,
        paid: Any,
        shown_scores: Any,
        terminated: Any,
        truncated: Any,
        finals: Any,
    ) -> int:
        over, table = 0, (states, ledgers, masks, scores, rewards)
        for low in range(first, stop, _STRETCH):
            high = min(low + _STRETCH, stop)
            if len(actions):
                play(low, high, *table, history, actions, by_score, max_steps)
            copy_row(shown_scores[low:high], scores[low:high])
            copy_row(paid[low:high], rewards[low:high])
            owed = rewards[low:high].flat  # one flat loop is faster than filling short rows
            for cell in range(len(owed)):
                owed[cell] = 0
            free = finals[first + over :]
            over += close(low, high, *table, pool, restart, terminated, truncated, free)
            show(low, high, states, ledgers, masks, viewer, observations, shown_masks, seats)
        return over

    orders = (array_of(game.State.dtype), _INTS, int, int, bool, int)
    arguments = (*table_arguments(game), *orders, *STEP_ARGUMENTS, array_of(np.uint8, 2))
    return shared_kernel(sweep, arguments, f"batches of {game.NAME}", checked, balances=True)


def _play_rule(game: Game) -> Callable[..., None]:
    move, write_mask, size = move_rule(game), write_mask_rule(game), len(game.Actions.names())

    @rule
    def play(
        first: int,
        stop: int,
        states: Any,
        ledgers: Any,
        masks: Any,
        scores: Any,
        rewards: Any,
        history: Any,
        actions: Any,
        by_score: bool,
        max_steps: int,
    ) -> None:
        players = min(scores.shape[1], MAX_SEATS)  # a bound keeps the loops over seats short
        for row in range(first, stop):
            prefetch(states[min(row + 1, stop - 1)])
            state, ledger, mask = states[row], ledgers[row], row_of(masks, row, size)
            if ledger.outcome == Outcome.PLAYING:
                books = history[row], row_of(scores, row, players), row_of(rewards, row, players)
                move(state, ledger, mask, *books, actions[row], by_score, max_steps)
                write_mask(state, ledger, mask)

    return play


def _close_rule(game: Game) -> Callable[..., int]:
    start, write_mask = start_rule(game), write_mask_rule(game)

    @rule
    def close(
        first: int,
        stop: int,
        states: Any,
        ledgers: Any,
        masks: Any,
        scores: Any,
        rewards: Any,
        pool: Any,
        restart: int,
        terminated: Any,
        truncated: Any,
        finals: Any,
    ) -> int:
        over = 0
        for row in range(first, stop):
            state, ledger = states[row], ledgers[row]
            terminated[row] = ledger.outcome == Outcome.ENDED
            truncated[row] = ledger.outcome == Outcome.CUT_OFF
            if ledger.outcome != Outcome.PLAYING:
                copy_row(finals[over], raw(state, np.uint8))
                over += 1
                if restart != NO_RESTART:
                    start(state, ledger, scores[row], rewards[row], pool, restart)
                    write_mask(state, ledger, masks[row])
        return over

    return close


def _show_rule(game: Game) -> Callable[..., None]:
    observe, scale, view_type = game.observe, scale_rule(game), game.View.dtype
    size, features = len(game.Actions.names()), view_type.itemsize // 2

    @rule
    def show(
        first: int,
        stop: int,
        states: Any,
        ledgers: Any,
        masks: Any,
        viewer: int,
        observations: Any,
        shown_masks: Any,
        seats: Any,
    ) -> None:
        view = on_stack(view_type)
        for row in range(first, stop):
            # A view is scaled one row late: reading it straight after its writes would stall.
            if row > first:
                scale(view, row_of(observations, row - 1, features))
                clear(view)
            to_act = ledgers[row].seat
            seats[row] = seat = to_act if viewer < 0 else viewer
            prefetch(row_of(observations, row, features))
            observe(states[row], seat, view)
            if seat == to_act:
                copy_row(row_of(shown_masks, row, size), row_of(masks, row, size))
            else:
                row_of(shown_masks, row, size)[:] = 0
        scale(view, row_of(observations, stop - 1, features))

    return show
