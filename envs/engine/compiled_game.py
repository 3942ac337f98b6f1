"""A game with its kernels and sizes, made once in each process."""

import functools
import itertools
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import address_of, warm_shared
from ..core.game import Game
from ..core.records import States, ViewRecord, as_bytes, converted
from ..utils.errors import AstrozooError, InvariantError
from ..utils.text import listing
from ..utils.validation import Ints
from .batch_kernel import batch_kernel
from .entries import EpisodeInfo, entries_of
from .observe_kernels import (
    OBSERVE,
    FlatLayout,
    Form,
    Observer,
    check_kernel,
    encoder_of,
    recall_kernel,
)
from .playback import Recorder
from .registry import find_game

_NO_INFOS = np.empty(0, EpisodeInfo.dtype)


class CompiledGame:
    """The compiled side of one game. It pickles as the game's name."""

    def __init__(self, game: Game, checked: bool) -> None:
        self.game, self.checked, self.entries = game, checked, entries_of(game)
        self.action_names = game.Actions.names()
        self.action_count = len(self.action_names)
        self._observers: dict[tuple[Form, bool], Observer] = {}
        self._check = check_kernel(game)
        self.recall = recall_kernel(game, checked) if game.recall else None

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

    def address(self, entry: Any) -> int:
        """The address of one of its `entries`."""
        return address_of(entry, self.checked)

    def view_class(self, full: bool) -> type[ViewRecord]:
        """The class of the full view, or of the default one."""
        return self.game.FullView if full else self.game.View

    def observer(self, form: Form, full: bool = False) -> Observer:
        """What writes the default or the full view in this form."""
        if (form, full) not in self._observers:
            address = self.address(self.entries.observe_full if full else self.entries.observe)
            view = self.view_class(full)
            encode = address_of(encoder_of(self.game.NAME, view, form))
            self._observers[form, full] = Observer(address, encode, view.dtype.itemsize // 2)
        return self._observers[form, full]

    def observe(
        self, states: States, infos: States, viewers: Ints, observer: Observer, out: NDArray[Any]
    ) -> None:
        """Fill a row of `out` for each state's viewer. With no viewers, `infos` has the seats."""
        rows = as_bytes(out) if out.dtype.names else out.view(np.uint8)
        seats = np.ascontiguousarray(viewers, np.int64)
        OBSERVE.run_trusted(as_bytes(states), infos, seats, observer, rows)

    def views(self, states: States, viewers: Ints, full: bool, infos: States = _NO_INFOS) -> States:
        """The full or the default view of each state, for its viewer."""
        views = np.empty(len(states), self.view_class(full).dtype)
        self.observe(states, infos, viewers, self.observer(Form.VIEW, full), views)
        return views

    def warm(self) -> None:
        """Compile the game and the loops that run it, or read them from the cache."""
        for entry in self.entries:
            self.address(entry)
        for form, full in itertools.product(Form, (False, True)):
            self.observer(form, full)
        step = batch_kernel(self.game, True)
        for kernel in (self._check, self.recorder.kernel, self.recall, step):
            _ = kernel and kernel.run
        warm_shared()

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
        return converted(np.reshape(given, -1), dtype)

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
