"""What is measured once for each game: starting, memory, and the share of a training run."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from typing import Any
from unittest import mock

import numpy as np

from astrozoo import arena, envs
from astrozoo.agents.single_seat.games import SingleSeatGames

_START = "from astrozoo import envs; env = envs.make({!r}); env.reset(); env.last()"
_NUM_ENVS, _ROLLOUT = 256, 32
_SEGMENT_STEPS = 120_000


def start_seconds(game: str) -> tuple[float, float]:
    """A new process's time to its first observation: with an empty cache, and then at best."""
    with tempfile.TemporaryDirectory() as cache:
        first, *later = (_seconds(cache, "-c", _START.format(game)) for _ in range(3))
        return first, min(later)


def warm_seconds(game: str) -> float:
    """The time of `astrozoo warm GAME` with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        return _seconds(cache, "-c", "from astrozoo.cli import main; main()", "warm", game)


def _seconds(cache: str, *arguments: str) -> float:
    began, variables = time.perf_counter(), os.environ | {"ASTROZOO_CACHE_DIR": cache}
    subprocess.run([sys.executable, *arguments], env=variables, check=True, capture_output=True)
    return time.perf_counter() - began


def move_seconds(game: str) -> float:
    """The wall time of a trained agent's move against `scripted`, as a match reports it."""
    return arena.match(game, ["pretrained:v0", "scripted"], 1000).agents[0].seconds_per_move or 0.0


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


class _Stopwatch:
    """The CPU time inside some methods. A call from one of them to another counts once."""

    def __init__(self) -> None:
        self.seconds, self._running = 0.0, False

    @contextlib.contextmanager
    def timing(self, owner: Any, *methods: str) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for name in methods:
                timed = self._timed(getattr(owner, name))
                stack.enter_context(mock.patch.object(owner, name, timed))
            yield

    def _timed(self, method: Any) -> Any:
        def call(*arguments: Any, **settings: Any) -> Any:
            if self._running:
                return method(*arguments, **settings)
            self._running, began = True, time.process_time()
            try:
                return method(*arguments, **settings)
            finally:
                self._running, self.seconds = False, self.seconds + time.process_time() - began

        return call


def stock_share(game: str) -> float:
    """For a new, stock MaskablePPO with a plain network as wide and deep as the recipe's."""
    import torch
    from sb3_contrib import MaskablePPO

    from astrozoo import training

    torch.set_num_threads(1)
    env = training.make_vec_env(game, _NUM_ENVS, opponents="scripted", seed=0)
    network = training.default_config(game).network
    layers = {"net_arch": [network.width] * network.depth}
    model = MaskablePPO(
        "MlpPolicy", env, n_steps=_ROLLOUT, batch_size=1024, n_epochs=2, policy_kwargs=layers
    )
    model.learn(_NUM_ENVS * _ROLLOUT)
    games, began = _Stopwatch(), time.process_time()
    with games.timing(env, "step", "action_masks"):
        model.learn(4 * _NUM_ENVS * _ROLLOUT, reset_num_timesteps=False)
    return games.seconds / (time.process_time() - began)


def recipe_share(game: str) -> float:
    """For one segment of `astrozoo train`, with no searching teacher."""
    from astrozoo.training.ppo.model import Learner

    from ..learner import fine_tune

    games, segment, learn_segment = _Stopwatch(), _Stopwatch(), Learner.learn_segment

    def timed_segment(*arguments: Any) -> None:
        with games.timing(SingleSeatGames, "step", "restart", "observe", "masks"):
            learn_segment(*arguments)

    with (
        mock.patch.object(Learner, "learn_segment", timed_segment),
        segment.timing(Learner, "learn_segment"),
    ):
        fine_tune(game, _SEGMENT_STEPS)
    return games.seconds / segment.seconds
