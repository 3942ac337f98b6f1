"""A batch's whole step as one kernel, which has each state in the cache from move to view."""

from typing import Any

import numpy as np

from .compiler import Kernel, array_of, copy_row, on_stack, prefetch, raw, row_of, rule
from .contract import MAX_SEATS, Game, Outcome
from .kernels import clear, move_rule, start_rule, table_arguments, write_mask_rule
from .knowledge import scale_rule
from .threads import shared_kernel

NO_RESTART = -1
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
    move, start, write_mask = move_rule(game), start_rule(game), write_mask_rule(game)
    observe, scale, view_type = game.observe, scale_rule(game), game.View.dtype
    size, features = len(game.Actions.names()), view_type.itemsize // 2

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
        over, last, view = 0, stop - 1, on_stack(view_type)
        players = min(scores.shape[1], MAX_SEATS)  # a bound keeps the loops over seats short
        for row in range(first, stop):
            ahead = min(row + 1, last)
            prefetch(states[ahead])
            state, ledger, mask = states[row], ledgers[row], row_of(masks, row, size)
            score, reward = row_of(scores, row, players), row_of(rewards, row, players)
            moving = len(actions) > 0 and ledger.outcome == Outcome.PLAYING
            if moving:
                books = history[row], score, reward
                move(state, ledger, mask, *books, actions[row], by_score, max_steps)
            shown_score, pay = row_of(shown_scores, row, players), row_of(paid, row, players)
            for seat in range(players):
                shown_score[seat], pay[seat], reward[seat] = score[seat], reward[seat], 0
            terminated[row] = ledger.outcome == Outcome.ENDED
            truncated[row] = ledger.outcome == Outcome.CUT_OFF
            if ledger.outcome != Outcome.PLAYING:
                copy_row(finals[first + over], raw(state, np.uint8))
                over += 1
                prefetch(finals[min(first + over, last)])
                if restart != NO_RESTART:
                    start(state, ledger, score, reward, pool, restart)
                    moving = True
            if moving:
                write_mask(state, ledger, mask)
            # A view is scaled one row late: reading it straight after its writes would stall.
            if row > first:
                scale(view, row_of(observations, row - 1, features))
                clear(view)
            seats[row] = seat = ledger.seat if viewer < 0 else viewer
            prefetch(row_of(observations, row, features))
            prefetch(row_of(masks, ahead, size))
            prefetch(row_of(shown_masks, ahead, size))
            observe(state, seat, view)
            if seat == ledger.seat:
                copy_row(row_of(shown_masks, row, size), mask)
            else:
                row_of(shown_masks, row, size)[:] = 0
        if last >= first:
            scale(view, row_of(observations, last, features))
        return over

    orders = (array_of(game.State.dtype), _INTS, int, int, bool, int)
    arguments = (*table_arguments(game), *orders, *STEP_ARGUMENTS, array_of(np.uint8, 2))
    return shared_kernel(sweep, arguments, f"batches of {game.NAME}", checked, balances=True)
