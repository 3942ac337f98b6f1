"""A live Stable-Baselines3 model: its logits, and the wrappers between it and the game."""

import contextlib
import copy
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np

from ...envs import GameSpec
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import Floats
from ..sources import source_of

_LIBRARIES = ("gymnasium.", "sb3_contrib.", "stable_baselines3.")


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
        logits: Floats = distribution.distribution.logits.detach().cpu().numpy()
    finally:
        policy.set_training_mode(was_training)
        policy.action_dist.distribution = None  # it holds a graph, which cannot be copied
    return logits


def model_contents(logits: Any) -> Iterator[object]:
    """The layers, weights and normalizer behind a `partial` of `policy_logits`, as they now are."""
    if getattr(logits, "func", None) is not policy_logits:
        return
    policy, normalizer = logits.args[0], logits.keywords.get("normalizer")
    yield from (policy, logits.keywords.get("scale"))
    yield from (tensor.cpu().double().numpy() for tensor in policy.state_dict().values())
    for kind in dict.fromkeys(map(type, policy.modules())):
        yield from source_of(kind)
    if normalizer is not None:
        yield from (normalizer.obs_rms.mean, normalizer.obs_rms.var)
        yield normalizer.clip_obs, normalizer.epsilon


def is_narrow(model: Any) -> bool:
    """Whether a model or a policy takes narrow observations."""
    return bool(np.issubdtype(model.observation_space.dtype, np.integer))


def normalizer_of(model: Any, spec: GameSpec) -> Any:
    """The `VecNormalize` of a model's observations, or None. Any other change to them is refused.

    A model that was saved has no env, but keeps the last observation that it saw.
    """
    normalizer = getattr(model, "_vec_normalize_env", None)
    seen, original = (getattr(model, name, None) for name in ("_last_obs", "_last_original_obs"))
    is_lost = normalizer is None and seen is None and original is not None
    if not getattr(normalizer, "norm_obs", False):
        normalizer = None
    raw = seen if normalizer is None else original
    if is_lost or (raw is not None and not _could_be_the_games(raw, spec, is_narrow(model))):
        cause = "This model was trained on transformed observations."
    elif wrapper := _changing_wrapper(getattr(model, "env", None)):
        cause = f"This model was trained behind {wrapper}, which changes what it sees or plays."
    else:
        return normalizer
    raise AstrozooError(
        f"{cause} For VecNormalize, load the model with env=VecNormalize.load(path, env). For "
        "another wrapper, write an object whose act(decisions) transforms decisions.observation."
    )


def _could_be_the_games(observations: Any, spec: GameSpec, narrow: bool) -> bool:
    """Whether observations are whole steps of the game's scale within [0, 1], with one phase."""
    scale = spec.observation_scale
    steps = observations if narrow else observations / scale
    in_range = np.abs(steps * scale - 0.5).max() < 0.501
    phases = steps[:, spec.layout["phase"].slice].sum(axis=1)
    return bool(in_range and np.abs(steps - np.rint(steps)).max() < 0.05 and phases.max() < 1.5)


def _changing_wrapper(env: Any) -> str | None:
    """The name of a wrapper around or within a vector env that changes observations or actions."""
    while env is not None:
        members = vars(env)
        if "remotes" in members:
            with contextlib.suppress(OSError, EOFError):  # it may have been closed
                for kind in gymnasium.ObservationWrapper, gymnasium.ActionWrapper:
                    if any(env.env_is_wrapped(kind)):
                        return f"an {kind.__name__}"
        inner = members.get("venv", members.get("env", next(iter(members.get("envs", ())), None)))
        is_own = inner is not None and not type(env).__module__.startswith(_LIBRARIES)
        is_meant = isinstance(env, gymnasium.ObservationWrapper)
        if isinstance(env, gymnasium.ActionWrapper) or (
            (is_own or is_meant) and _changes(env, inner, is_meant)
        ):
            return type(env).__name__
        env = inner
    return None


class _Probe:
    """Stands in for the env within a wrapper, and answers `reset` with what it was given."""

    def __init__(self, env: Any, answer: Any) -> None:
        self._env, self.reset = env, lambda *_, **__: copy.deepcopy(answer)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)


def _changes(wrapper: Any, inner: Any, in_doubt: bool) -> bool:
    """Whether a copy of a wrapper changes the observation of a `reset`, if it can be run."""
    is_single = isinstance(inner, gymnasium.Env)
    shape = (*(() if is_single else [inner.num_envs]), *inner.observation_space.shape)
    shown = np.random.default_rng(0).random(shape, np.float32)
    with contextlib.suppress(Exception):
        twin, probe = (
            object.__new__(type(wrapper)),
            _Probe(inner, (shown, {}) if is_single else shown),
        )
        shared = vars(wrapper).get("class_attributes")  # a `VecEnvWrapper`'s cannot be copied
        vars(twin).update(copy.deepcopy(vars(wrapper), {id(inner): probe, id(shared): shared}))
        return not np.array_equal(twin.reset()[0] if is_single else twin.reset(), shown)
    return in_doubt
