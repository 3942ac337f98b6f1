"""A game with its kernels and sizes, made once in each process."""

import functools
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import Kernel
from ..core.game import Game, events_of, full_view_of
from ..core.records import States, as_bytes, from_bytes
from ..utils.errors import AstrozooError, InvariantError
from ..utils.text import find, listing
from ..utils.validation import Ints
from .batch_kernel import batch_step_kernel
from .observe_kernels import (
    FlatLayout,
    encoding_of,
    full_view_kernel,
    observe_kernel,
    recall_kernel,
    resample_kernel,
)
from .playback import Recorder
from .registry import find_game
from .step_kernels import EpisodeInfo, advance_kernel, check_kernel

_NO_INFOS, NO_OBSERVATIONS = np.empty(0, EpisodeInfo.dtype), np.empty((0, 0), np.float32)


class Observer:
    """The kernels that write a game's observations, either as float32 or `narrow`."""

    def __init__(self, game: Game, checked: bool, narrow: bool) -> None:
        self._settings = game, checked, narrow
        self.dtype = encoding_of(game.View).dtype(narrow)
        self.default = observe_kernel(*self._settings)
        self.batch_step = batch_step_kernel(*self._settings)

    @cached_property
    def extend(self) -> Kernel | None:
        """What turns views into full ones, if the game has those."""
        game = self._settings[0]
        return None if full_view_of(game) is game.View else full_view_kernel(*self._settings)


class CompiledGame:
    """The compiled side of one game. It pickles as the game's name."""

    def __init__(self, game: Game, checked: bool) -> None:
        self.game, self.checked = game, checked
        self.action_names = game.Actions.names()
        self.action_count = len(self.action_names)
        self.observation_size = game.View.dtype.itemsize // 2
        self.no_views = np.empty(0, game.View.dtype)
        self._observers: dict[bool, Observer] = {}
        self.advance = advance_kernel(game, checked)
        self.observe = self.observer(False).default
        self.resample = resample_kernel(game, checked)
        self._check = check_kernel(game)
        self.FullView = full_view_of(game)
        self.full_size = self.FullView.dtype.itemsize // 2
        recalls = events_of(game) and hasattr(game, "recall")
        self.recall = recall_kernel(game, checked) if recalls else None

    def __reduce__(self) -> tuple[Any, ...]:
        return get_compiled_game, (self.game.NAME, self.checked)

    @cached_property
    def layout(self) -> FlatLayout:
        """The state's numbers, one by one."""
        return FlatLayout(self.game.State)

    @cached_property
    def recorder(self) -> Recorder:
        """What plays this game's moves again, for their events."""
        return get_compiled_game(self.game.NAME).recorder if self.checked else Recorder(self.game)

    def observer(self, narrow: bool) -> Observer:
        """The kernels for observations of one type."""
        if narrow not in self._observers:
            self._observers[narrow] = Observer(self.game, self.checked, narrow)
        return self._observers[narrow]

    def full_views(self, states: States, viewers: Ints) -> States:
        """A full view of each state, for its viewer."""
        views = np.empty(len(states), self.FullView.dtype)
        self._observe_fully(states, viewers, views, NO_OBSERVATIONS)
        return views

    def observe_fully(self, states: States, viewers: Ints, out: NDArray[Any]) -> None:
        """Write a full observation of each state for its viewer, narrow if `out` is."""
        self._observe_fully(states, viewers, np.empty(0, self.FullView.dtype), out)

    def _observe_fully(self, states: States, viewers: Ints, full_views: States, out: Any) -> None:
        observer = self.observer(out.dtype != np.float32)
        if observer.extend is None:
            observer.default.run(states, _NO_INFOS, viewers, full_views, out)
            return
        views = np.empty(len(states), self.game.View.dtype)
        self.observe.run(states, _NO_INFOS, viewers, views, NO_OBSERVATIONS)
        observer.extend.run(states, viewers, views, full_views, out)

    def warm(self) -> None:
        """Compile all of the game's kernels, or read them from the cache."""
        usual = self.observer(False)
        kernels = self.advance, usual.default, usual.batch_step, self.resample, self._check
        for kernel in (*kernels, usual.extend, self.recorder.kernel, self.recall):
            _ = kernel and kernel.run

    def action_id(self, name: str) -> int:
        """The action that has this name."""
        return self.action_names.index(find(name, self.action_names, "action"))

    def illegal_message(self, who: str, action: int, mask: Any) -> str:
        """Why an action was refused, and what would have been right."""
        legal = listing(f"{each} ({self.action_names[each]})" for each in np.flatnonzero(mask))
        return (
            f"Action {action} ({self.action_names[action]}) is not legal for {who}. "
            f"Legal now: {legal}. If a model chose it, give the model the action mask: "
            "Stable-Baselines3's EvalCallback and a bare predict() ignore masks."
        )

    def as_states(self, given: Any) -> States:
        """A flat private copy of states from outside, which are still to be checked."""
        if isinstance(given, list | tuple) and given:
            return np.concatenate([self.as_states(each) for each in given])
        dtype = self.game.State.dtype
        if not isinstance(given, np.ndarray | np.void) or given.dtype != dtype:
            structured = getattr(getattr(given, "dtype", None), "names", None)
            found = "records with other fields" if structured else type(given).__name__
            raise AstrozooError(
                f"Expected states of {self.game.NAME}, as game_state gives them, not {found}."
            )
        return from_bytes(as_bytes(np.ascontiguousarray(given).reshape(-1)).copy(), dtype)

    def check_bounds(self, states: States, indices: Ints | None = None) -> None:
        """Raise `InvariantError` if a number lies outside its declared bounds."""
        if fault := self.layout.out_of_bounds(states):
            index = fault[0] if indices is None else indices[fault[0]]
            raise InvariantError(f"State {index} is out of bounds: {fault[1]}.")

    def check(self, states: States, indices: Ints | None = None, strict: bool = True) -> None:
        """Raise `InvariantError` unless all bounds and the game's invariants hold.

        Args:
            states: The states to check.
            indices: The numbers by which messages call them.
            strict: False checks only the invariants that compiled code relies on.
        """
        self.check_bounds(states, indices)
        progress = np.zeros(1, np.int64)
        try:
            self._check.run(states, strict, progress)
        except (InvariantError, IndexError) as error:
            index = progress[0] if indices is None else indices[progress[0]]
            raise InvariantError(f"State {index} breaks an invariant: {error}.") from None


def get_compiled_game(name: str, checked: bool = False) -> CompiledGame:
    """A registered game with its kernels, which compile at their first use."""
    return _compiled(find_game(name), bool(checked))


_compiled = functools.cache(CompiledGame)
