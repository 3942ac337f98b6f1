"""The whole turn of a pool of one game, as one kernel that takes three numbers and returns one.

Unpacking a pool's arrays would take as long as a move does. So `BIND` unpacks them once.
"""

from typing import Any

import numpy as np

from ..core.compiler import Kernel, array_of, fetch, room, store, type_of
from .observe_kernels import OBSERVER, show
from .step_kernels import POOL, RULES, SEAT_BITS, Command, carry_out, is_legal

# Two more commands: only observe the seat that is named in place of an action, and `MOVE` if legal.
SHOW, TRY = len(Command), len(Command) + 1
# The result holds the seat to act in its low bits, then the outcome, then these flags.
SEAT, OUTCOME_SHIFT = 2**SEAT_BITS - 1, SEAT_BITS
OVER = 3 << OUTCOME_SHIFT
PAID, ILLEGAL, NO_ROOM = (4 << OUTCOME_SHIFT + place for place in range(3))
BOUND_WORDS = 128
_ARGUMENTS = (POOL, RULES, OBSERVER, array_of(np.uint8))
_BOUND = type_of(_ARGUMENTS)


def _bind(memory: Any, arguments: Any) -> None:
    store(memory, arguments)


def _act(bound: int, command: int, action: int) -> int:
    """Carry out a command, and write the observation of the seat that is then to act."""
    pool, rules, observer, out = fetch(bound, _BOUND)
    info = pool.infos[0]
    if command == TRY:
        if not is_legal(pool.masks, 0, action):
            return ILLEGAL
        command = Command.MOVE.value
    if command == Command.MOVE and 0 < pool.history.shape[1] <= info.steps:
        return NO_ROOM
    if command != SHOW:
        carry_out(pool, rules, 0, command, action)
    viewer = action if command == SHOW else info.seat
    show(pool.states[0], viewer, observer, room(observer.size), out, out)
    paid = False
    for seat in range(pool.rewards.shape[1]):
        paid |= pool.rewards[0, seat] != 0
    return int(info.seat | info.outcome << OUTCOME_SHIFT | paid * PAID)


BIND = Kernel(_bind, (array_of(np.int64), _ARGUMENTS), "the arguments of one game")
ACT = Kernel(_act, (int, int, int), "the turn of one game", brief=True)
