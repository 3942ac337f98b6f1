"""The compiled loops that read states: seats' views, resampling, and a critic's flat state."""

import functools
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.compiler import (
    CHUNK,
    Kernel,
    array_of,
    assign,
    copy_row,
    on_stack,
    raw,
    rule,
    scale_chunk,
)
from ..core.game import Game
from ..core.records import Cell, Record, States, as_bytes, cells_of
from ..core.rng import Stream, draw_bits, mix, seed_streams
from .step_kernels import EpisodeInfo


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


@functools.cache
def scale_rule(declared: type[Record], narrow: bool) -> Callable[..., None]:
    """A rule that writes a view of this class as an observation."""
    lows, highs, scales, _ = encoding_of(declared)
    size = len(lows)
    chunks, rest = divmod(size, CHUNK)

    @rule
    def shift(view: Record, out: Any) -> None:
        numbers = raw(view, np.int16)
        for cell in range(size):
            out[cell] = min(max(numbers[cell], lows[cell]), highs[cell]) - lows[cell]

    @rule
    def scale(view: Record, out: Any) -> None:
        numbers = raw(view, np.int16)
        for chunk in range(chunks):
            scale_chunk(out, numbers, lows, highs, scales, chunk * CHUNK)
        if chunks and rest > 2:
            scale_chunk(out, numbers, lows, highs, scales, size - CHUNK)
            return
        for cell in range(size - rest, size):
            clamped = min(max(numbers[cell], lows[cell]), highs[cell])
            out[cell] = np.float32(clamped - lows[cell]) * scales[cell]

    return shift if narrow else scale


def observe_kernel(game: Game, checked: bool, narrow: bool = False) -> Kernel:
    """Writes each game's observation, or else its view. No `viewers` means the seats to act."""
    observe, scale, view_type = game.observe, scale_rule(game.View, narrow), game.View.dtype

    def observe_all(states: Any, infos: Any, viewers: Any, views: Any, out: Any) -> None:
        for index in range(len(states)):
            view = on_stack(view_type)
            observe(states[index], viewers[index] if len(viewers) else infos[index].seat, view)
            if len(out):
                scale(view, out[index])
            else:
                assign(views[index], view)

    arguments = (
        array_of(game.State.dtype),
        array_of(EpisodeInfo.dtype),
        array_of(np.int64),
        array_of(game.View.dtype),
        array_of(encoding_of(game.View).dtype(narrow), 2),
    )
    notice = f"the {'narrow ' * narrow}views of {game.NAME}"
    return Kernel(observe_all, arguments, notice, checked=checked)


def full_view_kernel(game: Any, checked: bool, narrow: bool = False) -> Kernel:
    """Extends the viewers' `views`, and writes each as an observation, or else as a full view."""
    observe_full, scale, view_type = (
        game.observe_full,
        scale_rule(game.FullView, narrow),
        game.FullView.dtype,
    )
    size = game.View.dtype.itemsize

    def extend_all(states: Any, viewers: Any, views: Any, full_views: Any, out: Any) -> None:
        for index in range(len(states)):
            view = on_stack(view_type)
            copy_row(raw(view, np.int8)[:size], raw(views[index], np.int8))
            observe_full(states[index], viewers[index], view)
            if len(out):
                scale(view, out[index])
            else:
                assign(full_views[index], view)

    arguments = (
        array_of(game.State.dtype),
        array_of(np.int64),
        array_of(game.View.dtype),
        array_of(view_type),
        array_of(encoding_of(game.FullView).dtype(narrow), 2),
    )
    notice = f"the {'narrow ' * narrow}full views of {game.NAME}"
    return Kernel(extend_all, arguments, notice, checked=checked)


@rule
def view_key(view: Record, key: int) -> int:
    """A hash of a key and all that a seat knows, and so of nothing that it does not."""
    numbers = raw(view, np.int16)
    for cell in range(len(numbers)):
        if numbers[cell]:
            key = mix(key, int(numbers[cell]) << 20 | cell)
    return key


@functools.cache
def resample_rule(game: Game) -> Callable[..., None]:
    """A rule that turns a state into one that a seat cannot tell from it, with new luck."""
    resample = game.resample

    @rule
    def redraw(state: Any, seat: int, key: int, stream: Stream) -> None:
        stream.key, stream.count = key, 0
        state.seed, state.episode = draw_bits(stream), 0
        seed_streams(state.luck, mix(state.seed, 0))
        resample(state, seat, stream)

    return redraw


def resample_kernel(game: Game, checked: bool) -> Kernel:
    """Fills each row of `worlds` with states that the row's seat cannot tell from the true one."""
    redraw = resample_rule(game)

    def resample(states: Any, seats: Any, views: Any, seed: int, stream: Any, worlds: Any) -> None:
        for row in range(len(states)):
            key = view_key(views[row], mix(seed, seats[row]))
            for copy in range(worlds.shape[1]):
                assign(worlds[row, copy], states[row])
                redraw(worlds[row, copy], seats[row], mix(key, copy), stream[0])

    arguments = (
        array_of(game.State.dtype),
        array_of(np.int64),
        array_of(game.View.dtype),
        int,
        array_of(Stream.dtype),
        array_of(game.State.dtype, 2),
    )
    return Kernel(resample, arguments, f"resampling for {game.NAME}", checked=checked)


def recall_kernel(game: Any, checked: bool) -> Kernel:
    """Brings one game's resampled `worlds` into line with the events that a seat has witnessed."""
    recall = game.recall

    def recall_all(
        beliefs: Any, start: Any, seat: int, events: Any, worlds: Any, stream: Any
    ) -> None:
        stream[0].key = mix(worlds[0].seed, 1)
        recall(beliefs[0], start[0], seat, events, worlds, stream[0])

    states = array_of(game.State.dtype)
    arguments = (
        array_of(game.Beliefs.dtype),
        states,
        int,
        array_of(np.int64, 2),
        states,
        array_of(Stream.dtype),
    )
    return Kernel(recall_all, arguments, f"the card counting of {game.NAME}", checked=checked)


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
