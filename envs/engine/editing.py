"""Lends a pool's true states to a user, and finds and checks what the user changes."""

import weakref

import numpy as np

from ..core.records import States, as_bytes, take
from ..utils.validation import Ints
from .config import EnvConfig


class Loan:
    """The states behind `game_state`. They may be edited for as long as the user holds them."""

    def __init__(self, states: States) -> None:
        self._states, self._before = states, states.tobytes()
        self._lent: weakref.ref[States] | None = None

    def array(self) -> States:
        """The writable array for the user."""
        lent = self._lent() if self._lent else None
        if lent is None:
            # An array over a buffer is the base of all its own views, so it outlives them.
            lent = np.frombuffer(as_bytes(self._states).reshape(-1).data, self._states.dtype)
            self._lent = weakref.ref(lent)
        return lent

    @property
    def is_over(self) -> bool:
        """Whether the user has let go of the array."""
        return self._lent is None or self._lent() is None

    def catch_up(self) -> None:
        """Take the states as they are now to be unedited."""
        self._before = self._states.tobytes()

    def edited(self, config: EnvConfig) -> Ints:
        """Find the edited games' indices, and raise if compiled code could not play on."""
        if self._states.tobytes() == self._before:
            return np.empty(0, np.int64)
        before = np.frombuffer(self._before, np.uint8).reshape(len(self._states), -1)
        indices = np.flatnonzero((as_bytes(self._states) != before).any(axis=1))
        states, compiled = take(self._states, indices), config.compiled
        compiled.check_bounds(states, indices)
        config.require_same_options(states)
        compiled.check(states, indices, strict=compiled.checked)
        return indices
