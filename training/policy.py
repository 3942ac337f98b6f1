"""The network of `agents.neural` as a Stable-Baselines3 policy."""

import inspect
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib.common.maskable.distributions import MaskableDistribution
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor, nn

from .. import envs
from ..agents.neural import require_spaces
from ..agents.neural.architecture import NetworkConfig, NetworkLayout
from ..agents.neural.live import is_narrow
from ..agents.neural.weights import Arrays
from ..agents.scripted import default_agent
from ..envs.core.rng import derive_seed
from ..envs.utils.errors import AstrozooError
from .network import TorchNetwork
from .run.config import read_recipe

_ILLEGAL = -1e8
# A flag that is seldom set is scaled as if it were set one time in ten.
_MIN_STD = 0.3
_SAMPLED_MOVES, _SAMPLE_EVERY = 1300, 13
# The inherited arguments that describe Stable-Baselines3's network, each with the values that say
# nothing: its default, and the form in which `save` stores that.
NETWORK_ARGUMENTS: dict[str, tuple[Any, ...]] = {
    "net_arch": (None, {"pi": [64, 64], "vf": [64, 64]}),
    "activation_fn": (nn.Tanh,),
    "ortho_init": (True,),
    "features_extractor_class": (FlattenExtractor,),
    "features_extractor_kwargs": (None, {}),
    "share_features_extractor": (True,),
}


class GamePolicy(MaskableActorCriticPolicy):
    """A policy built on a game's named fields: `MaskablePPO(GamePolicy, env, policy_kwargs=...)`.

    It reads the default or the full observation, whichever its env gives.
    When a new one first acts, it standardises its inputs over positions of scripted games.

    Args:
        game: The game's name.
        network: The keys of a `NetworkConfig`, or the recipe whose network to take. By default that
            is "ppo". That of "scratch" is smaller, and learns sooner with no teacher.
        temperature: It applies only when the model plays as an agent.
        *arguments, **settings: Those of `MaskableActorCriticPolicy`. Any that describe its network,
            such as `net_arch`, are refused, unless a subclass has a `_build` to use them.
    """

    _is_blank = False  # whether its inputs are yet to be standardised

    def __init__(
        self,
        *arguments: Any,
        game: str,
        network: Mapping[str, Any] | str | None = None,
        temperature: float = 1.0,
        **settings: Any,
    ) -> None:
        given = inspect.signature(MaskableActorCriticPolicy).bind_partial(*arguments).arguments
        given |= settings
        spaces = SimpleNamespace(**given)
        spec = require_spaces(spaces, game)
        if is_narrow(spaces):
            raise AstrozooError("GamePolicy reads float32 observations. Leave out narrow=True.")
        self.game, self.temperature = spec.name, temperature
        keys = "ppo" if network is None else network
        if isinstance(keys, str):
            keys = read_recipe(game, keys).get("network", {})
        self.layout = NetworkLayout(NetworkConfig.parse(keys, "network key"), spec)
        if type(self)._build is GamePolicy._build:
            _refuse_network_arguments(given)
        super().__init__(*arguments, **settings)

    def _build(self, lr_schedule: Schedule) -> None:
        self.arrays = nn.ParameterDict(
            {name: _initial(name, shape) for name, shape in self.layout.shapes().items()}
        )
        self._is_blank = True
        self.arrays.register_load_state_dict_post_hook(self._note_loaded)  # type: ignore[no-untyped-call]
        self.network = TorchNetwork(self.layout, self.arrays)  # type: ignore[arg-type]
        learnt = [each for each in self.arrays.values() if each.requires_grad]
        settings = {"lr": lr_schedule(1), **self.optimizer_kwargs}
        self.optimizer = self.optimizer_class(learnt, **settings)

    def _note_loaded(self, *_: Any) -> None:
        self._is_blank = False

    def _get_constructor_parameters(self) -> dict[str, Any]:
        own = {"network": self.layout.config.model_dump(), "temperature": self.temperature}
        return super()._get_constructor_parameters() | own | {"game": self.game}

    def export(self) -> Arrays:
        """A copy of the network's arrays."""
        return {name: each.detach().cpu().numpy().copy() for name, each in self.arrays.items()}

    def adopt(self, arrays: Arrays) -> None:
        """Load some or all of the network's `arrays`, as `export` gives them."""
        self._is_blank = False
        with torch.no_grad():
            for name, values in arrays.items():
                self.arrays[name].copy_(torch.tensor(values))

    def assess(self, observation: Any, masks: Any) -> tuple[Tensor, Tensor]:
        """Every action's log probability, [N, A], and the values, [N, 1], in one pass.

        Args:
            observation, masks: [N, F] and [N, A].
        """
        if masks is None:
            masks = np.ones((len(observation), self.layout.outputs), np.bool_)
        legal = torch.as_tensor(masks).reshape(len(observation), -1).bool().cpu()
        logits, summary = self.network.logits_and_summary(observation, legal.numpy())
        logits = logits.where(legal.to(logits.device), _ILLEGAL)
        return logits.log_softmax(dim=1), self.network.value(summary)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Choose actions. Returns them, the values and the actions' log probabilities.

        Args:
            obs, action_masks: [N, F] and [N, A].
            deterministic: Whether to take the likeliest action, and not to sample.
        """
        if self._is_blank:
            sample = _sample_observations(self.game, self.layout.observation)
            self.adopt(input_scaling(self.layout, sample))
        log_probs, values = self.assess(obs, action_masks)
        actions = log_probs.argmax(dim=1, keepdim=True) if deterministic else _sample(log_probs)
        return actions[:, 0], values, log_probs.gather(1, actions)[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The values, the log probabilities of the given actions, and the entropies.

        Args:
            obs, actions, action_masks: [N, F], [N] and [N, A].
        """
        log_probs, values = self.assess(obs, action_masks)
        return values, log_probs.gather(1, actions.reshape(-1, 1))[:, 0], entropy(log_probs)

    def get_distribution(self, obs: Any, action_masks: Any = None) -> MaskableDistribution:
        """The distribution, for each of `obs`, over the actions that `action_masks` allows."""
        distribution = self.action_dist.proba_distribution(self.assess(obs, action_masks)[0])
        distribution.apply_masking(action_masks)
        return distribution

    def predict_values(self, obs: Any) -> Tensor:
        """The critic's values of `obs`, [N, 1]."""
        values: Tensor = self.network.value(self.network.encode(obs)[1])
        return values


