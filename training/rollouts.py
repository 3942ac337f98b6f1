"""A rollout buffer that copies as little as it can."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer


class Rollouts(MaskableRolloutBuffer):
    """Reuses its memory, and keeps observations in the network's precision and masks as flags."""

    def __init__(self, *arguments: Any, precision: torch.dtype, **settings: Any) -> None:
        self._precision = precision
        self._seen = self._legal = torch.empty(0)
        super().__init__(*arguments, **settings)

    def reset(self) -> None:
        if not self._seen.numel():
            super().reset()
            self._seen = torch.empty(self.observations.shape, dtype=self._precision)
            self._legal = torch.empty(self.action_masks.shape, dtype=torch.bool)
            del self.observations, self.action_masks
        self.pos, self.full = 0, False

    def add(self, *step: Any, action_masks: Any = None, **_: Any) -> None:
        observations, actions, rewards, starts, values, log_probs = step
        self._seen[self.pos] = torch.from_numpy(observations)
        self._legal[self.pos] = torch.from_numpy(action_masks.view(np.bool_))
        self.actions[self.pos], self.rewards[self.pos] = actions, rewards
        self.episode_starts[self.pos] = starts
        self.values[self.pos], self.log_probs[self.pos] = values.numpy()[:, 0], log_probs.numpy()
        self.pos += 1
        self.full = self.pos == self.buffer_size

    def steps(self) -> dict[str, torch.Tensor]:
        """A row for each step. Their order does not matter, so they are left as they lie."""
        names = "actions", "log_probs", "advantages", "returns"
        arrays = {name: torch.from_numpy(getattr(self, name)) for name in names}
        arrays |= {"observations": self._seen, "action_masks": self._legal}
        return {
            name: each.reshape(self.buffer_size * self.n_envs, -1) for name, each in arrays.items()
        }
