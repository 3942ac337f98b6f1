"""The whole turn of a pool of one game, as one kernel that takes three numbers and returns one.

Unpacking a pool's arrays would take as long as a move does. So `_BIND` unpacks them once.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import Kernel, array_of, fetch, room, store, type_of
from .entries import NOBODY
from .observe_kernels import OBSERVER, show
from .pool import GamePool
from .step_kernels import POOL, RULES, SEAT_BITS, Command, carry_out, is_legal

# Two more commands: only observe the seat that is named in place of an action, and `MOVE` if legal.
SHOW, TRY = len(Command), len(Command) + 1
# The result holds the seat to act in its low bits, then the outcome, then these flags.
SEAT, OUTCOME_SHIFT = 2**SEAT_BITS - 1, SEAT_BITS
OVER = 3 << OUTCOME_SHIFT
PAID, ILLEGAL, NO_ROOM = (4 << OUTCOME_SHIFT + place for place in range(3))
_SELECT_SEAT, _BOUND_WORDS = int(Command.SELECT_SEAT), 128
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
    is_move = command == Command.MOVE or command == Command.SUBSTITUTE
    if is_move and 0 < pool.history.shape[1] <= info.steps:
        return NO_ROOM
    if command != SHOW:
        carry_out(pool, rules, 0, command, action)
    viewer = action if command == SHOW else info.seat
    show(pool.states[0], viewer, observer, room(observer.size), out, out)
    paid = rules.pay_progress != 0
    for seat in range(pool.rewards.shape[1]):
        paid |= pool.rewards[0, seat] != 0
    return int(info.seat | info.outcome << OUTCOME_SHIFT | paid * PAID)


_BIND = Kernel(_bind, (array_of(np.int64), _ARGUMENTS), "the arguments of one game")
_ACT = Kernel(_act, (int, int, int), "the turn of one game", brief=True)


class OneGame:
    """Moves and observes a pool of one game. All of that pool's moves must go through it.

    While `pool.shown` is a seat, `observation` and `mask` are that seat's, and it is to act.
    """

    def __init__(self, pool: GamePool) -> None:
        self._pool, self._checked = pool, pool.compiled.checked
        self._arrays: Any = None  # those that `_bind` unpacked

    def __reduce__(self) -> tuple[Any, ...]:
        return OneGame, (self._pool,)

    def _bind(self) -> None:
        pool, config, memory = self._pool, self._pool.config, np.empty(_BOUND_WORDS, np.int64)
        self.observation = np.empty(config.observation_size, config.observation_dtype)
        arguments = pool.arrays, config.rules, config.observer, self.observation.view(np.uint8)
        _BIND.run_trusted(memory, arguments)
        self.mask: NDArray[np.int8] = pool.masks[0]
        self._kernel, self._bound = _ACT.run_trusted, memory.ctypes.data
        self._arrays, self._kept = pool.arrays, (memory, arguments)

    def act(self, command: int, action: int) -> int:
        """Carry out a command, and return the seat to act, the outcome and the flags above."""
        pool = self._pool
        lock = pool.lock
        lock.acquire()  # `with` would add a twentieth to an AEC step
        try:
            if pool.arrays is not self._arrays:
                self._bind()
            kernel = self._kernel
            news: int = kernel(self._bound, command, action)
            if news < ILLEGAL:
                pool.shown = news & SEAT
                if pool.unsettled or self._checked:
                    pool.after_change(pool.all)
            elif news == NO_ROOM:
                pool.make_room(pool.arrays.history.shape[1])
                return self.act(command, action)
            return news
        finally:
            lock.release()

    def reset(self, seed: Any, options: Mapping[str, Any] | None) -> None:
        """Do what `GamePool.reset` does, with one call of the kernel."""
        with self._pool.lock:
            self._pool.prepare_reset(seed, options)
            self.act(self._pool.start_command, 0)

    def move(self, seat: int, action: int) -> int:
        """Play a seat's action as `GamePool.move` does, and return what `act` does."""
        self.select_seat(seat)
        return self.act(self._pool.config.move_command, action)

    def select_seat(self, seat: int) -> None:
        """In a simultaneous game, give the turn to another seat, whose mask may be empty."""
        if seat != self._pool.shown:
            self.act(_SELECT_SEAT, seat)

    def observe(self, seat: int) -> tuple[NDArray[Any], bool]:
        """A copy of a seat's observation, and whether that seat is to act."""
        pool = self._pool
        with pool.lock:
            if seat != pool.shown:
                if pool.arrays is not self._arrays:
                    self._bind()
                is_to_act = self._kernel(self._bound, SHOW, seat) & SEAT == seat
                pool.shown = seat if is_to_act else NOBODY
            return self.observation.copy(), seat == pool.shown
