"""Records: classes of bounded, described fields, laid out as packed NumPy dtypes.

Compiled rules see a NumPy record. Uncompiled rules see an instance of the class itself: a checked
proxy over the same bytes, which yields Python numbers and checks every index and every write.
"""

import inspect
import math
import operator
import struct
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..utils.errors import InvariantError

T = TypeVar("T")
States = NDArray[np.void]

INT64_MIN, INT64_MAX = -(2**63), 2**63 - 1
_FORMATS = {"b1": "?", "i1": "b", "i2": "h", "i4": "i", "i8": "q", "f8": "d"}


class Field:
    """One declared field, and the descriptor through which a checked proxy reads and writes it."""

    name: str
    kind: type
    record: "type[Record] | None"
    element: np.dtype[Any]
    offset: int

    def __init__(self, doc: str, low: float, high: float, shape: tuple[int, ...]) -> None:
        self.doc, self.low, self.high, self.shape, self.is_set = doc, low, high, shape, False
        self.default: Any = None

    def place(self, name: str, annotation: Any, offset: int, integer: type | None) -> None:
        """Work out the field's type and its position in the record."""
        self.name, self.offset = name, offset
        origin = typing.get_origin(annotation) or annotation
        dimensions = {Array: 1, Grid: 2}.get(origin, 0)
        if dimensions != len(self.shape):
            raise TypeError(f"Field {name} is {annotation}, but its shape is {self.shape}.")
        kind: Any = {Array: typing.get_args(annotation), Grid: [int]}.get(origin, [annotation])[0]
        self.kind, self.record = kind, kind if issubclass(kind, Record) else None
        if self.record:
            self.element = self.record.dtype
        else:
            self.element = np.dtype(integer or self._smallest_type())
            self._codec = struct.Struct("=" + _FORMATS[self.element.str[1:]])
        self.size = self.element.itemsize * math.prod(self.shape)

    def _smallest_type(self) -> type:
        if self.kind in (bool, float):
            return self.kind
        # Signed types only: in compiled code a difference of unsigned numbers wraps round.
        signed = (np.int8, np.int16, np.int32, np.int64)
        return next(
            t for t in signed if np.iinfo(t).min <= self.low <= self.high <= np.iinfo(t).max
        )

    def read(self, buffer: memoryview, at: int) -> Any:
        """The element that starts at a byte position."""
        return self.record(buffer, at) if self.record else self._codec.unpack_from(buffer, at)[0]

    def write(self, buffer: memoryview, at: int, value: Any) -> None:
        """Set the element that starts at a byte position."""
        if self.record:
            self.record(buffer, at)._memory[:] = value._memory
        elif self.low <= value <= self.high:
            self._codec.pack_into(buffer, at, int(value) if type(value) is np.bool_ else value)
        else:
            raise InvariantError(f"{self.name} must be {self.low} to {self.high}, not {value}")

    def __get__(self, record: "Record | None", owner: type) -> Any:
        if record is None:
            return self
        if not self.shape:
            return self.read(record._buffer, record._at + self.offset)
        container = Array if len(self.shape) == 1 else Grid
        return container(self, record._buffer, record._at + self.offset)

    def __set__(self, record: "Record", value: Any) -> None:
        if self.shape:
            self.__get__(record, type(record))._memory[:] = value._memory
        else:
            self.write(record._buffer, record._at + self.offset, value)


def field(doc: str, low: int = 0, high: int = 1, shape: int | tuple[int, ...] = ()) -> Any:
    """Declare a field: `int`, `bool`, a record, an `Array` of those, or a `Grid` of ints.

    Args:
        doc: What it means.
        low, high: Its bounds. They choose its integer type, and scale it into the observation.
        shape: The length of an `Array`, or the rows and columns of a `Grid`.
    """
    return Field(doc, low, high, (shape,) if isinstance(shape, int) else shape)


def bit_set(doc: str, members: int, shape: int | tuple[int, ...] = ()) -> Any:
    """Declare an `int` field whose bits are a set.

    Args:
        doc, shape: As for `field`.
        members: The number of possible members, up to 63.
    """
    declared = field(doc, 0, 2**members - 1, shape)
    declared.is_set = True
    return declared


def weight(doc: str, default: float | tuple[float, ...]) -> Any:
    """Declare a bot's tunable `float`, or an `Array[float]` if the default is a tuple.

    Args:
        doc: What it means.
        default: Its value in the bot's usual style.
    """
    declared = Field(doc, -math.inf, math.inf, np.shape(default))
    declared.default = default
    return declared


class _Elements:
    __slots__ = ("_at", "_buffer", "_field")

    def __init__(self, field: Field, buffer: memoryview, at: int) -> None:
        self._field, self._buffer, self._at = field, buffer, at

    @property
    def _memory(self) -> memoryview:
        return self._buffer[self._at : self._at + self._field.size]

    def __len__(self) -> int:
        return self._field.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        values = np.frombuffer(self._memory, self._field.element).reshape(self._field.shape)
        return np.array(values, dtype)

    def __repr__(self) -> str:
        return repr(np.asarray(self).tolist())

    def _index(self, index: int, axis: int) -> int:
        if not 0 <= index < self._field.shape[axis]:
            raise IndexError(f"{self._field.name} has shape {self._field.shape}, and no {index}")
        return operator.index(index)

    def _position(self, flat_index: int) -> int:
        return self._at + flat_index * self._field.element.itemsize

    def sum(self) -> int:
        """The sum of all elements."""
        return int(np.asarray(self).sum())


