"""Our workloads. Each includes the observation, the mask and the sampling of an action."""

import functools
from typing import Any

import numpy as np

from astrozoo import agents, envs
from astrozoo.envs.core.records import States, take

from .worker import Burst, aec_loop, serve

_BURN_IN = 2000
_SCRIPTED_STEPS = 100


@functools.cache
def _positions(game: str, agent: str) -> States:
    """States from all stages of this agent's games."""
    source, bot = envs.make_batch(game, 256), agents.make(agent, game)
    source.reset(seed=0)
    states = []
    for count in range(_BURN_IN):
        source.step(bot.act(source.decisions()))
        if count % 50 == 0:
            states.append(source.game_state.copy())
    return np.concatenate(states)


def _mixed_batch(game: str, agent: str, size: int, **settings: Any) -> envs.Batch:
    pool, batch = _positions(game, agent), envs.make_batch(game, size, **settings)
    batch.reset(seed=0)
    batch.load(
        take(pool, np.random.default_rng(0).permutation(max(size, len(pool)))[:size] % len(pool))
    )
    return batch


def random_play(
    game: str, size: int, reuse: bool = True, threads: int = 1, narrow: bool = False
) -> Burst:
    batch = _mixed_batch(game, "random", size, threads=threads, narrow=narrow)
    step, rng = batch.observe(), np.random.default_rng(0)

    def burst() -> int:
        nonlocal step
        actions = envs.sample_actions(step.action_mask, rng, threads)
        step = batch.step(actions, out=step if reuse else None)
        return size

    return burst


def scripted_positions(game: str, size: int) -> Burst:
    """Replays the scripted bot's moves, so that the bot's own time is not counted."""
    batch, bot = _mixed_batch(game, "scripted", size), agents.make("scripted", game)
    start, step, rng = batch.game_state.copy(), batch.observe(), np.random.default_rng(0)
    moves = []
    for _ in range(_SCRIPTED_STEPS):
        moves.append(bot.act(batch.decisions()))
        batch.step(moves[-1], out=step)

    def burst() -> int:
        # Going back to the start skips `load`'s checks, which are no part of play.
        batch._pool.load(start, batch._pool.all)
        for actions in moves:
            envs.sample_actions(step.action_mask, rng)
            batch.step(actions, out=step)
        return size * len(moves)

    return burst


def memory_limit(game: str, size: int) -> Burst:
    """Only writes a step's observations and masks."""
    spec = envs.spec(game)
    observations = np.empty((size, *spec.observation_space.shape), np.float32)
    masks = np.empty((size, len(spec.action_names)), np.int8)

    def burst() -> int:
        observations.view(np.int8).fill(1)
        masks.fill(1)
        return size

    return burst


def aec(game: str) -> Burst:
    return aec_loop(envs.make(game))


if __name__ == "__main__":
    serve({f.__name__: f for f in (random_play, scripted_positions, memory_limit, aec)})
