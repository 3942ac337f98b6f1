"""A record as a flat list of numbers, for the code that treats every field alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiler import Kernel, array_of, rule
from .records import Field, Record, States, as_bytes

_OFFSET, _SIZE, _LOW, _HIGH, _BIT = range(5)
_WHOLE = -1


@dataclass(frozen=True)
class Cell:
    """One number of a record."""

    path: str
    offset: int
    field: Field


def cells_of(record: type[Record], prefix: str = "", start: int = 0) -> Iterator[Cell]:
    """Every number of a record, in the order of memory."""
    for name, field in record.fields.items():
        for position, index in enumerate(np.ndindex(field.shape)):
            path = f"{prefix}{name}{list(index) if index else ''}"
            offset = start + field.offset + position * field.element.itemsize
            if field.record:
                yield from cells_of(field.record, f"{path}.", offset)
            else:
                yield Cell(path, offset, field)


class Cells:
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
