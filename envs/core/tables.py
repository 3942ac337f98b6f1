"""Constant tables: boards, cards and tiles, read once and baked into compiled code."""

from collections.abc import Iterator
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Table(Protocol):
    """A constant array of integers, indexed with one integer for each dimension."""

    @property
    def shape(self) -> tuple[int, ...]: ...
    def __getitem__(self, index: int | tuple[int, ...], /) -> int: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[int]: ...
    def __array__(self) -> NDArray[Any]: ...


def table(values: ArrayLike, dtype: type[np.signedinteger[Any]] = np.int64) -> Table:
    """A read-only table. It must stay under 1 MB for kernels that read it to be cached.

    A small `dtype` suits a large table, but uncompiled sums of its entries can overflow.
    """
    exact = np.asarray(values, np.int64)
    array = np.array(exact, dtype, order="C")
    if not np.array_equal(array, exact):
        raise OverflowError(f"The table's values do not fit {dtype.__name__}.")
    array.flags.writeable = False
    return cast(Table, array)
