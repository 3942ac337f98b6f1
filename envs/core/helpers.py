"""Small rules that most games need: bit sets, counts of cards, seats and clearing."""

from typing import Any

import numpy as np

from .compiler import lowest_bit, raw, rule
from .records import Array, Record


@rule
def has(members: int, member: int) -> bool:
    """Whether a bit set holds a member."""
    return (members >> member) & 1 == 1


@rule
def mark(flags: Any, first: int, members: int) -> None:
    """Set a flag for each member of a bit set, counting from `first`: in a mask, or in a view."""
    while members:
        flags[first + lowest_bit(members)] = 1
        members &= members - 1


@rule
def fill(shown: Array[int], numbers: Array[int]) -> None:
    """Copy an array into one of another integer type, as from a state into a view."""
    for index in range(len(numbers)):
        shown[index] = numbers[index]


@rule
def total(counts: Array[int]) -> int:
    """The sum of an array."""
    count = 0
    for kind in range(len(counts)):
        count += int(counts[kind])
    return count


@rule
def seat_after(state: Any, seat: int, offset: int) -> int:
    """The seat that is `offset` places to the left, for an offset within a lap either way."""
    seats: int = state.seats
    seat += offset
    return seat + seats * (seat < 0) - seats * (seat >= seats)


@rule
def clear(record: Record) -> None:
    """Set every field of a record to zero."""
    memory = raw(record, np.int8)
    for byte in range(len(memory)):
        memory[byte] = 0
