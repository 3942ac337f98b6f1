"""What is measured once for each game: starting, memory, and the share of a training run."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from typing import Any

import numpy as np

from astrozoo import envs

_START = "from astrozoo import envs; env = envs.make({!r}); env.reset(); env.last()"
_COLUMNS, _ROLLOUT = 256, 32


def start_seconds(game: str) -> tuple[float, float]:
    """A new process's time to its first observation: with an empty cache, and then at best."""
    with tempfile.TemporaryDirectory() as cache:

        def start() -> float:
            began = time.perf_counter()
            subprocess.run(
                [sys.executable, "-c", _START.format(game)],
                env=os.environ | {"ASTROZOO_CACHE_DIR": cache},
                check=True,
                capture_output=True,
            )
            return time.perf_counter() - began

        return start(), min(start(), start())


def bytes_per_game(game: str, size: int) -> float:
    """All that a batch and its reused step hold, after ten steps."""
    envs.warm(game)
    tracemalloc.start()
    batch, rng = envs.make_batch(game, size), np.random.default_rng(0)
    step = batch.reset(seed=0)
    for _ in range(10):
        batch.step(envs.sample_actions(step.action_mask, rng), out=step)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return held / size


def training_share(game: str) -> float:
    """The time of stock MaskablePPO that is spent in the env, scripted opponents included."""
    import torch
    from sb3_contrib import MaskablePPO

    from astrozoo import training

    torch.set_num_threads(1)
    env: Any = training.make_vec_env(game, _COLUMNS, opponents="scripted", seed=0)
    network = training.default_config(game).network
    layers = {"net_arch": [network.width] * network.depth}
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=_ROLLOUT, batch_size=1024, n_epochs=2, policy_kwargs=layers
    )
    model.learn(_COLUMNS * _ROLLOUT)
    inside = 0.0

    def timed(method: Any) -> Any:
        def call(*arguments: Any) -> Any:
            nonlocal inside
            began = time.process_time()
            result = method(*arguments)
            inside += time.process_time() - began
            return result

        return call

    env.step, env.action_masks = timed(env.step), timed(env.action_masks)
    began = time.process_time()
    model.learn(4 * _COLUMNS * _ROLLOUT, reset_num_timesteps=False)
    return inside / (time.process_time() - began)
