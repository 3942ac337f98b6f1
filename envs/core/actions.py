"""Named blocks of actions that together make one `Discrete` space."""

from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .records import Table, table

Mask = NDArray[np.int8]


def block(doc: str, *names: str) -> Any:
    """Declare a block of actions.

    Args:
        doc: What its actions do.
        *names: A readable name for each of them.
    """
    return (doc, names)


class ActionBlocks(IntEnum):
    """The base of a game's `Actions`. A member's value is the first action of its block."""

    doc: str
    labels: tuple[str, ...]

    def __new__(cls, doc: str, labels: tuple[str, ...]) -> Self:
        start = sum(len(earlier.labels) for earlier in cls.__members__.values())
        member = int.__new__(cls, start)
        member._value_, member.doc, member.labels = start, doc, labels
        return member

    @property
    def actions(self) -> range:
        """The actions of this block."""
        return range(self, self + len(self.labels))

    @classmethod
    def names(cls) -> tuple[str, ...]:
        """The name of every action, in order."""
        return tuple(label for member in cls for label in member.labels)

    @classmethod
    def starts(cls) -> Table:
        """Each action's block, for rules: `kind = BLOCK[action]`, `index = action - kind`."""
        return table([member for member in cls for _ in member.labels])
