"""A trained network's logits, in compiled code. `training.network` is its form for learning.

Most of an observation is zero, and so is half of each hidden layer, so a layer adds up only the
weights of the other inputs. For that, the inputs' means are folded into the biases. Rows are worked
out one by one with no BLAS, so their logits depend on neither the batch nor any threads.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...envs.core import rule, scratch
from ...envs.core.compiler import Kernel, array_of, copy_row
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import Floats, Ints
from .architecture import Items, Levels, NetworkLayout

NORM_EPSILON = 1e-5
_BLOCK = 32  # outputs that are summed at once, in registers. The last block may overrun a vector
_NONE = -1


def _integers(*names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int64) for name in names])


# A linear layer. It reads so many `scaled` columns of the observation, then `flags` for columns
# that exceed thresholds, and then `hidden` units. Each item of a group has columns, thresholds and
# biases of its own. The last four fields say where those arrays begin.
_LAYER = _integers(
    "outputs", "scaled", "flags", "hidden", "columns", "thresholds", "biases", "weights"
)
# `pool` is the number of a layer, and `query` that of the first of the pointer's four.
_GROUP = _integers("items", "picks", "actions", "pool", "query")


class _Program(NamedTuple):
    """A network as flat arrays. The first layers are the trunk's `depth + 1`, then the logits'."""

    depth: Any
    gains: Any
    layers: Any
    groups: Any
    integers: Any
    floats: Any


class _Room(NamedTuple):
    """Space for the vectors of one row."""

    inputs: Any
    values: Any
    rows: Any
    trunk: Any
    summary: Any
    query: Any
    first: Any
    second: Any


class Network:
    """Computes logits from observations.

    Args:
        layout: The network's shape in one game.
        arrays: Its weights, by the names of `layout.shapes()`. They are read at the first call.
    """

    def __init__(self, layout: NetworkLayout, arrays: Mapping[str, Floats]) -> None:
        self.layout, self.arrays = layout, arrays

    def logits(self, observation: Any, mask: Any) -> Floats:
        """[N, A]. Only the logits of actions that the mask allows have a meaning."""
        observation = np.require(observation, np.float32, ("C", "W"))
        mask, layout = np.require(mask, np.int8, ("C", "W")), self.layout
        wanted = (len(mask), layout.inputs), (len(mask), layout.outputs)
        if (observation.shape, mask.shape) != wanted:
            raise AstrozooError(
                f"This network takes observations and masks of shapes {wanted}, "
                f"not {observation.shape, mask.shape}."
            )
        program, length = self._compiled
        vectors = np.empty((len(_Room._fields), length), np.float32)
        room = _Room(*vectors)._replace(rows=np.empty(length, np.int64))
        logits = np.empty(mask.shape, np.float32)
        _LOGITS.run_trusted(program, room, observation, mask, logits)
        return logits

    @cached_property
    def _compiled(self) -> tuple[_Program, int]:
        """The program, and the length of the longest vector that it needs."""
        program = _Assembler(self.layout, self.arrays).program()
        layers = program.layers
        reads = layers["scaled"] + layers["flags"] + layers["hidden"]
        return program, int(max(self.layout.inputs, reads.max(), layers["outputs"].max())) + _BLOCK


class _Part(NamedTuple):
    """Some of a layer's inputs, as [items, inputs]. Without thresholds they are read as numbers."""

    columns: Ints
    thresholds: Any = None


