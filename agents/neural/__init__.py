"""Trained policies. They play on NumPy alone; only `training` needs torch."""

from functools import partial
from pathlib import Path
from typing import Any

from ... import envs
from ...envs.utils.errors import AstrozooError
from .agent import Floats, NeuralAgent
from .architecture import NetworkLayout
from .network import Network
from .weights import Weights, pretrained_weights


def pretrained_agent(game: str, seed: int = 0) -> NeuralAgent:
    """The trained agent that comes with the package."""
    return _agent("pretrained", pretrained_weights(game), seed)


def load_agent(path: Path, game: str, seed: int = 0) -> NeuralAgent:
    """The agent of a run folder or a weights file."""
    return _agent(str(path), Weights.read(path, game), seed)


def model_agent(model: Any, game: str, seed: int = 0) -> NeuralAgent:
    """A live MaskablePPO model. It samples, unless its policy has a `temperature` of 0."""
    name, policy = type(model).__name__, model.policy
    if not hasattr(getattr(policy, "action_dist", None), "apply_masking"):
        raise AstrozooError(f"A {name} model ignores action masks. Train a MaskablePPO model.")
    require_spaces(model, game)
    temperature = getattr(policy, "temperature", 1.0)
    return NeuralAgent(name, game, partial(_model_logits, policy), temperature, seed)


def require_spaces(model: Any, game: str) -> None:
    """Refuse a Stable-Baselines3 model that was made for another game."""
    spec = envs.spec(game)
    theirs = model.observation_space.shape, model.action_space
    if theirs != (spec.observation_space.shape, spec.action_space):
        raise AstrozooError(
            f"This model was not made for {spec.name}: it has observations of shape {theirs[0]} "
            f"and {theirs[1]}, not {spec.observation_space.shape} and {spec.action_space}."
        )


def _agent(name: str, weights: Weights, seed: int) -> NeuralAgent:
    label = weights.label
    network = Network(NetworkLayout(label.network, envs.spec(label.game)), weights.arrays)
    return NeuralAgent(name, label.game, network.logits, label.temperature, seed)


def _model_logits(policy: Any, observation: Floats, mask: Any) -> Floats:
    distribution = policy.get_distribution(policy.obs_to_tensor(observation)[0], mask)
    logits: Floats = distribution.distribution.logits.detach().cpu().numpy()
    return logits
