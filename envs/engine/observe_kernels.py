"""The compiled loops that read states: seats' views, resampling, and a critic's flat state."""

import functools
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import (
    Kernel,
    array_of,
    assign,
    call,
    compiled_once,
    copy_row,
    on_stack,
    prefetch,
    room,
    rule,
    scale_row,
)
from ..core.game import Game
from ..core.records import Cell, Record, States, as_bytes, cells_of
from ..core.rng import Stream, mix
from .step_kernels import BYTES, INFOS, INTS

_STREAM = Stream.dtype


class Encoding(NamedTuple):
    """How a view's numbers become an observation: each is clamped, less its lower bound.

    A narrow observation holds those integers, and the usual one holds them times `scales`.
    """

    lows: NDArray[np.int16]
    highs: NDArray[np.int16]
    scales: NDArray[np.float32]
    narrow_dtype: np.dtype[Any]

    def dtype(self, narrow: bool) -> np.dtype[Any]:
        """The type of an observation's numbers."""
        return self.narrow_dtype if narrow else np.dtype(np.float32)


@functools.cache
def encoding_of(declared: type[Record]) -> Encoding:
    """The encoding of a class of views."""
    fields = [cell.field for cell in cells_of(declared)]
    lows, highs = np.array([(field.low, field.high) for field in fields], np.int16).T.copy()
    spans = np.array([max(field.high - field.low, 1) for field in fields])
    kinds = np.uint8, np.int16, np.int32  # torch lacks uint16
    dtype = next(each for each in kinds if spans.max() <= np.iinfo(each).max)
    return Encoding(lows, highs, (1 / spans).astype(np.float32), np.dtype(dtype))


class Form(Enum):
    """The form in which a view is written: as it is, as float32, or as narrow integers."""

    VIEW, SCALED, NARROW = range(3)


@functools.cache
def encoder_of(game: str, declared: type[Record], form: Form) -> Any:
    """The entry point `(view, out, upcoming)`, which writes a view's numbers into a row.

    `upcoming` is the row that will be written next, or the same one.
    """
    lows, highs, scales, narrow_dtype = encoding_of(declared)
    size = len(lows)

    def copy(view: Any, out: Any, upcoming: Any) -> None:
        copy_row(out, view)

    def scale(view: Any, out: Any, upcoming: Any) -> None:
        scale_row(out, view, (lows, highs, scales), size, upcoming)

    def shift(view: Any, out: Any, upcoming: Any) -> None:
        prefetch(upcoming)
        for cell in range(size):
            out[cell] = min(max(view[cell], lows[cell]), highs[cell]) - lows[cell]

    write, dtype = [(copy, np.int16), (scale, np.float32), (shift, narrow_dtype)][form.value]
    kinds = (np.int16, size), (dtype, size), (dtype, size)
    return compiled_once(rule(write), kinds, f"{game} {write.__name__} {size}", game)


class Observer(NamedTuple):
    """The addresses of the entry points that fill a view and encode it, and its length."""

    observe: Any
    encode: Any
    size: Any


OBSERVER = Observer(int, int, int)


@rule
def show(state: Any, seat: int, observer: Observer, view: Any, out: Any, upcoming: Any) -> None:
    """Write what a seat knows into a row of bytes, by way of the room `view`."""
    call(observer.observe, state, seat, view)
    call(observer.encode, view, out, upcoming)


def _observe_all(states: Any, infos: Any, viewers: Any, observer: Observer, out: Any) -> None:
    """Write a row for each game. No `viewers` means the seats to act."""
    view = room(observer.size)
    for index in range(len(states)):
        seat = viewers[index] if len(viewers) else infos[index].seat
        show(states[index], seat, observer, view, out[index], out[index])


def _resample_all(
    states: Any, seats: Any, observer: Observer, resample: int, seed: int, worlds: Any
) -> None:
    """Fill each game's share of `worlds` with states that its seat cannot tell from the true one.

    Their luck is a hash of the seed and of what the seat knows, and of nothing else.
    """
    view, stream, copies = room(observer.size), on_stack(_STREAM), len(worlds) // len(states)
    for row in range(len(states)):
        call(observer.observe, states[row], seats[row], view)
        key = mix(seed, seats[row])
        for cell in range(len(view)):
            if view[cell]:
                key = mix(key, int(view[cell]) << 20 | cell)
        for copy in range(copies):
            world = worlds[row * copies + copy]
            copy_row(world, states[row])
            call(resample, world, seats[row], mix(key, copy), stream)


OBSERVE = Kernel(_observe_all, (BYTES, INFOS, INTS, OBSERVER, BYTES), "the loop that observes")
RESAMPLE = Kernel(
    _resample_all, (BYTES, INTS, OBSERVER, int, int, BYTES), "the loop that resamples"
)


def check_kernel(game: Game) -> Kernel:
    """Make the kernel that raises at the first state that breaks an invariant.

    It leaves that state's index in `progress`. Unless it is `strict`, only the invariants that
    compiled code relies on count: the rule `check_playable`, if the game has one.
    """
    check, check_playable = game.check, game.check_playable or game.check

    def check_all(states: Any, strict: bool, progress: Any) -> None:
        for index in range(len(states)):
            progress[0] = index
            if strict:
                check(states[index])
            else:
                check_playable(states[index])

    arguments = (array_of(game.State.dtype), bool, INTS)
    return Kernel(check_all, arguments, f"{game.NAME} check", checked=True, game=game.NAME)


