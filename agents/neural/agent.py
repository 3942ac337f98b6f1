"""The agent that plays from a network's logits, whether the network is saved or live."""

import copy
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...envs.core.compiler import Kernel, array_of
from ...envs.core.rng import mix
from ...envs.engine import Decisions, deal_keys
from ...envs.utils.errors import AstrozooError
from ...envs.utils.pickling import Picklable, Saved
from ...envs.utils.validation import Floats, Ints, seed_bits
from ..base import Agent
from ..sources import source_of
from .architecture import NetworkConfig, NetworkLayout, spec_for
from .live import model_contents
from .network import Network

Logits = Callable[[Floats, NDArray[np.int8]], Floats]
MAX_TEMPERATURE = 100
_AT_TEMPERATURE = " at temperature "
_ROWS_AT_ONCE = 2048


class NeuralAgent(Picklable, Agent):
    """Draws its actions from the softmax of a network's logits.

    Each draw is a hash of the agent's seed, the deal, the seat and the move, so it does not depend
    on how games are batched.

    Args:
        name: The agent's name in reports.
        game: The game that it plays.
        logits: A function from observations [N, F] and action masks [N, A] to logits [N, A].
        temperature: Divides the logits. At 0 the agent takes the action with the largest logit.
        seed: Seeds the draws.
    """

    # Whether the network takes the full observation. It gets its own kind, whatever the games' is.
    full = False

    _restored = ("name", "game", "logits", "temperature", "_seed")

    def __init__(self, name: str, game: str, logits: Logits, temperature: float, seed: int) -> None:
        super().__init__(name, game)
        self.logits, self.temperature, self._seed = logits, float(temperature), seed_bits(seed)

    def _save(self) -> Saved:
        saved = {"name": self.name, "game": self.game, "temperature": self.temperature}
        saved["seed"] = self._seed % 2**64
        network = getattr(self.logits, "__self__", None)
        if type(network) is not Network or self.logits != network.logits:
            return saved | {"logits": self.logits}
        return saved | {"network": network.layout.config.model_dump(), "arrays": network.arrays}

    def _restore(self, saved: Saved) -> None:
        name, game, logits = saved["name"], saved["game"], saved.get("logits")
        if logits is None:
            config = NetworkConfig.parse(saved["network"], "network key")
            spec = spec_for(game, len(saved["arrays"]["input_mean"]))
            logits = Network(NetworkLayout(config, spec), saved["arrays"]).logits
        NeuralAgent.__init__(self, name, game, logits, saved["temperature"], saved["seed"])

    @property
    def seed(self) -> int:
        """The seed of its random choices."""
        return self._seed

    def _contents(self) -> Iterator[object]:
        yield self.temperature, self.full
        if isinstance(network := getattr(self.logits, "__self__", None), Network):
            yield from (array for _, array in sorted(network.arrays.items()))
            yield network.layout and network.layout.config.model_dump_json()
        else:
            yield from (*model_contents(self.logits), *source_of(self.logits))

    def with_temperature(self, temperature: float) -> Self:
        """A copy of this agent that plays at another `temperature`, and says so in its name."""
        is_number = isinstance(temperature, Real) and not isinstance(temperature, bool)
        if not (is_number and 0 <= temperature <= MAX_TEMPERATURE):
            raise AstrozooError(
                f"temperature must be a number from 0 to {MAX_TEMPERATURE}, not {temperature!r}."
            )
        agent = copy.copy(self)
        agent.temperature = float(temperature)
        agent.name = f"{self.name.partition(_AT_TEMPERATURE)[0]}{_AT_TEMPERATURE}{temperature:g}"
        return agent

    def probabilities(self, decisions: Decisions) -> Floats:
        """The distribution from which the agent draws its action, in each of `decisions`.

        An agent at temperature 0 draws nothing. It gives the network's own distribution, as at
        temperature 1, and plays the likeliest action of it.

        Returns:
            float32[N, A], with 0 for illegal actions. A row sums to 1, or to 0 if its game is over.
        """
        self._check(decisions)
        chances = decisions.action_mask.astype(np.float32)
        for rows, mask, logits in self._choices(decisions):
            legal = np.where(mask, logits.astype(np.float64), -np.inf)
            weights = np.exp((legal - legal.max(axis=1, keepdims=True)) / (self.temperature or 1.0))
            chances[rows] = weights / weights.sum(axis=1, keepdims=True)
        return chances

    def _act(self, decisions: Decisions) -> Ints:
        actions: Ints = decisions.action_mask.argmax(axis=1)
        moments = deal_keys(decisions), decisions.seat, decisions.move
        for rows, mask, logits in self._choices(decisions):
            _PICK.run(logits, mask, rows, *moments, self._seed, self.temperature, actions)
        return actions

    def _choices(self, decisions: Decisions) -> Iterator[tuple[Ints, NDArray[np.int8], Floats]]:
        """The rows that have more than one legal action, in batches, with masks and logits."""
        masks = decisions.action_mask
        choices = np.flatnonzero(masks.sum(axis=1) > 1)
        for start in range(0, len(choices), _ROWS_AT_ONCE):
            rows = choices[start : start + _ROWS_AT_ONCE]
            mask = masks[rows]
            shown = decisions.full_observation if self.full else decisions.default_observation
            logits = self.logits(shown[rows], mask)
            yield rows, mask, np.require(logits, np.float32, ("C", "W"))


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
