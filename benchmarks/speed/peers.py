"""The peers' workloads: uniformly random legal play, each in its library's fastest usual way."""

import random
from typing import Any

from .worker import Burst, aec_loop, serve

_BATCH, _STEPS = 1024, 16


def pgx_connect_four() -> Burst:
    """Sampling, the step, the restart and the observation, fused in one compiled function."""
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("connect_four")
    step = jax.vmap(auto_reset(env.step, env.init))

    @jax.jit  # type: ignore[untyped-decorator]
    def play(state: Any, key: Any) -> Any:
        key, picks, restarts = jax.random.split(key, 3)
        actions = jax.random.categorical(picks, jax.numpy.log(state.legal_action_mask * 1.0))
        return step(state, actions, jax.random.split(restarts, _BATCH)), key

    key = jax.random.PRNGKey(0)
    now = jax.jit(jax.vmap(env.init))(jax.random.split(key, _BATCH)), key

    def burst() -> int:
        nonlocal now
        for _ in range(_STEPS):
            now = play(*now)
        jax.block_until_ready(now)
        return _BATCH * _STEPS

    return burst


def envpool_connect_four() -> Burst:
    """EnvPool's C++ game on one thread. Its step that restarts a game is no decision."""
    import envpool
    import numpy as np

    env = envpool.make("ConnectFour-v1", "gymnasium", num_envs=_BATCH, num_threads=1, seed=0)
    rng, info = np.random.default_rng(0), env.reset()[1]

    def burst() -> int:
        nonlocal info
        mask = info["legal_action_mask"]
        *_, info = env.step((rng.random(mask.shape, np.float32) + mask).argmax(axis=1))
        return int(np.count_nonzero(info["elapsed_step"]))

    return burst


def catanatron() -> Burst:
    """Four random players, and no observations."""
    from catanatron import Color, Game, RandomPlayer

    random.seed(0)

    def burst() -> int:
        game, decisions = Game([RandomPlayer(colour) for colour in Color]), 0
        while game.winning_color() is None and game.state.num_turns < 1000:
            game.play_tick()
            decisions += 1
        return decisions

    return burst


def open_spiel_connect_four() -> Burst:
    """The C++ game, called from Python for each observation, mask and move."""
    import pyspiel

    game = pyspiel.load_game("connect_four")
    random.seed(0)

    def burst() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            state.observation_tensor()
            state.apply_action(random.choice(state.legal_actions()))
            decisions += 1
        return decisions

    return burst


def tictactoe() -> Burst:
    import pettingzoo

    return aec_loop(pettingzoo.make("aec", "classic/tictactoe-v3"))


if __name__ == "__main__":
    batched = pgx_connect_four, envpool_connect_four
    serve({f.__name__: f for f in (*batched, catanatron, open_spiel_connect_four, tictactoe)})