def input_scaling(layout: NetworkLayout, sample: NDArray[np.float32]) -> Arrays:
    """The arrays that standardise each input over some observations, alike for a group's items."""
    mean, std = sample.mean(axis=0, dtype=np.float64), sample.std(axis=0, dtype=np.float64)
    for items in layout.groups:
        pooled = sample[:, items.columns].reshape(-1, items.columns.shape[1])
        mean[items.columns] = pooled.mean(axis=0, dtype=np.float64)
        std[items.columns] = pooled.std(axis=0, dtype=np.float64)
    least = _MIN_STD / np.sqrt(layout.spans)
    # An input that never varied, such as an option, must not loom large when it does.
    gain = np.where(std > 1e-6, 1 / np.maximum(std, least), 1.0)
    return {"input_mean": mean.astype(np.float32), "input_gain": gain.astype(np.float32)}


def _sample_observations(game: str, observation: str) -> NDArray[np.float32]:
    """Observations from all stages of the default bot's games."""
    batch = envs.make_batch(game, 64, keep_log=False, observation=observation)
    bot = default_agent(game)
    step, sample = batch.reset(seed=derive_seed(0, "input scaling")), []
    for count in range(_SAMPLED_MOVES):
        step = batch.step(bot.act(batch.decisions()))
        if count % _SAMPLE_EVERY == 0:
            sample.append(step.observation)
    return np.concatenate(sample)


def _refuse_network_arguments(given: Mapping[str, Any]) -> None:
    for name, neutral in NETWORK_ARGUMENTS.items():
        if name in given and given[name] not in neutral:
            raise AstrozooError(
                f"GamePolicy builds its own network, and cannot use {name}. Describe that network "
                'with policy_kwargs={"network": {...}}, or use "MlpPolicy".'
            )


def entropy(log_probs: Tensor) -> Tensor:
    """The entropy of each row. `softmax` is many times faster than `exp` on masked actions."""
    return -(log_probs.softmax(dim=1) * log_probs).sum(dim=1)


def _sample(log_probs: Tensor) -> Tensor:
    """Draw an action for each row, with one random number where `multinomial` needs many."""
    totals = log_probs.softmax(dim=1).cumsum(dim=1)
    draws = (1 - torch.rand_like(totals[:, -1:])) * totals[:, -1:]
    return torch.searchsorted(totals, draws)


def _initial(name: str, shape: tuple[int, ...]) -> nn.Parameter:
    if name.startswith("input_"):
        return nn.Parameter(torch.full(shape, float(name == "input_gain")), requires_grad=False)
    if not name.endswith("_weight"):
        return nn.Parameter(torch.zeros(shape))
    # Small last layers start the policy near uniform, and the value near zero.
    gain = 0.01 if name.endswith(("logits_weight", "value_weight")) else 1.0
    return nn.Parameter(torch.randn(shape) * gain / max(shape[1], 1) ** 0.5)
