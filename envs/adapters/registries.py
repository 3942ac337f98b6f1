"""Enters a game in PettingZoo's and Gymnasium's registries."""

import gymnasium
import pettingzoo


def enter(name: str, version: int, simultaneous: bool) -> None:
    """Register a game under the id `astrozoo/NAME-vVERSION`."""
    env_id, kwargs = f"astrozoo/{name}-v{version}", {"game": name}
    if env_id in gymnasium.registry:
        return
    pettingzoo.register("aec", env_id, "astrozoo.envs:make", kwargs=kwargs)
    if simultaneous:
        pettingzoo.register("parallel", env_id, "astrozoo.envs:make_parallel", kwargs=kwargs)
    # The entry points turn agents' names into opponents, which `envs` itself cannot. The env
    # checks its own input, and without wrappers `action_masks` stays within reach.
    gymnasium.register(
        env_id,
        entry_point="astrozoo.agents.single_seat:make_env",
        vector_entry_point="astrozoo.agents.single_seat:make_vector_env",
        order_enforce=False,
        disable_env_checker=True,
        kwargs=kwargs,
    )
