"""A user's own MaskablePPO policy in place of the recipe's network."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.save_util import load_from_zip_file

from ...envs.utils.errors import AstrozooError
from ...envs.utils.text import find
from ..policy import NETWORK_ARGUMENTS, GamePolicy

# The arguments of `GamePolicy` that a config has keys for.
_CONFIG_KEYS = ("game", "network", "temperature")
# The attribute of a saved model that holds `policy_kwargs` as the user gave them.
GIVEN_KWARGS = "given_policy_kwargs"


@dataclass(frozen=True)
class PolicySpec:
    """A policy class with its keyword arguments. The default is the recipe's network."""

    policy_class: type[MaskableActorCriticPolicy] = GamePolicy
    kwargs: Mapping[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str | None:
        """How `config.json` records the policy, or None for the default. It is never imported."""
        if self.policy_class is GamePolicy and not self.kwargs:
            return None
        arguments = ", ".join(f"{key}={_spelt(self.kwargs[key])}" for key in sorted(self.kwargs))
        return f"{self.policy_class.__name__}({arguments})"

    @classmethod
    def from_zip(cls, path: Path) -> "PolicySpec":
        """Read the policy of a run's `model.zip`. This runs the pickles in it."""
        try:
            data = load_from_zip_file(path, device="cpu")[0] or {}
            return cls(data["policy_class"], data[GIVEN_KWARGS])
        except Exception as error:
            raise AstrozooError(
                f"Cannot read the policy from {path}: {error!r}. Give policy and policy_kwargs."
            ) from error


def parse_policy(policy: Any, policy_kwargs: Any) -> tuple[PolicySpec | None, dict[str, Any]]:
    """Check the arguments `policy` and `policy_kwargs` of `train`.

    Returns:
        The policy, or None if neither was given, and the config keys that they stand for.
    """
    if policy is None and policy_kwargs is None:
        return None, {}
    if not isinstance(policy_kwargs, Mapping | None):
        raise AstrozooError(f"policy_kwargs must be a dict, not {type(policy_kwargs).__name__}.")
    kwargs = dict(policy_kwargs or {})
    if policy is None:
        policy = "MlpPolicy" if kwargs.keys() & NETWORK_ARGUMENTS.keys() else GamePolicy
    if isinstance(policy, str):
        known = {"GamePolicy": GamePolicy, **MaskablePPO.policy_aliases}
        policy = known[find(policy, known, "policy")]
    if not (isinstance(policy, type) and issubclass(policy, MaskableActorCriticPolicy)):
        raise AstrozooError(
            'policy must be "MlpPolicy" or a subclass of sb3-contrib\'s MaskableActorCriticPolicy, '
            f"not {_spelt(policy)}. A feature extractor goes in "
            'policy_kwargs={"features_extractor_class": ...}.'
        )
    own = _CONFIG_KEYS if issubclass(policy, GamePolicy) else ()
    keys = {key: kwargs.pop(key) for key in own if key in kwargs}
    spec = PolicySpec(policy, kwargs)
    return spec, {key: keys[key] for key in keys if keys[key] is not None} | {"policy": spec.name}


def _spelt(value: Any) -> str:
    """An argument as text that is the same in every process, as `repr` often is not."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(sorted(f"{key}: {_spelt(value[key])}" for key in value)) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_spelt, value)) + "]"
    if isinstance(value, str | int | float | None):
        return repr(value)
    return str(getattr(value, "__name__", f"<{type(value).__name__}>"))
