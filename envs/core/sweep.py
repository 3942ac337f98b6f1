"""A batch's whole step as one kernel, which has each state in the cache from move to view."""

from typing import Any

import numpy as np

from .compiler import Kernel, array_of, on_stack, prefetch, raw
from .contract import Game, Outcome
from .kernels import clear, move_rule, start_rule, table_arguments, write_mask_rule
from .knowledge import scale_rule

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
    """Plays `actions`, if there are any, and fills a `Step`, in `len(finals)` rows from `first`.

    Games that are over are copied to `finals` as bytes, and their number is returned. `restart`
    is the `Order` that then replaces them. A negative `viewer` means the seat to act.
    """
    move, start, write_mask = move_rule(game), start_rule(game), write_mask_rule(game)
    observe, scale, view_type = game.observe, scale_rule(game), game.View.dtype
    size = len(game.Actions.names())

    def sweep(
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
        first: int,
        finals: Any,
    ) -> int:
        over, last, view = 0, first + len(finals) - 1, on_stack(view_type)
        for row in range(first, last + 1):
            ahead = min(row + 1, last)
            prefetch(states, ahead)
            state, ledger, mask = states[row], ledgers[row], masks[row]
            moving = len(actions) > 0 and ledger.outcome == Outcome.PLAYING
            if moving:
                books = history[row], scores[row], rewards[row]
                move(state, ledger, mask, *books, actions[row], by_score, max_steps)
            # A view is scaled one row late: reading it straight after its writes would stall.
            if row > first:
                scale(view, observations[row - 1])
                clear(view)
            for seat in range(scores.shape[1]):
                shown_scores[row, seat], paid[row, seat] = scores[row, seat], rewards[row, seat]
                rewards[row, seat] = 0
            terminated[row] = ledger.outcome == Outcome.ENDED
            truncated[row] = ledger.outcome == Outcome.CUT_OFF
            if ledger.outcome != Outcome.PLAYING:
                memory = raw(state, np.uint8)
                for byte in range(len(memory)):
                    finals[over, byte] = memory[byte]
                over += 1
                if restart != NO_RESTART:
                    start(state, ledger, scores[row], rewards[row], pool, restart)
                    moving = True
            if moving:
                write_mask(state, ledger, mask)
            seats[row] = ledger.seat if viewer < 0 else viewer
            prefetch(observations, row)
            prefetch(masks, ahead)
            prefetch(shown_masks, ahead)
            observe(state, seats[row], view)
            shown = np.int8(-1 if seats[row] == ledger.seat else 0)
            for action in range(size):
                shown_masks[row, action] = mask[action] & shown
        if last >= first:
            scale(view, observations[last])
        return over

    orders = (array_of(game.State.dtype), _INTS, int, int, bool, int)
    arguments = (*table_arguments(game), *orders, *STEP_ARGUMENTS, int, array_of(np.uint8, 2))
    return Kernel(sweep, arguments, f"batches of {game.NAME}", checked=checked)
