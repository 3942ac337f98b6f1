"""The shape of a policy network.

A `NetworkConfig` names tables, view fields and action blocks, and is kept in configs and weights
files. A `NetworkLayout` turns those names into positions in one game's observation and actions.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from ... import envs
from ...envs import GameSpec
from ...envs.adapters.layout import NONE, actions_by_row, index_by_row, index_of
from ...envs.utils.errors import AstrozooError
from ...envs.utils.settings import Settings
from ...envs.utils.text import find
from ...envs.utils.validation import Ints

MAX_PARAMETERS = 2**24
MAX_LEVELS = 12
NO_ITEM = -1
Shapes = dict[str, tuple[int, ...]]


class Group(Settings):
    """Items of one kind, such as ship squares, which all pass through the same weights."""

    entity: str | None = Field(
        default=None, description="a table of `spec.entities`, which gives the next three keys"
    )
    fields: tuple[str, ...] = Field(
        default=(), max_length=32, description="view fields that have a row for each item"
    )
    blocks: tuple[str, ...] = Field(
        default=(), max_length=32, description="action blocks that pick among the items"
    )
    targets: tuple[Annotated[int, Field(ge=0, le=2**16)], ...] = Field(
        default=(),
        max_length=4096,
        description="the rows that the blocks pick, if not all in order",
    )
    context: tuple[str, ...] = Field(
        default=(), max_length=32, description="view fields that the pointer reads directly"
    )
    neighbours: tuple[Annotated[int, Field(ge=-4096, le=4096)], ...] = Field(
        default=(), max_length=16, description="offsets of other rows that the pointer reads"
    )
    width: int = Field(default=64, ge=1, le=1024, description="units in the pointer's two layers")
    pooled: int = Field(default=0, ge=0, le=1024, description="units pooled into the trunk")
    levels: bool = Field(default=False, description="whether the pointer reads levels too")
    flat: bool = Field(default=True, description="whether the trunk also reads every row")

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if not (self.entity or self.fields):
            raise ValueError("a group needs an entity or fields")
        if self.entity and self.targets:
            raise ValueError("an entity says which rows its blocks pick, so leave out targets")
        return self

    def filled_in(self, spec: GameSpec) -> Self:
        """This group with its table's fields and blocks, where it names none of its own."""
        if not self.entity:
            return self
        table = spec.entities[name := find(self.entity, spec.entities, f"{spec.name} table")]
        if not (fields := self.fields or table.fields):
            raise AstrozooError(f"The trunk reads the table {name}, so it cannot be a group.")
        blocks = self.blocks or tuple(table.picks)
        return self.model_copy(update={"entity": name, "fields": fields, "blocks": blocks})


class NetworkConfig(Settings):
    """A residual trunk, with a shared encoder and a pointer for each group of items."""

    width: int = Field(default=128, ge=1, le=4096, description="units in the trunk")
    depth: int = Field(default=1, ge=0, le=16, description="residual layers after the first")
    levels: tuple[str, ...] = Field(
        default=(), max_length=64, description="view fields that the trunk also reads as levels"
    )
    groups: tuple[Group, ...] = Field(default=(), max_length=16, description="see below")


@dataclass(frozen=True)
class Levels:
    """Flags for "at least 1", "at least 2" and so on, which make counts and kinds easy to read."""

    positions: Ints  # in the rows that they are read from
    columns: Ints  # in the observation
    thresholds: NDArray[np.float32]

    @classmethod
    def of(cls, columns: Ints, spans: Ints) -> "Levels":
        """The flags for some columns of the observation, whose ranges have `spans` steps."""
        counts = np.where(spans[columns] > 1, np.minimum(spans[columns], MAX_LEVELS), 0)
        positions, levels = np.nonzero(np.arange(MAX_LEVELS) < counts[:, None])
        thresholds = (levels + 0.5) / spans[columns[positions]]
        return cls(positions, columns[positions], thresholds.astype(np.float32))


@dataclass(frozen=True)
class Items:
    """A group, as positions in the observation and the action space."""

    group: Group
    columns: Ints  # [items, features]
    context: Ints  # [features]
    levels: Levels
    context_levels: Levels
    actions: Ints  # [items, picks]; one past the last action stands for none
    item_of: Ints  # [actions]


