"""An agent that plays from logits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...envs.core.compiler import Kernel, array_of
from ...envs.core.rng import mix
from ...envs.engine import Decisions
from ...envs.utils.validation import Ints, seed_bits
from ..base import Agent

Floats = NDArray[np.float32]
Logits = Callable[[Floats, NDArray[np.int8]], Floats]
_ROWS_AT_ONCE = 2048


class NeuralAgent(Agent):
    """Samples from `logits(observation, action_mask)`; at temperature 0 it takes the top action.

    Its luck is a hash of its seed, the deal, the seat and the move, however games are batched.
    """

    def __init__(self, name: str, game: str, logits: Logits, temperature: float, seed: int) -> None:
        super().__init__(name, game)
        self.logits, self.temperature, self._seed = logits, float(temperature), seed_bits(seed)

    def _act(self, decisions: Decisions) -> Ints:
        masks = decisions.action_mask
        actions: Ints = masks.argmax(axis=1)
        choices = np.flatnonzero(masks.sum(axis=1) > 1)
        for start in range(0, len(choices), _ROWS_AT_ONCE):
            rows = choices[start : start + _ROWS_AT_ONCE]
            mask = masks[rows]
            logits = np.require(
                self.logits(decisions.observation[rows], mask), np.float32, ("C", "W")
            )
            moments = decisions.deal, decisions.seat, decisions.move
            _PICK.run(logits, mask, rows, *moments, self._seed, self.temperature, actions)
        return actions


def _pick(
    logits: Any,
    masks: Any,
    rows: Any,
    deals: Any,
    seats: Any,
    moves: Any,
    seed: int,
    temperature: float,
    actions: Any,
) -> None:
    """The largest logit after Gumbel noise, which is a draw from their softmax."""
    for index in range(len(rows)):
        row, best = rows[index], -np.inf
        key = mix(mix(mix(seed, deals[row]), seats[row]), moves[row])
        for action in range(masks.shape[1]):
            if masks[index, action]:
                draw = ((mix(key, action) & (2**52 - 1)) + 0.5) / 2**52
                worth = logits[index, action] - temperature * np.log(-np.log(draw))
                if worth > best:
                    best, actions[row] = worth, action


_INTS = array_of(np.int64)
_PICK = Kernel(
    _pick,
    (array_of(np.float32, 2), array_of(np.int8, 2), _INTS, _INTS, _INTS, _INTS, int, float, _INTS),
    "a trained agent's choice",
)
