"""Enters a game in PettingZoo's and Gymnasium's registries."""

from collections.abc import Mapping

import gymnasium
import pettingzoo

from ..core.task import Task, task_id, with_full_game


def enter(name: str, version: int, simultaneous: bool, tasks: Mapping[str, Task]) -> None:
    """Register a game under the id `astrozoo/NAME-vVERSION`, and its tasks under theirs."""
    env_id, kwargs = f"astrozoo/{name}-v{version}", {"game": name}
    if env_id not in gymnasium.registry:
        pettingzoo.register("aec", env_id, "astrozoo.envs:make", kwargs=kwargs)
        if simultaneous:
            pettingzoo.register("parallel", env_id, "astrozoo.envs:make_parallel", kwargs=kwargs)
    _enter_single_seat(env_id, kwargs)
    for task, settings in with_full_game(tasks).items():
        _enter_single_seat(task_id(name, task, settings.version), kwargs | {"task": task})


def _enter_single_seat(env_id: str, kwargs: dict[str, str]) -> None:
    # The env checks its own input, and without wrappers `action_masks` stays within reach.
    if env_id not in gymnasium.registry:
        gymnasium.register(
            env_id,
            entry_point="astrozoo.agents.single_seat:make_env",
            vector_entry_point="astrozoo.agents.single_seat:make_vector_env",
            order_enforce=False,
            disable_env_checker=True,
            kwargs=kwargs,
        )
