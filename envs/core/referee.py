"""Checks actions before any row moves."""

import warnings
from typing import Any

import numpy as np

from .compiler import array_of, rule
from .contract import Outcome
from .errors import IllegalActionError
from .inputs import Ints
from .ledger import Ledger
from .names import seat_name
from .rows import Rows
from .threads import board_for, shared_kernel


def vet(rows: Rows, which: Ints, actions: Ints, threads: int = 1) -> None:
    """Raise for an action outside the space. For an illegal one, raise or warn of the forfeit.

    The actions of finished games are ignored.
    """
    if len(actions) != len(which):
        raise IllegalActionError(f"Expected {len(which)} actions, one a game, not {len(actions)}.")
    size = rows.engine.action_count
    arguments = rows.ledgers, rows.masks, which, actions
    if not _COUNT_FAULTS.run_trusted(board_for(threads), len(which), arguments):
        return
    playing, outside = rows.outcomes[which] == Outcome.PLAYING, (actions < 0) | (actions >= size)
    faults = playing & outside
    if not faults.any():
        faults = playing & (rows.masks[which, actions % size] == 0)
    row, action = int(which[faults][0]), int(actions[faults][0])
    where = f" in row {row}" if rows.count > 1 else ""
    if not 0 <= action < size:
        raise IllegalActionError(
            f"An action must be an integer from 0 to {size - 1}, not {action}{where}."
        )
    object_to(rows, seat_name(rows.seats[row]) + where, action, rows.masks[row])


def object_to(rows: Rows, who: str, action: int, mask: Any) -> None:
    """Raise for an illegal action, or warn that it forfeits, as `on_illegal` says."""
    message = rows.engine.illegal_message(who, action, mask)
    if not rows.terms.forfeits:
        raise IllegalActionError(message)
    if not rows.warned:
        warnings.warn(f"{message} The game is forfeited; this is said once.", stacklevel=4)
        rows.warned = True


@rule
def _count_faults(first: int, stop: int, ledgers: Any, masks: Any, rows: Any, actions: Any) -> int:
    faults = 0
    for index in range(first, stop):
        row, action = rows[index], actions[index]
        if not (0 <= action < masks.shape[1] and masks[row, action]):
            faults += ledgers[row].outcome == Outcome.PLAYING
    return faults


_COUNT_FAULTS = shared_kernel(
    _count_faults,
    (array_of(Ledger.dtype), array_of(np.int8, 2), array_of(np.int64), array_of(np.int64)),
    "the action check",
)
