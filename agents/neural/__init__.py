"""Trained policies as agents. Saved ones play in compiled code; only `training` needs torch."""

import warnings
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from ... import envs
from ...envs.utils.errors import AstrozooError
from .agent import NeuralAgent
from .architecture import NetworkLayout
from .network import Floats, Network
from .weights import Weights, pretrained_weights


def pretrained_agent(game: str, seed: int = 0, version: str | None = None) -> NeuralAgent:
    """Make the trained agent that comes with the package.

    Args:
        game: The game's name.
        seed: Seeds the agent's draws.
        version: The weights to use, such as "v0". By default they are the latest.
    """
    name = "pretrained" if version is None else f"pretrained:{version}"
    return _agent(name, pretrained_weights(game, version), seed)


def load_agent(path: Path, game: str, seed: int = 0) -> NeuralAgent:
    """Make the agent of a run folder or a weights file."""
    return _agent(str(path), Weights.read(path, game), seed)


def model_agent(model: Any, game: str, seed: int = 0) -> NeuralAgent:
    """Make an agent of a live MaskablePPO model, which plays with its weights of the moment.

    As in the model's own `predict`, the policy is in evaluation mode and samples, unless it or the
    model has a `temperature` of 0. If the model's env has a `VecNormalize`, observations pass
    through it.
    """
    name, policy = type(model).__name__, model.policy
    if not hasattr(getattr(policy, "action_dist", None), "apply_masking"):
        raise AstrozooError(f"A {name} model ignores action masks. Train a MaskablePPO model.")
    full = require_spaces(model, game, allow_full=True)
    spec = envs.spec(game, observation="full" if full else "default")
    scale = spec.observation_scale if _is_narrow(model) else None
    logits = partial(policy_logits, policy, normalizer=_normalizer_of(model), scale=scale)
    temperature = getattr(policy, "temperature", getattr(model, "temperature", 1.0))
    agent = NeuralAgent(name, game, logits, temperature, seed)
    agent.full = full
    return agent


def require_spaces(model: Any, game: str, allow_full: bool = False) -> bool:
    """Refuse a Stable-Baselines3 model of another game. Say whether it takes full observations."""
    spec, full = envs.spec(game), envs.spec(game, observation="full")
    theirs = model.observation_space.shape, model.action_space
    if _is_narrow(model) and not allow_full:
        raise AstrozooError("GamePolicy reads float32 observations. Leave out narrow=True.")
    if theirs == (spec.observation_space.shape, spec.action_space):
        return False
    if theirs != (full.observation_space.shape, full.action_space):
        raise AstrozooError(
            f"This model was not made for {spec.name}: it has observations of shape {theirs[0]} "
            f"and {theirs[1]}, not {spec.observation_space.shape} and {spec.action_space}."
        )
    if not allow_full:
        raise AstrozooError(
            'GamePolicy reads the default observation. With observation="full", train "MlpPolicy" '
            "or a policy of your own."
        )
    return True


def _is_narrow(model: Any) -> bool:
    return bool(np.issubdtype(model.observation_space.dtype, np.integer))


def _agent(name: str, weights: Weights, seed: int) -> NeuralAgent:
    label = weights.label
    network = Network(NetworkLayout(label.network, envs.spec(label.game)), weights.arrays)
    return NeuralAgent(name, label.game, network.logits, label.temperature, seed)


def _normalizer_of(model: Any) -> Any:
    """A model's `VecNormalize`, or None. Any other change to its observations is reported."""
    env, normalizer = getattr(model, "env", None), getattr(model, "_vec_normalize_env", None)
    # A saved model keeps the last observation that it saw, and a game's own lie in [0, 1].
    last_seen = None if _is_narrow(model) else getattr(model, "_last_obs", None)
    remedy = (
        "For VecNormalize, load the model with env=VecNormalize.load(path, env). For another "
        "wrapper, write an object whose act(decisions) transforms decisions.observation."
    )
    if normalizer is None and last_seen is not None and np.abs(last_seen - 0.5).max() > 0.501:
        raise AstrozooError(f"This model was trained on transformed observations. {remedy}")
    lost_normalizer = normalizer is None and getattr(model, "_last_original_obs", None) is not None
    if lost_normalizer or _has_observation_wrapper(env):
        warnings.warn(
            f"This model was trained behind a wrapper, and will play without it. {remedy}",
            stacklevel=2,
        )
    return normalizer


def _has_observation_wrapper(env: Any) -> bool:
    try:
        return env is not None and any(env.env_is_wrapped(gymnasium.ObservationWrapper))
    except (OSError, EOFError):  # a `SubprocVecEnv` that was closed after training cannot be asked
        return False


def policy_logits(
    policy: Any, observation: Floats, mask: Any, normalizer: Any = None, scale: Any = None
) -> Floats:
    """The logits of a MaskablePPO policy in evaluation mode. Its mode is then put back.

    A policy that learnt from narrow observations needs their `scale`.
    """
    if scale is not None:
        observation = np.rint(observation / scale)
    if normalizer is not None:
        observation = normalizer.normalize_obs(observation)
    was_training = policy.training
    policy.set_training_mode(False)
    try:
        distribution = policy.get_distribution(policy.obs_to_tensor(observation)[0], mask)
    finally:
        policy.set_training_mode(was_training)
    logits: Floats = distribution.distribution.logits.detach().cpu().numpy()
    return logits


_model_logits = policy_logits  # its name in the pickles of release 0.1.0
