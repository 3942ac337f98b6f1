"""How a game declares the tables of its observation, for networks that read entities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

# The table of one row that holds every number which no other table does.
GLOBAL = "global"


@dataclass(frozen=True)
class Reference:
    """How each row of one table names rows of another. It is keyed by the field that it reads.

    Attributes:
        table: The table that it points into.
        first: The number that stands for that table's row 0. Any that is out of range means none.
        flags: Whether the field has a flag for each number, in place of holding numbers.
        fixed: The numbers, as [rows] or [rows, K], if they never change. Then no field is read.
    """

    table: str
    first: int = 0
    flags: bool = False
    fixed: Any = None


@dataclass(frozen=True)
class Entity:
    """A kind of entity, such as a seat or a site, which has a table with a row for each.

    The table `GLOBAL` holds all that is left. Declare it only to give it references.

    Attributes:
        fields: The view's fields, or parts such as "seats.cash", that have an entry for each. The
            first decides the number of rows. Those of `FullView` join in the full observation.
        picks: For each block of actions that chooses among them, the rows in the block's order. A
            block may have several actions for each row, one row after another.
        present: Some of those fields. A row is present if any of its numbers there is above 0.
        counted_by: Or a field such as "players", which says how many of the first rows are present.
        references: Each `Reference` to another table, by its field, or by any name if it is fixed.
    """

    fields: Sequence[str] = ()
    picks: Mapping[str, Any] = field(default_factory=dict)
    present: Sequence[str] = ()
    counted_by: str | None = None
    references: Mapping[str, Reference] = field(default_factory=dict)
