"""Trained policies as agents. Saved ones play in compiled code; only `training` needs torch."""

from functools import partial
from typing import Any

from ... import envs
from ...envs.utils.errors import AstrozooError
from .agent import NeuralAgent
from .live import is_narrow, normalizer_of, policy_logits
from .network import Network
from .weights import Weights


def trained_agent(name: str, weights: Weights, seed: int) -> NeuralAgent:
    """Make the agent that plays by saved weights, in compiled code."""
    label, layout = weights.label, weights.layout()
    logits = Network(layout, weights.arrays).logits
    agent = NeuralAgent(name, label.game, logits, label.temperature, seed)
    agent.full = layout.observation == "full"
    return agent


def model_agent(model: Any, game: str, seed: int = 0) -> NeuralAgent:
    """Make an agent of a live MaskablePPO model, which plays with its weights of the moment.

    As in the model's own `predict`, the policy is in evaluation mode and samples, unless it or the
    model has a `temperature` of 0. If the model's env has a `VecNormalize`, observations pass
    through it. A model whose observations were changed in any other way is refused.
    """
    name, policy = type(model).__name__, model.policy
    if not hasattr(getattr(policy, "action_dist", None), "apply_masking"):
        raise AstrozooError(f"A {name} model ignores action masks. Train a MaskablePPO model.")
    spec = require_spaces(model, game)
    scale = spec.observation_scale if is_narrow(model) else None
    logits = partial(policy_logits, policy, normalizer=normalizer_of(model, spec), scale=scale)
    temperature = getattr(policy, "temperature", getattr(model, "temperature", 1.0))
    agent = NeuralAgent(name, game, logits, temperature, seed)
    agent.full = spec.observation == "full"
    return agent


def require_spaces(model: Any, game: str) -> envs.GameSpec:
    """Refuse a Stable-Baselines3 model of another game. Return the spec of its observation."""
    spec, full = envs.spec(game), envs.spec(game, observation="full")
    theirs = model.observation_space.shape, model.action_space
    if theirs == (spec.observation_space.shape, spec.action_space):
        return spec
    if theirs != (full.observation_space.shape, full.action_space):
        raise AstrozooError(
            f"This model was not made for {spec.name}: it has observations of shape {theirs[0]} "
            f"and {theirs[1]}, not {spec.observation_space.shape} and {spec.action_space}."
        )
    return full


_model_logits = policy_logits  # its name in the pickles of release 0.1.0