class _Assembler:
    """Lays out a network's arrays as a `_Program`."""

    def __init__(self, layout: NetworkLayout, arrays: Mapping[str, Floats]) -> None:
        self._layout, self._arrays = layout, arrays
        self._gains = arrays["input_gain"].astype(np.float64)
        self._centres = arrays["input_mean"] * self._gains
        self._layers: list[tuple[int, ...]] = []
        self._integers: list[Any] = []
        self._floats: list[Any] = []

    def program(self) -> _Program:
        layout = self._layout
        self._layer("trunk0", self._parts(layout.flat, layout.levels))
        for number in range(1, layout.config.depth + 1):
            self._layer(f"trunk{number}")
        self._layer("logits")
        groups = [self._group(f"group{n}", items) for n, items in enumerate(layout.groups)]
        return _Program(
            layout.config.depth,
            self._gains.astype(np.float32),
            np.array(self._layers, _LAYER),
            np.array(groups, _GROUP),
            np.concatenate(self._integers).astype(np.int32),
            _aligned(np.concatenate([*self._floats, np.zeros(_BLOCK)])),
        )

    def _group(self, name: str, items: Items) -> tuple[int, ...]:
        pool = query = _NONE
        if items.group.pooled:
            pool = self._layer(f"{name}_pool", [_Part(items.columns)])
        if items.group.blocks:
            context = self._parts(items.context, items.context_levels)
            query = self._layer(f"{name}_query", context, hidden_first=True)
            seen = []
            for offset in (0, *items.group.neighbours):
                columns = np.roll(items.columns, -offset, axis=0)
                flags = self._flags(columns[:, items.levels.positions], items.levels)
                seen += [_Part(columns), flags]
            self._layer(f"{name}_key", seen, places=self._arrays[f"{name}_place"])
            self._layer(f"{name}_mix")
            self._layer(f"{name}_logits")
        return *items.actions.shape, _append(self._integers, items.actions), pool, query

    def _parts(self, columns: Ints, levels: Levels) -> list[_Part]:
        return [_Part(columns[None]), self._flags(levels.columns[None], levels)]

    def _flags(self, columns: Ints, levels: Levels) -> _Part:
        standardised = levels.thresholds * self._gains[levels.columns]
        return _Part(columns, standardised - self._centres[levels.columns] + self._centres[columns])

    def _layer(
        self, name: str, parts: Sequence[_Part] = (), hidden_first: bool = False, places: Any = 0
    ) -> int:
        """Add a layer whose inputs are the `parts` and any hidden units, and return its number."""
        weights, parts = self._arrays[f"{name}_weight"].T, [_Part(_no_columns(parts)), *parts]
        columns = np.concatenate([part.columns for part in parts], axis=1)
        if hidden_first:
            weights = np.roll(weights, columns.shape[1], axis=0)
        is_flag = np.repeat(
            [part.thresholds is not None for part in parts],
            [part.columns.shape[1] for part in parts],
        )
        scaled, flags = np.flatnonzero(~is_flag), np.flatnonzero(is_flag)
        hidden = np.arange(len(is_flag), len(weights))
        thresholds = [part.thresholds for part in parts if part.thresholds is not None]
        centres = np.einsum("ic,co->io", self._centres[columns[:, scaled]], weights[scaled])
        self._layers.append(
            (
                *(weights.shape[1], len(scaled), len(flags), len(hidden)),
                _append(self._integers, columns[:, [*scaled, *flags]]),
                _append(self._floats, np.concatenate([parts[0].columns, *thresholds], axis=1)),
                _append(self._floats, self._arrays[f"{name}_bias"] + places - centres),
                _append(self._floats, _in_blocks(weights[[*scaled, *flags, *hidden]])),
            )
        )
        return len(self._layers) - 1


def _no_columns(parts: Sequence[_Part]) -> Ints:
    return np.empty((len(parts[0].columns) if parts else 1, 0), np.int64)


