"""MaskablePPO over SubprocVecEnv: one seat against the scripted bot, on a round of the dice game.

`training.make_vec_env` is much faster. Use processes when your own wrappers need them.
"""

from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from astrozoo import arena

GAME = "empire_admiral_fleet"
OPTIONS: dict[str, Any] = {"max_rounds": 1}
STEPS = 8_000


def train(steps: int, seed: int = 0) -> MaskablePPO:
    env = make_vec_env(
        # Before the colon is the module that each process imports to register the id.
        f"astrozoo.envs:astrozoo/{GAME}-v0",
        n_envs=2,
        env_kwargs={"opponents": "scripted", "on_illegal": "raise", **OPTIONS},
        vec_env_cls=SubprocVecEnv,
    )
    model = MaskablePPO(
        "MlpPolicy", env, 3e-3, n_steps=256, batch_size=256, n_epochs=4, gamma=1.0, seed=seed
    )
    model.learn(steps)
    env.close()
    return model


if __name__ == "__main__":
    print(arena.match(GAME, {"PPO": train(STEPS), "random": "random"}, **OPTIONS))