class Array(_Elements, Generic[T]):
    """A field of one dimension. Made by `field`. Negative indices are errors."""

    __slots__ = ()

    def __getitem__(self, index: int) -> T:
        value: T = self._field.read(self._buffer, self._position(self._index(index, 0)))
        return value

    def __setitem__(self, index: int | slice, value: T) -> None:
        for each in range(len(self))[index] if isinstance(index, slice) else (index,):
            self._field.write(self._buffer, self._position(self._index(each, 0)), value)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))


class Grid(_Elements):
    """A field of integers in two dimensions, indexed as `grid[row, column]`. Made by `field`."""

    __slots__ = ()

    def _cell(self, index: tuple[int, int]) -> int:
        row, column = self._index(index[0], 0), self._index(index[1], 1)
        return self._position(row * self._field.shape[1] + column)

    def __getitem__(self, index: tuple[int, int]) -> int:
        value: int = self._field.read(self._buffer, self._cell(index))
        return value

    def __setitem__(self, index: tuple[int, int], value: int) -> None:
        self._field.write(self._buffer, self._cell(index), value)


class _Slotted(type):
    """Gives no record a `__dict__`, so that a misspelt field is an error."""

    def __new__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any]) -> Any:
        return super().__new__(cls, name, bases, {"__slots__": (), **namespace})


class Record(metaclass=_Slotted):
    """The base of all declared records. `Record()` is a new one, with every field zero.

    Args:
        buffer, at: The memory to use in place of its own, and the byte at which it starts there.
    """

    __slots__ = ("_at", "_buffer")
    dtype: ClassVar[np.dtype[np.void]]
    fields: ClassVar[dict[str, Field]] = {}
    _integer: ClassVar[type | None] = None

    def __init_subclass__(cls) -> None:
        cls.fields = dict(cls.fields)
        offset = sum(each.size for each in cls.fields.values())
        for name, annotation in inspect.get_annotations(cls, eval_str=True).items():
            declared = vars(cls).get(name)
            if isinstance(declared, Field):
                declared.place(name, annotation, offset, cls._integer)
                cls.fields[name] = declared
                offset += declared.size
        cls.dtype = np.dtype([(name, f.element, f.shape) for name, f in cls.fields.items()])

    def __init__(self, buffer: memoryview | None = None, at: int = 0) -> None:
        self._buffer = memoryview(bytearray(self.dtype.itemsize)) if buffer is None else buffer
        self._at = at

    @classmethod
    def over(cls, records: States, row: int = 0) -> Self:
        """A checked proxy for one `row` of the array `records`. Writes to it change the array."""
        return cls(records[row : row + 1].view(np.uint8).data)

    @property
    def _memory(self) -> memoryview:
        return self._buffer[self._at : self._at + self.dtype.itemsize]

    def __bytes__(self) -> bytes:
        return bytes(self._memory)

    def __copy__(self) -> Self:
        return type(self)(memoryview(bytearray(self._memory)))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in self.fields)
        return f"{type(self).__name__}({values})"


class ViewRecord(Record):
    """A view, or a part of one. All its numbers are int16, so one flat loop scales them."""

    _integer = np.int16


def as_array(record: Record) -> States:
    """A structured array of length 1 over a record's bytes."""
    return np.frombuffer(record._memory, record.dtype)


def as_bytes(records: States) -> NDArray[np.uint8]:
    """Contiguous records as rows of bytes, which NumPy copies and compares far faster."""
    return np.ndarray((len(records), records.itemsize), np.uint8, records)


def from_bytes(rows: NDArray[np.uint8], dtype: np.dtype[np.void]) -> States:
    """The reverse of `as_bytes`."""
    return np.ndarray(len(rows), dtype, rows)


def take(records: States, rows: NDArray[np.int64]) -> States:
    """A copy of some rows."""
    return from_bytes(as_bytes(records).take(rows, axis=0), records.dtype)


def converted(records: States, dtype: np.dtype[np.void]) -> States:
    """A copy of records in another layout, field by field name. A field that is new is zero."""
    if records.dtype == dtype:
        return from_bytes(as_bytes(np.ascontiguousarray(records)).copy(), dtype)
    from numpy.lib.recfunctions import require_fields

    return require_fields(records, dtype)


class Table(Protocol):
    """A constant array of integers, indexed with one integer for each dimension."""

    @property
    def shape(self) -> tuple[int, ...]:
        """Its length in each dimension."""

    def __getitem__(self, index: int | tuple[int, ...], /) -> int: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[int]: ...
    def __array__(self) -> NDArray[Any]: ...


def table(values: ArrayLike, dtype: type[np.signedinteger[Any]] = np.int64) -> Table:
    """A read-only table. It must stay under 1 MB for kernels that read it to be cached.

    Args:
        values: Its integers, in any number of dimensions.
        dtype: A small one suits a large table, but uncompiled sums of its entries can overflow.
    """
    exact = np.asarray(values, np.int64)
    if not np.array_equal(exact, values):
        raise TypeError("A table holds whole numbers. Keep fractions in a tuple of floats.")
    array = np.array(exact, dtype, order="C")
    if not np.array_equal(array, exact):
        raise OverflowError(f"The table's values do not fit {dtype.__name__}.")
    array.flags.writeable = False
    return cast(Table, array)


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
