"""The value network in torch, and one pass of its training.

A feature's row of the embedding is the sum of one *increment* for each level that it reaches.
That is the same as "at least k" flags, so neighbouring levels share what is learnt. Most of an
increment is the feature's *slope*, which all its levels share. It lies in level 0's unused row.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from ...agents.expert.network import NARROW, WIDE, ValueLayout
from ...envs.core import scratch
from ...envs.core.compiler import Kernel, array_of
from ...envs.utils.validation import Floats

# The compiled first layer wraps around at ±32. A unit that only serves as a switch would grow past
# that, so what lies beyond this is a loss.
_SAFE_SUM = 16.0
Positions = tuple[NDArray[np.int8], Floats]  # levels and targets, at tables of one size


def _embed(
    increments: Any, scales: Any, offsets: Any, levels: Any, embedding: Any, out: Any
) -> None:
    for feature in range(len(offsets) - 1):
        first, sums = offsets[feature], scratch(WIDE, np.float32)
        for row in range(first + 1, offsets[feature + 1]):
            for unit in range(WIDE):
                slope = scales[first] * increments[first, unit]
                sums[unit] += slope + scales[row] * increments[row, unit]
            for unit in range(WIDE):
                embedding[row, unit] = sums[unit]
    for sample in range(len(levels)):
        sums = scratch(WIDE, np.float32)
        for feature in range(len(offsets) - 1):
            if levels[sample, feature]:
                row = offsets[feature] + levels[sample, feature]
                for unit in range(WIDE):
                    sums[unit] += embedding[row, unit]
        for unit in range(WIDE):
            out[sample, unit] = sums[unit]


def _unembed(
    errors: Any, scales: Any, offsets: Any, levels: Any, shares: Any, gradient: Any
) -> None:
    """Write the increments' gradient for centred flags, and the flags' means into `shares`."""
    mean = scratch(WIDE, np.float32)
    for sample in range(len(levels)):
        error = scratch(WIDE, np.float32)
        for unit in range(WIDE):
            error[unit] = errors[sample, unit]
            mean[unit] += errors[sample, unit]
        for feature in range(len(offsets) - 1):
            if levels[sample, feature]:
                row = offsets[feature] + levels[sample, feature]
                shares[row] += 1
                for unit in range(WIDE):
                    gradient[row, unit] += error[unit]
    for feature in range(len(offsets) - 1):
        above, slope = scratch(WIDE, np.float32), scratch(WIDE, np.float32)
        first, count = offsets[feature], 0.0
        for row in range(offsets[feature + 1] - 1, first, -1):
            count += shares[row]
            share = shares[row] = np.float32(count / len(levels))
            shares[first] += share
            scale = scales[row]
            for unit in range(WIDE):
                above[unit] += gradient[row, unit]
                centred = above[unit] - share * mean[unit]
                gradient[row, unit] = scale * centred
                slope[unit] += centred
        for unit in range(WIDE):
            gradient[first, unit] = scales[first] * slope[unit]


_MATRIX, _VECTOR = array_of(np.float32, 2), array_of(np.float32)
_INPUTS = (_MATRIX, _VECTOR, array_of(np.int64), array_of(np.int8, 2))
_EMBED = Kernel(_embed, (*_INPUTS, _MATRIX, _MATRIX), "the expert's first layer")
_UNEMBED = Kernel(
    _unembed, (*_INPUTS, _VECTOR, _MATRIX), "the gradient of the expert's first layer"
)


class ValueModel(nn.Module):
    """The value network. Our own kernels run its sparse first layer and take its gradient."""

    def __init__(self, layout: ValueLayout) -> None:
        super().__init__()
        self._offsets = layout.offsets
        sizes = np.diff(layout.offsets)
        # A feature of many levels would otherwise learn many times as fast as a flag.
        self._scales = np.repeat(0.4 * (sizes - 1.0) ** -0.5, sizes).astype(np.float32)
        self._scales[layout.offsets[:-1]] = np.minimum(2.5 / (sizes - 1.0), 1)
        self._embedding = np.zeros((layout.rows, WIDE), np.float32)
        self._gradient = torch.zeros(layout.rows, WIDE)
        self.increments = nn.Parameter(torch.randn(layout.rows, WIDE) * 0.3 * layout.inputs**-0.5)
        self.wide_bias = nn.Parameter(torch.zeros(WIDE))
        self.narrow, self.out = nn.Linear(WIDE, NARROW), nn.Linear(NARROW, 2)

    def first_layer(self, levels: NDArray[np.int8]) -> Floats:
        """Sum the embedding's rows that each sample's levels pick, into [N, WIDE]."""
        out = np.empty((len(levels), WIDE), np.float32)
        increments = self.increments.detach().numpy()
        _EMBED.run(increments, self._scales, self._offsets, levels, self._embedding, out)
        return out

    def arrays(self) -> dict[str, Floats]:
        """The weights as `agents.expert` reads them."""
        self.first_layer(np.zeros((0, 0), np.int8))
        tensors = {
            "wide_bias": self.wide_bias,
            "narrow_weight": self.narrow.weight.T,
            "narrow_bias": self.narrow.bias,
            "out_weight": self.out.weight,
            "out_bias": self.out.bias,
        }
        named = {name: tensor.detach().numpy().copy() for name, tensor in tensors.items()}
        return {"embedding": self._embedding.copy(), **named}

    def adopt(self, arrays: Mapping[str, Floats]) -> None:
        """Load weights in the form that `arrays` gives."""
        steps, firsts = np.diff(arrays["embedding"], axis=0, prepend=0), self._offsets[:-1]
        sizes = np.diff(self._offsets)
        slopes = arrays["embedding"][self._offsets[1:] - 1] / (sizes - 1)[:, None]
        steps -= np.repeat(slopes, sizes, axis=0)
        steps[firsts] = slopes
        state = {
            "increments": steps / self._scales[:, None],
            "wide_bias": arrays["wide_bias"],
            "narrow.weight": arrays["narrow_weight"].T,
            "narrow.bias": arrays["narrow_bias"],
            "out.weight": arrays["out_weight"],
            "out.bias": arrays["out_bias"],
        }
        self.load_state_dict({name: torch.tensor(each) for name, each in state.items()})

    def learn(
        self, optimizer: torch.optim.Optimizer, batch: Sequence[Positions], gain_weight: float
    ) -> tuple[float, float]:
        """Take a gradient step on some positions, and return the losses of chances and of gains.

        Inputs are centred on this batch, so nothing is learnt of a feature that is constant in it.
        """
        flat = np.concatenate([levels.reshape(-1, levels.shape[2]) for levels, _ in batch])
        sums = torch.from_numpy(self.first_layer(flat)).requires_grad_()
        wide = sums + self.wide_bias
        hidden = self.narrow(wide.relu()).relu()
        logits, gains = self.out(hidden).unbind(1)
        wanted = torch.from_numpy(np.concatenate([targets.reshape(-1, 2) for _, targets in batch]))
        shapes = [targets.shape[:2] for _, targets in batch]
        tables = zip(logits.split([rows * seats for rows, seats in shapes]), shapes, strict=True)
        chances = torch.cat([each.view(shape).log_softmax(1).flatten() for each, shape in tables])
        chance_loss = nn.functional.kl_div(chances, wanted[:, 0], reduction="sum")
        chance_loss = chance_loss / sum(rows for rows, _ in shapes)
        gain_loss = nn.functional.mse_loss(gains, wanted[:, 1])
        optimizer.zero_grad()
        excess = nn.functional.softshrink(wide, _SAFE_SUM).square().mean()
        (chance_loss + gain_loss * gain_weight + excess).backward()  # type: ignore[no-untyped-call]
        assert sums.grad is not None
        shares, self.increments.grad = np.zeros_like(self._scales), self._gradient.zero_()
        errors, gradient = sums.grad.numpy(), self._gradient.numpy()
        _UNEMBED.run(errors, self._scales, self._offsets, flat, shares, gradient)
        with torch.no_grad():
            # The bias makes up for the step's effect on the mean sample, which centres the inputs.
            means = torch.from_numpy(shares * self._scales)
            before = means @ self.increments
            optimizer.step()
            self.wide_bias.add_(before - means @ self.increments)
        return chance_loss.item(), gain_loss.item()
