"""Muon: momentum whose steps are orthogonalised, so that rare features learn as fast as common.

torch's own Muon takes matrices alone, and works in bfloat16, which most processors emulate slowly.
"""

from typing import Any

import torch
from torch import Tensor

# A quintic that takes every singular value near to 1 in a few rounds, as torch.optim.Muon has it.
_QUINTIC, _ROUNDS = (3.4445, -4.775, 2.0315), 5
_ADAM_STEP = 0.2  # the usual size of Adam's steps, so that one learning rate serves both
_NARROWEST = 16


class Muon(torch.optim.Adam):
    """Adam whose steps in wide matrices are orthogonalised. Its state is Adam's."""

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        """Take one step."""
        wide = [
            (matrix, matrix.clone(), group)
            for group in self.param_groups
            for matrix in group["params"]
            if matrix.grad is not None and _is_wide(matrix)
        ]
        loss = super().step(closure)
        for matrix, start, group in wide:
            ahead = matrix.grad.lerp(self.state[matrix]["exp_avg"], group["betas"][0])
            size = group["lr"] * _ADAM_STEP * max(matrix.shape) ** 0.5
            torch.add(start, orthogonalised(ahead), alpha=-size, out=matrix)
        return loss


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with its singular values near 1, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    linear, cubic, quintic = _QUINTIC
    matrix = matrix / matrix.norm().clamp(min=1e-12)
    for _ in range(_ROUNDS):
        gram = matrix @ matrix.T
        higher = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, higher, matrix, beta=linear)
    return matrix


def _is_wide(array: Tensor) -> bool:
    return array.ndim == 2 and min(array.shape) >= _NARROWEST
