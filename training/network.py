"""The policy network on torch, for learning. `agents.neural.network` plays it in compiled code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..agents.neural.architecture import NO_ITEM, Items, Levels, NetworkLayout
from ..agents.neural.network import NORM_EPSILON

_MIN_ROWS = 16
_MIN_RUN = 8
_SCALING = ("input_mean", "input_gain")


class TorchNetwork:
    """Computes logits and values from observations, with hidden layers in `precision`.

    Args:
        layout: The network's shape in one game.
        arrays: Its weights, by the names of `layout.shapes()`.
    """

    precision = torch.float32

    def __init__(self, layout: NetworkLayout, arrays: Mapping[str, Tensor]) -> None:
        self.layout, self.arrays = layout, arrays

    def logits_and_summary(self, observation: Tensor, mask: Any) -> tuple[Tensor, Tensor]:
        """The logits, [N, A], of which only the legal ones count, and the trunk's output."""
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
                scores.append(self._rows(found.reshape(-1), real))
        logits = self._linear("logits", summary).float()
        if cells:
            indices = self._tensor(np.concatenate(cells))
            logits = logits.reshape(-1).index_add(0, indices, torch.cat(scores)).view_as(logits)
        return logits, summary

    def encode(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        """The standardised inputs, and the trunk's output."""
        layout = self.layout
        mean, gain = (self._array(name) for name in _SCALING)
        inputs = observation.to(self.precision) - mean
        inputs *= gain
        is_whole = len(layout.flat) == layout.inputs
        fixed = [inputs if is_whole else self._columns(inputs, layout.flat)]
        fixed += self._levels(inputs, layout.levels.columns, layout.levels)
        pooled = []
        for number, items in enumerate(layout.groups):
            if items.group.pooled:
                count, features = items.columns.shape
                grid = self._columns(inputs, items.columns.reshape(-1)).reshape(-1, features)
                encoded = self._linear(f"group{number}_pool", grid).relu_()
                pooled.append(encoded.reshape(-1, count, items.group.pooled).sum(1) * count**-0.5)
        hidden = self._linear_of_parts("trunk0", fixed, pooled)
        for number in range(1, layout.config.depth + 1):
            hidden = hidden + self._linear(f"trunk{number}", _norm(hidden).relu_())
        return inputs, _norm(hidden).relu_()

    def value(self, summary: Tensor) -> Tensor:
        """[N, 1]: the critic's estimate of the return that it was trained on."""
        return self._linear("value", self._linear("critic", summary).relu_()).float()

    def _point(
        self, name: str, items: Items, offered: Any, inputs: Tensor, summary: Tensor
    ) -> Tensor:
        """[offered, picks]: the scores of some items, each given as `row * items + item`."""
        count, chosen = len(items.actions), self._padded(offered)
        rows, picked = np.divmod(chosen, count)
        # Only the rows that have an item on offer need a query.
        asking, query_of = np.unique(rows, return_inverse=True)
        asking = self._padded(asking)
        inputs, summary = self._rows(inputs, asking), self._rows(summary, asking)
        context = [self._columns(inputs, items.context)] if items.context.size else []
        context += self._levels(inputs, items.context_levels.columns, items.context_levels)
        query = self._linear_of_parts(f"{name}_query", [summary], context)
        grid = self._columns(inputs, items.columns.reshape(-1)).reshape(-1, items.columns.shape[1])
        nearby = (picked[:, None] + (0, *items.group.neighbours)) % count
        features = self._rows(grid, (query_of[:, None] * count + nearby).reshape(-1))
        features = _join([features, *self._levels(features, items.levels.positions, items.levels)])
        key = self._linear(f"{name}_key", features.reshape(len(chosen), -1))
        key += self._rows(self._array(f"{name}_place"), picked)
        key += self._rows(query, query_of)
        hidden = self._linear(f"{name}_mix", key.relu_()).relu_()
        return self._linear(f"{name}_logits", hidden).float()

    def _levels(self, values: Tensor, positions: Any, levels: Levels) -> list[Tensor]:
        if not positions.size:
            return []
        mean, gain = (self._rows(self.arrays[name], levels.columns) for name in _SCALING)
        thresholds = ((self._tensor(levels.thresholds) - mean) * gain).to(self.precision)
        values = self._columns(values, positions)
        return [torch.gt(values, thresholds, out=torch.empty_like(values))]

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self._array(f"{name}_weight"), self._array(f"{name}_bias"))

    def _linear_of_parts(self, name: str, left: list[Tensor], right: list[Tensor]) -> Tensor:
        """A linear layer over parts side by side, where only one side depends on the weights."""
        if not (left and right and torch.is_grad_enabled()):
            return self._linear(name, _join([*left, *right]))
        # Kept apart, the side that comes straight from the observation is spared a gradient.
        first, second = _join(left), _join(right)
        weights = torch.split(self._array(f"{name}_weight"), [first.shape[1], second.shape[1]], 1)
        outputs = functional.linear(first, weights[0], self._array(f"{name}_bias"))
        return outputs.addmm_(second, weights[1].T)

    def _array(self, name: str) -> Tensor:
        return self.arrays[name].to(self.precision)

    def _tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.arrays["input_mean"].device)

    def _rows(self, values: Tensor, indices: Any) -> Tensor:
        return values.index_select(0, self._tensor(indices))

    def _columns(self, values: Tensor, indices: Any) -> Tensor:
        # Copying runs of neighbouring columns is faster than gathering them singly.
        breaks = np.flatnonzero(indices[1:] != indices[:-1] + 1) + 1
        if len(indices) < _MIN_RUN * len(breaks) or not indices.size:
            return values.gather(1, self._tensor(indices).expand(len(values), -1))
        return _join([values[:, run[0] : run[-1] + 1] for run in np.split(indices, breaks)])

    def _padded(self, indices: Any) -> Any:
        """Pad the indices with zeros to one of a few lengths, if the precision is bfloat16."""
        # Each new shape costs the bfloat16 kernels a compile, so keep to four sizes an octave.
        if self.precision == torch.float32:
            return indices
        unit = max(1 << max(len(indices).bit_length() - 3, 0), _MIN_ROWS)
        return np.concatenate([indices, np.zeros(-len(indices) % unit, np.int64)])


def _norm(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[1:], eps=NORM_EPSILON)


def _join(parts: list[Tensor]) -> Tensor:
    return torch.cat(parts, dim=1) if len(parts) > 1 else parts[0]