class NetworkLayout:
    """Where each part of a network reads the observation, and which logits it writes.

    Args:
        config: The network. It is refused if it names what the game lacks, or is too large.
        spec: The game, with the kind of observation that the network reads.

    Attributes:
        config: The network with every field and block named, as a weights file keeps it.
        observation: "default" or "full".
    """

    def __init__(self, config: NetworkConfig, spec: GameSpec) -> None:
        groups = tuple(group.filled_in(spec) for group in config.groups)
        self.config = config.model_copy(update={"groups": groups})
        self.observation = spec.observation
        self.inputs, self.outputs = spec.observation_space.shape[0], int(spec.action_space.n)
        self.spans = np.rint(1 / spec.observation_scale).astype(np.int64)
        self.groups = [self._items(group, spec) for group in groups]
        self.levels = Levels.of(_all_columns(spec, config.levels), self.spans)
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
        """The shape of each of the network's arrays, by name."""
        width = self.config.width
        shapes: Shapes = {"input_mean": (self.inputs,), "input_gain": (self.inputs,)}

        def layer(name: str, inputs: int, outputs: int) -> None:
            shapes[f"{name}_weight"], shapes[f"{name}_bias"] = (outputs, inputs), (outputs,)

        for number, items in enumerate(self.groups):
            group, (count, features) = items.group, items.columns.shape
            if group.pooled:
                layer(f"group{number}_pool", features, group.pooled)
            if group.blocks:
                shapes[f"group{number}_place"] = (count, group.width)
                seen = (features + len(items.levels.columns)) * (1 + len(group.neighbours))
                context = len(items.context) + len(items.context_levels.columns)
                layer(f"group{number}_key", seen, group.width)
                layer(f"group{number}_query", width + context, group.width)
                layer(f"group{number}_mix", group.width, group.width)
                layer(f"group{number}_logits", group.width, items.actions.shape[1])
        pooled = sum(each.group.pooled for each in self.groups)
        layer("trunk0", len(self.flat) + len(self.levels.columns) + pooled, width)
        for number in range(1, self.config.depth + 1):
            layer(f"trunk{number}", width, width)
        layer("logits", width, self.outputs)
        layer("critic", width, max(width // 4, 1))
        layer("value", max(width // 4, 1), 1)
        return shapes

    def wiring(self) -> object:
        """A value that is equal for two configs of one network, whether or not they name tables."""
        keys = self.config.model_dump(exclude={"groups": {"__all__": {"entity", "targets"}}})
        return keys, [items.actions.tolist() for items in self.groups]

    def _items(self, group: Group, spec: GameSpec) -> Items:
        if group.entity:
            table = spec.entities[group.entity]
            count, kind = table.rows, f"block that picks from {group.entity}"
            picks = [table.picks[find(name, table.picks, kind)] for name in group.blocks]
        else:
            count = len(index_of(spec.layout, group.fields[0]))
            picks = [_picks(spec, name, count, group.targets) for name in group.blocks]
        columns = index_by_row(spec.layout, group.fields, count)
        actions = np.concatenate([np.empty((count, 0), np.int64), *picks], axis=1)
        actions[actions == NONE] = self.outputs
        item_of = np.full(self.outputs + 1, NO_ITEM)
        item_of[actions] = np.arange(count)[:, None]
        if np.count_nonzero(actions < self.outputs) > np.count_nonzero(item_of[:-1] != NO_ITEM):
            raise AstrozooError(f"The blocks {', '.join(group.blocks)} name one block twice.")
        context = _all_columns(spec, group.context)
        own, around = (
            Levels.of(each if group.levels else each[:0], self.spans)
            for each in (columns[0], context)
        )
        return Items(group, columns, context, own, around, actions, item_of)


def spec_for(game: str, inputs: int) -> GameSpec:
    """A game's spec, with the kind of observation that a network of so many `inputs` reads."""
    spec = envs.spec(game)
    return envs.spec(game, observation="full") if inputs > len(spec.observation_scale) else spec


def _all_columns(spec: GameSpec, fields: Sequence[str]) -> Ints:
    columns = [index_of(spec.layout, name).reshape(-1) for name in fields]
    return np.concatenate([np.empty(0, np.int64), *columns])


def _picks(spec: GameSpec, block: str, count: int, targets: Sequence[int]) -> Ints:
    """A block's actions, item by item, for a group that names no table."""
    name = find(block, spec.action_blocks, f"{spec.name} action block")
    actions = spec.action_blocks[name]
    # One short, a block picks among the seats after the viewer. Shorter, among the first items.
    first = int(len(actions) == count - 1)
    rows = targets or range(first, min(first + len(actions), count))
    return actions_by_row(name, actions, rows, count)
