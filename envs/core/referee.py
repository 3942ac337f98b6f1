"""Checks actions before any row moves."""

import warnings
from typing import Any

import numpy as np

from .compiler import Kernel, array_of
from .contract import Outcome
from .errors import IllegalActionError
from .inputs import Ints
from .ledger import Ledger
from .names import seat_name
from .rows import Rows


def vet(rows: Rows, which: Ints, actions: Ints) -> None:
    """Raise for an action outside the space. For an illegal one, raise or warn of the forfeit.

    The actions of finished games are ignored.
    """
    if len(actions) != len(which):
        raise IllegalActionError(f"Expected {len(which)} actions, one a game, not {len(actions)}.")
    index = _FIND_FAULT.run_trusted(rows.ledgers, rows.masks, which, actions)
    if index < 0:
        return
    row, action, size = int(which[index]), int(actions[index]), rows.engine.action_count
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


def _find_fault(ledgers: Any, masks: Any, rows: Any, actions: Any) -> int:
    """The first action outside the space, or else the first illegal one, or else -1."""
    illegal = -1
    for index in range(len(rows)):
        row, action = rows[index], actions[index]
        if ledgers[row].outcome == Outcome.PLAYING:
            if not 0 <= action < masks.shape[1]:
                return index
            if illegal < 0 and not masks[row, action]:
                illegal = index
    return illegal


_FIND_FAULT = Kernel(
    _find_fault,
    (array_of(Ledger.dtype), array_of(np.int8, 2), array_of(np.int64), array_of(np.int64)),
    "the action check",
)
