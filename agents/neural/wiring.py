"""A blueprint fitted to a game: which numbers of the view go where, and which actions come out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...envs import GameSpec
from ...envs.adapters.spec import Part
from ...envs.core.errors import AstrozooError
from ...envs.core.inputs import Ints
from ...envs.core.names import find
from .blueprint import Blueprint, Group

MAX_PARAMETERS = 2**24
MOST_LEVELS = 12
NO_ITEM = -1
Shapes = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class Levels:
    """Flags for "at least 1", "at least 2" and so on, which make counts and kinds easy to read."""

    positions: Ints  # in the rows that they are read from
    columns: Ints  # in the observation
    thresholds: NDArray[np.float32]

    @classmethod
    def of(cls, columns: Ints, spans: Ints) -> "Levels":
        counts = np.where(spans[columns] > 1, np.minimum(spans[columns], MOST_LEVELS), 0)
        positions, levels = np.nonzero(np.arange(MOST_LEVELS) < counts[:, None])
        thresholds = (levels + 0.5) / spans[columns[positions]]
        return cls(positions, columns[positions], thresholds.astype(np.float32))


@dataclass(frozen=True)
class Items:
    """A group, as positions in the observation and the action space."""

    group: Group
    columns: Ints  # [items, features]
    context: Ints  # [features]
    levels: Levels
    actions: Ints  # [items, picks]; one past the last action stands for none
    item_of: Ints  # [actions]


class Wiring:
    """Checks a blueprint against a game, and works out the positions."""

    def __init__(self, blueprint: Blueprint, spec: GameSpec) -> None:
        self.blueprint = blueprint
        self.inputs, self.outputs = spec.observation_space.shape[0], int(spec.action_space.n)
        self.spans = np.concatenate([_spans(part) for part in spec.layout.values()])
        self.groups = [self._items(group, spec) for group in blueprint.groups]
        self.levels = Levels.of(_all_columns(spec, blueprint.levels), self.spans)
        flat = np.ones(self.inputs, np.bool_)
        for items in self.groups:
            flat[items.columns] &= items.group.flat
        self.flat: Ints = np.flatnonzero(flat)
        size = sum(map(math.prod, self.shapes().values()))
        if size > MAX_PARAMETERS:
            raise AstrozooError(
                f"This network has {size:,} parameters, and the limit is {MAX_PARAMETERS:,}."
            )

    def shapes(self) -> Shapes:
        """Every array of the network, by name."""
        width = self.blueprint.width
        shapes: Shapes = {"input_mean": (self.inputs,), "input_gain": (self.inputs,)}

        def layer(name: str, inputs: int, outputs: int) -> None:
            shapes[f"{name}_weight"], shapes[f"{name}_bias"] = (outputs, inputs), (outputs,)

        for number, items in enumerate(self.groups):
            group, (count, features) = items.group, items.columns.shape
            if group.pooled:
                layer(f"group{number}_pool", features, group.pooled)
            if group.blocks:
                shapes[f"group{number}_place"] = (count, group.width)
                layer(f"group{number}_key", features + len(items.levels.columns), group.width)
                layer(f"group{number}_query", width + len(items.context), group.width)
                layer(f"group{number}_mix", group.width, group.width)
                layer(f"group{number}_logits", group.width, items.actions.shape[1])
        pooled = sum(each.group.pooled for each in self.groups)
        layer("trunk0", len(self.flat) + len(self.levels.columns) + pooled, width)
        for number in range(1, self.blueprint.depth + 1):
            layer(f"trunk{number}", width, width)
        layer("logits", width, self.outputs)
        layer("critic", width, max(width // 4, 1))
        layer("value", max(width // 4, 1), 1)
        return shapes

    def _items(self, group: Group, spec: GameSpec) -> Items:
        rows = [_columns(spec, name) for name in group.fields]
        count = len(rows[0])
        if any(len(each) != count for each in rows):
            raise AstrozooError(f"The fields {', '.join(group.fields)} differ in their rows.")
        columns = np.concatenate(rows, axis=1)
        picks = [_picks(spec, name, count) for name in group.blocks]
        actions = np.concatenate([np.empty((count, 0), np.int64), *picks], axis=1)
        item_of = np.full(self.outputs + 1, NO_ITEM)
        item_of[actions] = np.arange(count)[:, None]
        if np.count_nonzero(actions < self.outputs) > np.count_nonzero(item_of[:-1] != NO_ITEM):
            raise AstrozooError(f"The blocks {', '.join(group.blocks)} name one block twice.")
        levels = Levels.of(columns[0] if group.levels else columns[0, :0], self.spans)
        return Items(group, columns, _all_columns(spec, group.context), levels, actions, item_of)


def _spans(part: Part) -> Ints:
    """For each number of a field, how many whole steps its range has."""
    if not part.parts:
        return np.full(math.prod(part.shape), max(part.high - part.low, 1))
    one = np.concatenate([_spans(each) for each in part.parts.values()])
    return np.tile(one, math.prod(part.shape[:-1]))


def _columns(spec: GameSpec, field: str) -> Ints:
    """[rows, numbers] for a field such as "seats", or a part of one such as "seats.cash"."""
    parts, columns = spec.layout, np.arange(spec.observation_space.shape[0], dtype=np.int64)
    for name in field.split("."):
        part = parts[find(name, parts, f"{spec.name} view field")]
        parts, columns = (
            part.parts,
            columns[..., part.slice].reshape(columns.shape[:-1] + part.shape),
        )
    return columns.reshape(len(columns) if columns.ndim else 1, -1)


def _all_columns(spec: GameSpec, fields: Sequence[str]) -> Ints:
    columns = [_columns(spec, name).reshape(-1) for name in fields]
    return np.concatenate([np.empty(0, np.int64), *columns])


def _picks(spec: GameSpec, block: str, count: int) -> Ints:
    """A block's actions, item by item."""
    name = find(block, spec.action_blocks, f"{spec.name} action block")
    actions, none = np.array(spec.action_blocks[name], np.int64), int(spec.action_space.n)
    if len(actions) % count == 0:
        return actions.reshape(count, -1)
    if len(actions) > count:
        raise AstrozooError(f"The {len(actions)} actions of {name} do not fit {count} items.")
    # One short, a block picks among the seats after the viewer. Shorter, among the first items.
    skipped = (1, 0) if len(actions) == count - 1 else (0, count - len(actions))
    return np.pad(actions, skipped, constant_values=none)[:, None]
