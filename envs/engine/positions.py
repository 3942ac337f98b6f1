"""Games that are only read: their observations, views and resampled states."""

import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.records import States, as_bytes, take
from ..utils.validation import Floats, Ints
from .compiled_game import CompiledGame
from .observe_kernels import RESAMPLE, Form, encoding_of

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
# In place of a seat for each game: whichever seat is to act there.
TO_ACT: Ints = np.empty(0, np.int64)


def locked(method: F) -> F:
    """Make a method hold `lock`, since a kernel crashes on a state that a thread is changing."""

    @functools.wraps(method)
    def locking(self: "Positions", *arguments: Any, **settings: Any) -> Any:
        with self.lock:
            return method(self, *arguments, **settings)

    return cast(F, locking)


class Positions:
    """Games that can be observed and resampled, but not moved.

    `viewers` is always a seat for each game, or `TO_ACT`.
    """

    def __init__(self, compiled: CompiledGame, states: States, infos: States) -> None:
        self.compiled, self._states, self._infos = compiled, states, infos
        self.count, self.lock = len(states), threading.RLock()
        self.all = np.arange(self.count, dtype=np.int64)

    def seats_of(self, viewers: Ints) -> Ints:
        """The viewer of each game, by number."""
        return viewers if len(viewers) else self._infos["seat"].astype(np.int64)

    @locked
    def observe(
        self, viewers: Ints = TO_ACT, full: bool = False, narrow: bool = False
    ) -> NDArray[Any]:
        """[games, F]: the default or the full observation of each game, in float32 or `narrow`."""
        compiled = self.compiled
        encoding = encoding_of(compiled.view_class(full))
        out = np.empty((self.count, len(encoding.lows)), encoding.dtype(narrow))
        observer = compiled.observer(Form.NARROW if narrow else Form.SCALED, full)
        compiled.observe(self._states, self._infos, viewers, observer, out)
        return out

    @locked
    def views(self, viewers: Ints = TO_ACT, full: bool = False) -> States:
        """The default or the full view of each game."""
        return self.compiled.views(self._states, viewers, full, self._infos)

    @locked
    def resample(self, viewers: Ints, seed: int, copies: int) -> States:
        """For each game in turn, `copies` states that its viewer cannot tell from it."""
        compiled, seats = self.compiled, np.ascontiguousarray(self.seats_of(viewers), np.int64)
        worlds = np.empty(self.count * copies, self._states.dtype)
        entries = compiled.observer(Form.VIEW), compiled.address(compiled.entries.resample)
        RESAMPLE.run_trusted(as_bytes(self._states), seats, *entries, seed, as_bytes(worlds))
        return worlds

    @locked
    def state_features(self) -> Floats:
        """float32[games, S]: each true state, scaled for a central critic."""
        return self.compiled.layout.features(self._states)

    def position(self, index: int) -> Any:
        """One true state as a read-only checked proxy, for text and pictures."""
        return self.compiled.game.State.over(read_only(self._states), index)

    @locked
    def snapshot(self, indices: Ints) -> "Positions":
        """A copy of some of the games."""
        return Positions(self.compiled, take(self._states, indices), take(self._infos, indices))

    @locked
    def call(self, kernel: Callable[..., T], *arguments: Any) -> T:
        """Call `kernel(states, infos, *arguments)`, which must only read the games."""
        return kernel(as_bytes(self._states), self._infos, *arguments)


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """A view of an array that refuses writes."""
    view = array.view()
    view.flags.writeable = False
    return view
