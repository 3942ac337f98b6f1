"""Train plain PPO on the dice game with no masks: python -m benchmarks.unmasked."""

import time

import numpy as np
import torch
from stable_baselines3 import PPO

from astrozoo import training

GAME, GAMES = "empire_admiral_fleet", 4000


def win_share(model: PPO) -> float:
    """Its share of the wins against `random`, in each env's first game, still with no masks."""
    env = training.make_vec_env(GAME, GAMES, "random", seed=1, on_illegal="substitute")
    observations, shares = env.reset(), dict[int, float]()
    while len(shares) < GAMES:
        actions = model.predict(observations, deterministic=True)[0]
        observations, _, dones, infos = env.step(actions)  # type: ignore[assignment]
        for index in np.flatnonzero(dones).tolist():
            winners = infos[index]["winners"]
            shares.setdefault(index, (infos[index]["seat"] in winners) / len(winners))
    return sum(shares.values()) / GAMES


if __name__ == "__main__":
    torch.set_num_threads(1)
    env = training.make_vec_env(GAME, 256, task="full", on_illegal="substitute")
    began = time.process_time()
    model = PPO("MlpPolicy", env, 0.003, n_steps=16, batch_size=512, n_epochs=2, seed=0)
    model.learn(1_000_000)
    seconds = time.process_time() - began
    print(f"After {seconds:.0f} CPU seconds it wins {win_share(model):.1%} against random.")