def recall_kernel(game: Any, checked: bool) -> Kernel:
    """Make the kernel that adds a seat's `events` to its beliefs, and fits `worlds` to those."""
    witness, recall, kind = game.witness, game.recall, game.Beliefs.dtype

    def recall_all(beliefs: Any, start: Any, seat: int, events: Any, worlds: Any) -> None:
        witness(beliefs[0], start[0], seat, events)
        if len(worlds):
            spare, stream = on_stack(kind), on_stack(_STREAM)
            assign(spare, beliefs[0])
            stream.key = mix(worlds[0].seed, 1)
            recall(spare, seat, worlds, stream)

    states = array_of(game.State.dtype)
    arguments = array_of(kind), states, int, array_of(np.int64, 2), states
    return Kernel(recall_all, arguments, f"{game.NAME} recall", checked=checked, game=game.NAME)


_OFFSET, _SIZE, _LOW, _HIGH, _BIT = range(5)
_WHOLE = -1


class FlatLayout:
    """Checks and scales the numbers of a game's states."""

    def __init__(self, record: type[Record]) -> None:
        self._cells = list(cells_of(record))

    def out_of_bounds(self, states: States) -> tuple[int, str] | None:
        """The first state with a number outside its declared bounds, and the complaint."""
        row, index, value = _FIND_OUTLIER.run(as_bytes(states), *self._bounds)
        if row < 0:
            return None
        cell = self._cells[index]
        return row, f"{cell.path} must be {cell.field.low} to {cell.field.high}, not {value}"

    @property
    def feature_count(self) -> int:
        """The width of `features`."""
        return len(self._features)

    def features(self, states: States) -> NDArray[np.float32]:
        """All but the generators, scaled into [0, 1], with a number for each member of a set."""
        scaled = np.empty((len(states), self.feature_count), np.float32)
        _SCALE.run(as_bytes(states), self._features, scaled)
        return scaled

    @cached_property
    def _bounds(self) -> tuple[NDArray[Any], ...]:
        """All cells; then the wide ones, and each byte's bounds, for a quick first look."""
        entries = np.array([_entry(cell, _WHOLE) for cell in self._cells], np.int64)
        narrow = entries[:, _SIZE] == 1
        by_byte = np.array([[-128], [127]], np.int8).repeat(entries[:, _SIZE].sum(), axis=1)
        by_byte[:, entries[narrow, _OFFSET]] = entries[narrow][:, [_LOW, _HIGH]].T
        return entries, entries[~narrow], by_byte

    @cached_property
    def _features(self) -> NDArray[np.int64]:
        entries = [
            _entry(cell, bit)
            for cell in self._cells
            if cell.path not in ("seed", "episode") and not cell.path.startswith("luck.")
            for bit in (range(int(cell.field.high).bit_length()) if cell.field.is_set else [_WHOLE])
        ]
        return np.array(entries, np.int64)


def _entry(cell: Cell, bit: int) -> tuple[float, ...]:
    return cell.offset, cell.field.element.itemsize, cell.field.low, cell.field.high, bit


@rule
def _read(states: Any, row: int, entries: Any, index: int) -> int:
    """A signed little-endian integer."""
    offset, size = entries[index, _OFFSET], entries[index, _SIZE]
    value = int(np.int8(states[row, offset + size - 1]))
    for byte in range(size - 2, -1, -1):
        value = (value << 8) | int(np.int64(states[row, offset + byte]))
    return value


@rule
def _first_outlier(states: Any, row: int, entries: Any) -> int:
    for index in range(len(entries)):
        if not entries[index, _LOW] <= _read(states, row, entries, index) <= entries[index, _HIGH]:
            return index
    return -1


def _find_outlier(states: Any, entries: Any, wide: Any, by_byte: Any) -> tuple[int, int, int]:
    for row in range(len(states)):
        outside = False
        for byte in range(states.shape[1]):
            number = np.int8(states[row, byte])
            outside |= (number < by_byte[0, byte]) | (number > by_byte[1, byte])
        if outside or _first_outlier(states, row, wide) >= 0:
            index = _first_outlier(states, row, entries)
            return row, index, _read(states, row, entries, index)
    return -1, 0, 0


def _scale(states: Any, entries: Any, scaled: Any) -> None:
    for row in range(len(states)):
        for index in range(len(entries)):
            value = _read(states, row, entries, index)
            low, high, bit = entries[index, _LOW], entries[index, _HIGH], entries[index, _BIT]
            if bit == _WHOLE:
                scaled[row, index] = (float(value) - low) / max(float(high) - low, 1.0)
            else:
                scaled[row, index] = (value >> bit) & 1


_ARGUMENTS = (array_of(np.uint8, 2), array_of(np.int64, 2))
_FIND_OUTLIER = Kernel(
    _find_outlier, (*_ARGUMENTS, array_of(np.int64, 2), array_of(np.int8, 2)), "the bounds check"
)
_SCALE = Kernel(_scale, (*_ARGUMENTS, array_of(np.float32, 2)), "the critic's state")
