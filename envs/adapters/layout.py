"""Where things lie in a flat observation: the view's fields, and the tables of its entities."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..core.entities import GLOBAL, Entity, Reference
from ..core.game import Game
from ..core.records import Cell, Field, Record, cells_of
from ..utils.errors import AstrozooError
from ..utils.text import find
from ..utils.validation import Ints

NONE = -1


@dataclass(frozen=True)
class Part:
    """A field of the view: `observation[..., part.slice]` holds it, scaled from its bounds.

    Attributes:
        slice: Where it lies in the observation.
        shape: Its shape. A field of records has a last axis with their numbers.
        low, high: The values that the observation shows as 0 and 1.
        doc: What it means.
        parts: For a field of records, the layout of that last axis.
    """

    slice: slice
    shape: tuple[int, ...]
    low: int
    high: int
    doc: str
    parts: dict[str, "Part"]

    @classmethod
    def of(cls, field: Field) -> "Part":
        """The part that a view's declared `field` takes up."""
        span = slice(field.offset // 2, (field.offset + field.size) // 2)
        if field.record is None:
            return cls(span, field.shape, int(field.low), int(field.high), field.doc, {})
        parts = layout_of(field.record)
        low, high = min(p.low for p in parts.values()), max(p.high for p in parts.values())
        return cls(span, (*field.shape, field.element.itemsize // 2), low, high, field.doc, parts)


def layout_of(view: type[Record]) -> dict[str, Part]:
    """A `Part` for each field of a view."""
    return {name: Part.of(field) for name, field in view.fields.items()}


def index_of(layout: Mapping[str, Part], field: str) -> Ints:
    """Where a field such as "seats", or a part such as "seats.cash", lies, in its own shape."""
    index = np.arange(max(part.slice.stop for part in layout.values()), dtype=np.int64)
    for name in field.split("."):
        part = layout[find(name, layout, "view field")]
        layout, index = part.parts, index[..., part.slice].reshape(index.shape[:-1] + part.shape)
    return np.atleast_1d(index)


def index_by_row(layout: Mapping[str, Part], fields: Iterable[str], rows: int) -> Ints:
    """Where some fields lie, side by side as [rows, numbers]. Each is turned to fit the rows."""
    found = [np.empty((rows, 0), np.int64)]
    for field in fields:
        index = index_of(layout, field)
        flat = index.reshape(len(index), -1)
        ways = [each for each in (flat, flat.T, _as_rows(index)) if len(each) == rows]
        if not ways:
            raise AstrozooError(
                f"The fields differ in their rows: {field} is {index.shape}, not {rows} rows."
            )
        found.append(ways[0])
    return np.concatenate(found, axis=1)


def actions_by_row(block: str, actions: range, picked: Iterable[int], rows: int) -> Ints:
    """A block's actions as [rows, K], dealt out to the `picked` rows. The others hold -1."""
    picked = list(picked)
    is_valid = picked and len(set(picked) & set(range(rows))) == len(picked)
    if not is_valid or len(actions) % len(picked):
        raise AstrozooError(
            f"The {len(actions)} actions of {block} do not divide among {len(picked)} different "
            f"rows of {rows}."
        )
    found = np.full((rows, len(actions) // len(picked)), NONE, np.int64)
    found[picked] = np.reshape(actions, (len(picked), -1))
    return found


class Target(NamedTuple):
    """The entity that an action picks.

    Attributes:
        table, row: A key of `spec.entities`, and one of that table's rows.
    """

    table: str
    row: int


@dataclass(frozen=True, eq=False, repr=False)
class EntityTable:
    """A table of the observation, with a row for each entity of one kind.

    Attributes:
        rows: The number of rows.
        columns: The name of each column, such as "sites.distance" or "sites.pips[1]".
        index: int[rows, columns]. `observation[..., index]` is the table, still scaled.
        low, high: int[columns], each column's bounds in the game's units.
        picks: For each block that chooses among the rows, its actions as int[rows, K], or -1.
        fields, present, counted_by, references: As the game's `Entity` declares them, less what
            this kind of observation lacks.
    """

    rows: int
    columns: tuple[str, ...]
    index: Ints
    low: Ints
    high: Ints
    picks: dict[str, Ints]
    fields: tuple[str, ...]
    present: tuple[str, ...]
    counted_by: str | None
    references: dict[str, Reference]

    def columns_of(self, *fields: str) -> list[int]:
        """The numbers of the columns that hold some `fields`, such as "sites.pips"."""
        found = []
        for field in fields:
            starts = f"{field}.", f"{field}["
            own = [n for n, name in enumerate(self.columns) if f"{name}.".startswith(starts)]
            found += own or [self.columns.index(find(field, self.columns, "column"))]
        return found

    def __repr__(self) -> str:
        return (
            f"<{self.rows} x {len(self.columns)} table of {', '.join(self.fields) or 'the rest'}>"
        )


Tables = Mapping[str, EntityTable]


def entity_tables(game: Game, size: int) -> dict[str, EntityTable]:
    """The tables of a game's observation of `size` numbers, which the full one begins with.

    An array of records that the game leaves out is a table too. The global table comes first.
    """
    layout, cells = layout_of(game.FullView), list(cells_of(game.FullView))
    try:
        declared, whole = _every_table(layout, len(cells), game.ENTITIES)
        index = {name: each[:, each[0] < size] for name, each in whole.items()}
        tables = {
            name: _table(game, _within(declared[name], layout, size, index), each, cells)
            for name, each in index.items()
            if each.size
        }
        _check_tables(tables)
    except AstrozooError as error:
        raise AstrozooError(f"The ENTITIES of {game.NAME} do not fit the game. {error}") from None
    return tables


def action_targets(tables: Tables, actions: int) -> tuple[Target | None, ...]:
    """The `Target` of each of a game's `actions`, or None."""
    targets = {
        action: Target(name, row)
        for name, table in tables.items()
        for block in table.picks.values()
        for row, own in enumerate(block.tolist())
        for action in own
    }
    return tuple(map(targets.get, range(actions)))


def _as_rows(index: Ints) -> Ints:
    return index.reshape(-1, index.shape[-1] if index.ndim > 1 else 1)


def _every_table(
    layout: Mapping[str, Part], size: int, given: Mapping[str, Entity]
) -> tuple[dict[str, Entity], dict[str, Ints]]:
    """The declaration and the index of each table, with those that a game need not declare."""
    declared, free = {GLOBAL: Entity(), **given}, np.ones(size, np.bool_)
    if declared[GLOBAL].fields:
        raise AstrozooError(f"The table {GLOBAL} takes no fields: it holds what is left.")
    index = {name: _index(layout, each) for name, each in given.items() if name != GLOBAL}
    for each in index.values():
        free[each] = False
    for name, part in layout.items():
        if part.parts and len(part.shape) > 1 and free[part.slice].all() and name not in declared:
            declared[name] = Entity([name])
            index[name], free[part.slice] = _index(layout, declared[name]), False
    return declared, {GLOBAL: np.flatnonzero(free)[None], **index}


def _index(layout: Mapping[str, Part], entity: Entity) -> Ints:
    if isinstance(entity.fields, str) or not entity.fields:
        raise AstrozooError(f"An Entity needs a list of fields, not {entity.fields!r}.")
    return index_by_row(layout, entity.fields, len(_as_rows(index_of(layout, entity.fields[0]))))


def _within(
    entity: Entity, layout: Mapping[str, Part], size: int, index: Mapping[str, Ints]
) -> Entity:
    """A declaration without the fields beyond `size`, and the references to empty tables."""

    def is_shown(field: str) -> bool:
        return bool(index_of(layout, field).max() < size)

    references = {
        key: replace(each, table=table)
        for key, each in entity.references.items()
        if index[table := find(each.table, index, "table")].size
        and (each.fixed is not None or is_shown(key))
    }
    fields, marks = (tuple(filter(is_shown, each)) for each in (entity.fields, entity.present))
    return replace(entity, fields=fields, present=marks, references=references)


def _table(game: Game, entity: Entity, index: Ints, cells: list[Cell]) -> EntityTable:
    row = [cells[each] for each in index[0].tolist()]
    names = [re.sub(r"\[.*?\]", "", cell.path) for cell in row]
    low, high = np.array([[cell.field.low for cell in row], [cell.field.high for cell in row]], int)
    totals, seen, columns = Counter(names), Counter[str](), []
    for name in names:
        columns.append(f"{name}[{seen[name]}]" if totals[name] > 1 else name)
        seen[name] += 1
    picks = {}
    for name, picked in entity.picks.items():
        block = game.Actions[find(name, game.Actions.__members__, "action block")]
        picks[block.name] = actions_by_row(block.name, block.actions, picked, len(index))
    kept: dict[str, Any] = vars(entity) | {"picks": picks}
    return EntityTable(len(index), tuple(columns), index, low, high, **kept)


def _check_tables(tables: Tables) -> None:
    blocks = Counter(block for table in tables.values() for block in table.picks)
    if twice := [block for block in blocks if blocks[block] > 1]:
        raise AstrozooError(f"The block {twice[0]} picks from two tables.")
    for name, table in tables.items():
        if table.counted_by and table.present:
            raise AstrozooError(f"The table {name} has both present and counted_by. Keep one.")
        if table.counted_by:
            tables[GLOBAL].columns_of(table.counted_by)
        table.columns_of(*table.present)
        for key, reference in table.references.items():
            if reference.fixed is None:
                table.columns_of(key)
            elif len(reference.fixed) != table.rows:
                raise AstrozooError(
                    f"The fixed reference {key} needs the {table.rows} rows of {name}."
                )
