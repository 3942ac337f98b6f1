"""Stable-Baselines3's checker, and the libraries' registries."""

import gymnasium
import pettingzoo
import pytest

from astrozoo import envs
from astrozoo.conformance.libraries import quietly
from support import cases, env_id, every_game, label, quick


@pytest.mark.parametrize(
    ("game", "chosen"),
    [
        pytest.param(case.game, chosen, id=label(case.game, chosen))
        for case in cases()
        for chosen in case.option_sets
    ],
)
def test_stable_baselines(game, chosen):
    from stable_baselines3.common.env_checker import check_env

    with quietly():
        check_env(gymnasium.make(env_id(game), opponents="random", **quick(game, **chosen)))


@pytest.mark.parametrize("game", [g for g in envs.games() if not envs.spec(g).simultaneous])
def test_a_game_of_turns_has_no_parallel_form(game):
    with pytest.raises(envs.AstrozooError, match="no Parallel form"):
        envs.make_parallel(game)


@every_game
def test_registries(game):
    env = pettingzoo.make("aec", env_id(game), max_cycles=2, **quick(game))
    env.reset(seed=0)
    assert env.observation_space("player_0")["observation"] == envs.spec(game).observation_space
    assert env.action_space("player_0") == envs.spec(game).action_space
    assert (env_id(game) in pettingzoo.parallel_registry) == envs.spec(game).simultaneous
