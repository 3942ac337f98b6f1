"""The network's arithmetic. It runs on NumPy, and training runs the same steps on torch."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .architecture import NO_ITEM, Items, Levels, NetworkLayout

NORM_EPSILON = 1e-5
_SCALING = ("input_mean", "input_gain")
Array = Any  # a NumPy array, or in training a tensor


class Network:
    """Computes logits and values from observations.

    The methods from `array` on are the NumPy operations, which the torch subclass replaces.

    Args:
        layout: The network's shape in one game.
        arrays: Its weights, by the names of `layout.shapes()`.
    """

    def __init__(self, layout: NetworkLayout, arrays: Mapping[str, Array]) -> None:
        self.layout, self.arrays = layout, arrays

    def logits(self, observation: Array, mask: Array) -> Array:
        """[N, A]. Only the logits of actions that the mask allows have a meaning."""
        return self.logits_and_summary(observation, mask)[0]

    def logits_and_summary(self, observation: Array, mask: Array) -> tuple[Array, Array]:
        """The logits, and the trunk's output for `value`."""
        inputs, summary = self.encode(observation)
        rows, actions = np.divmod(np.flatnonzero(np.asarray(mask, np.bool_)), self.layout.outputs)
        cells, scores = [], []
        for number, items in enumerate(self.layout.groups):
            # Few items can be picked at a time, so only those are scored.
            owners, count = items.item_of[actions], len(items.actions)
            wanted = np.zeros(len(mask) * count, np.bool_)
            wanted[(rows * count + owners)[owners != NO_ITEM]] = True
            if (offered := np.flatnonzero(wanted)).size:
                picks = items.actions[offered % count]
                real = np.flatnonzero(picks < self.layout.outputs)
                cells.append((offered[:, None] // count * self.layout.outputs + picks).flat[real])
                found = self._point(f"group{number}", items, offered, inputs, summary)
                scores.append(self.rows(found.reshape(-1), real))
        logits = self.to_float32(self.linear("logits", summary))
        return (self.add_at(logits, cells, scores) if cells else logits), summary

    def encode(self, observation: Array) -> tuple[Array, Array]:
        """The standardised inputs, and the trunk's output."""
        layout = self.layout
        mean, gain = (self.to_compute_dtype(self.arrays[name]) for name in _SCALING)
        inputs = self.to_compute_dtype(observation) - mean
        inputs *= gain
        fixed = [inputs if len(layout.flat) == layout.inputs else self.columns(inputs, layout.flat)]
        fixed += self._levels(inputs, layout.levels.columns, layout.levels)
        pooled = []
        for number, items in enumerate(layout.groups):
            if items.group.pooled:
                count, features = items.columns.shape
                table = self.columns(inputs, items.columns.reshape(-1)).reshape(-1, features)
                encoded = self.relu(self.linear(f"group{number}_pool", table))
                pooled.append(encoded.reshape(-1, count, items.group.pooled).sum(1) * count**-0.5)
        hidden = self.linear_of_parts("trunk0", fixed, pooled)
        for number in range(1, layout.config.depth + 1):
            hidden = hidden + self.linear(f"trunk{number}", self.relu(self.norm(hidden)))
        return inputs, self.relu(self.norm(hidden))

    def value(self, summary: Array) -> Array:
        """[N, 1]: the critic's estimate of the return that it was trained on."""
        return self.to_float32(self.linear("value", self.relu(self.linear("critic", summary))))

    def _point(self, name: str, items: Items, offered: Any, inputs: Array, summary: Array) -> Array:
        """[offered, picks]: the scores of some items, each given as `row * items + item`."""
        count, chosen = len(items.actions), self.padded(offered)
        rows, picked = np.divmod(chosen, count)
        # Only the rows that have an item on offer need a query.
        asking, query_of = np.unique(rows, return_inverse=True)
        asking = self.padded(asking)
        inputs, summary = self.rows(inputs, asking), self.rows(summary, asking)
        context = [self.columns(inputs, items.context)] if items.context.size else []
        context += self._levels(inputs, items.context_levels.columns, items.context_levels)
        query = self.linear_of_parts(f"{name}_query", [summary], context)
        table = self.columns(inputs, items.columns.reshape(-1)).reshape(-1, items.columns.shape[1])
        nearby = (picked[:, None] + (0, *items.group.neighbours)) % count
        features = self.rows(table, (query_of[:, None] * count + nearby).reshape(-1))
        features = self.join(
            [features, *self._levels(features, items.levels.positions, items.levels)]
        )
        key = self.linear(f"{name}_key", features.reshape(len(chosen), -1))
        key += self.rows(self.to_compute_dtype(self.arrays[f"{name}_place"]), picked)
        key += self.rows(query, query_of)
        hidden = self.relu(self.linear(f"{name}_mix", self.relu(key)))
        return self.to_float32(self.linear(f"{name}_logits", hidden))

    def _levels(self, values: Array, positions: Any, levels: Levels) -> list[Array]:
        if not positions.size:
            return []
        mean, gain = (self.rows(self.arrays[name], levels.columns) for name in _SCALING)
        thresholds = self.to_compute_dtype((self.array(levels.thresholds) - mean) * gain)
        return [self.above(self.columns(values, positions), thresholds)]

    def array(self, values: Any) -> Array:
        """A NumPy array as an array of this backend."""
        return values

    def above(self, values: Array, thresholds: Array) -> Array:
        """1 where a value exceeds its threshold, and 0 elsewhere."""
        return (values > thresholds).astype(np.float32)

    def linear(self, name: str, inputs: Array) -> Array:
        """The linear layer of this name."""
        return inputs @ self.arrays[f"{name}_weight"].T + self.arrays[f"{name}_bias"]

    def linear_of_parts(self, name: str, left: list[Array], right: list[Array]) -> Array:
        """A linear layer over parts side by side, where only one side depends on the weights."""
        return self.linear(name, self.join([*left, *right]))

    def relu(self, values: Array) -> Array:
        """The rectifier. It may overwrite its input."""
        return np.maximum(values, 0)

    def norm(self, values: Array) -> Array:
        """Layer normalisation, with no learnt scale."""
        centred = values - values.mean(axis=1, keepdims=True)
        return centred / np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + NORM_EPSILON)

    def join(self, parts: list[Array]) -> Array:
        """The parts side by side."""
        return np.concatenate(parts, axis=1)

    def rows(self, values: Array, indices: Any) -> Array:
        """The rows at these indices."""
        return values.take(indices, axis=0)

    def columns(self, values: Array, indices: Any) -> Array:
        """The columns at these indices."""
        return values.take(indices, axis=1)

    def add_at(self, values: Array, cells: list[Any], amounts: list[Array]) -> Array:
        """The values with each of `amounts` added at some flat indices. It may overwrite them."""
        for indices, each in zip(cells, amounts, strict=True):
            values.reshape(-1)[indices] += each
        return values

    def padded(self, indices: Any) -> Any:
        """The indices, perhaps followed by more that only round up their number."""
        return indices

    def to_compute_dtype(self, values: Array) -> Array:
        """The values in the dtype of the hidden layers."""
        return values

    def to_float32(self, values: Array) -> Array:
        """The values in float32."""
        return values