def _in_blocks(weights: Floats) -> Floats:
    """[inputs, outputs] as [blocks, inputs, `_BLOCK`]."""
    padded = np.pad(weights, ((0, 0), (0, -weights.shape[1] % _BLOCK)))
    return padded.reshape(len(weights), padded.shape[1] // _BLOCK, _BLOCK).swapaxes(0, 1)


def _aligned(values: Any) -> Floats:
    """A float32 copy that begins at a line of the processor's cache."""
    room = np.empty(len(values) + _BLOCK, np.float32)
    aligned = room[-room.ctypes.data // room.itemsize % _BLOCK :][: len(values)]
    aligned[:] = values
    return aligned


def _append(arrays: list[Any], array: Any) -> int:
    """Add an array to those that will be joined, and say where it will begin."""
    arrays.append(np.pad(array.reshape(-1), (0, -array.size % _BLOCK)))
    return sum(map(len, arrays[:-1]))


@rule
def _apply(program: _Program, room: _Room, number: int, item: int, hidden: Any, out: Any) -> None:
    """Work out a layer for one item. Negative hidden units count as 0, which makes the ReLU."""
    layer, integers, floats = program.layers[number], program.integers, program.floats
    width, scaled, flags = layer.outputs, layer.scaled, layer.flags
    columns, thresholds = layer.columns + item * (scaled + flags), layer.thresholds + item * flags
    inputs, values, rows, count = room.inputs, room.values, room.rows, 0
    for row in range(scaled):
        value = inputs[integers[columns + row]]
        values[count], rows[count] = value, row
        count += value != 0
    for flag in range(flags):
        values[count], rows[count] = 1, scaled + flag
        count += inputs[integers[columns + scaled + flag]] > floats[thresholds + flag]
    for unit in range(layer.hidden):
        value = hidden[unit]
        values[count], rows[count] = value, scaled + flags + unit
        count += value > 0
    weights, biases = layer.weights, layer.biases + item * width
    for first in range(0, width, _BLOCK):
        sums = scratch(_BLOCK, np.float32)
        for unit in range(_BLOCK):
            sums[unit] = floats[biases + first + unit]
        for index in range(count):
            value, start = values[index], weights + rows[index] * _BLOCK
            for unit in range(_BLOCK):
                sums[unit] += value * floats[start + unit]
        for unit in range(_BLOCK):
            out[first + unit] = sums[unit]
        weights += (scaled + flags + layer.hidden) * _BLOCK


@rule
def _normalise(values: Any, width: int, out: Any) -> None:
    """Layer normalisation, with no learnt scale."""
    total = squares = 0.0
    for unit in range(width):
        value = np.float64(values[unit])
        total, squares = total + value, squares + value * value
    mean = total / width
    gain = np.float32(1 / np.sqrt(max(squares / width - mean * mean, 0.0) + NORM_EPSILON))
    for unit in range(width):
        out[unit] = (values[unit] - np.float32(mean)) * gain


@rule
def _summarise(program: _Program, room: _Room) -> None:
    """Pool the groups and run the trunk."""
    pooled, outputs, trunk, start = room.first, room.second, room.trunk, 0
    for group in program.groups:
        if group.pool != _NONE:
            width, share = program.layers[group.pool].outputs, np.float32(group.items**-0.5)
            pooled[start : start + width] = 0
            for item in range(group.items):
                _apply(program, room, group.pool, item, pooled, outputs)
                for unit in range(width):
                    pooled[start + unit] += max(outputs[unit], np.float32(0)) * share
            start += width
    width = program.layers[0].outputs
    _apply(program, room, 0, 0, pooled, trunk)
    _normalise(trunk, width, room.summary)
    for number in range(1, program.depth + 1):
        _apply(program, room, number, 0, room.summary, outputs)
        for unit in range(width):
            trunk[unit] += outputs[unit]
        _normalise(trunk, width, room.summary)


@rule
def _point(program: _Program, room: _Room, group: Any, mask: Any, logits: Any) -> None:
    """Add to the logits of those items of a group that can be picked."""
    query, key, mixed, has_query = room.query, room.first, room.second, False
    for item in range(group.items):
        actions, is_offered = program.integers[group.actions + item * group.picks :], False
        for pick in range(group.picks):
            is_offered |= actions[pick] < len(mask) and mask[actions[pick]] != 0
        if not is_offered:
            continue
        if not has_query:
            _apply(program, room, group.query, 0, room.summary, query)
            has_query = True
        _apply(program, room, group.query + 1, item, query, key)
        for unit in range(program.layers[group.query].outputs):
            key[unit] += query[unit]
        _apply(program, room, group.query + 2, 0, key, mixed)
        _apply(program, room, group.query + 3, 0, mixed, key)
        for pick in range(group.picks):
            if actions[pick] < len(mask):
                logits[actions[pick]] += key[pick]


def _logits(program: _Program, room: _Room, observations: Any, masks: Any, logits: Any) -> None:
    for row in range(len(masks)):
        for column in range(len(program.gains)):
            room.inputs[column] = observations[row, column] * program.gains[column]
        _summarise(program, room)
        _apply(program, room, program.depth + 1, 0, room.summary, room.first)
        copy_row(logits[row], room.first[: logits.shape[1]])
        for group in program.groups:
            _point(program, room, group, masks[row], logits[row])


_VECTOR, _MATRIX = array_of(np.float32), array_of(np.float32, 2)
_LOGITS = Kernel(
    _logits,
    (
        _Program(int, _VECTOR, array_of(_LAYER), array_of(_GROUP), array_of(np.int32), _VECTOR),
        _Room(*[_VECTOR] * len(_Room._fields))._replace(rows=array_of(np.int64)),
        _MATRIX,
        array_of(np.int8, 2),
        _MATRIX,
    ),
    "a trained agent's network",
)
