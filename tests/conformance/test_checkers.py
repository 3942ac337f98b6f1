"""The official checkers of PettingZoo, Gymnasium and Stable-Baselines3. Warnings are errors."""

import gymnasium
import pettingzoo
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo import test as zoo

from astrozoo import envs
from support import env_id, every_game, every_table, quick

# These checkers ignore masks, so they draw the one warning that a forfeit is meant to give.
unmasked = pytest.mark.filterwarnings("ignore:Action .* is not legal for")


@every_table
def test_pettingzoo_api(game, options):
    zoo.api_test(envs.make(game, **options), num_cycles=300)
    zoo.seed_test(lambda: envs.make(game, **options), num_cycles=50)


@every_game
def test_pettingzoo_rendering(game):
    zoo.render_test(lambda **mode: envs.make(game, **mode), custom_tests={"svg": _is_svg})


def _is_svg(picture):
    return picture.startswith("<svg")


@unmasked
@every_table
def test_gymnasium_and_stable_baselines(game, options):
    from stable_baselines3.common.env_checker import check_env as check_for_sb3

    check_env(gymnasium.make(env_id(game), **options), skip_render_check=True)
    check_for_sb3(gymnasium.make(env_id(game), opponents="random", **options))


@unmasked
@every_game
def test_gymnasium_rendering(game):
    check_env(gymnasium.make(env_id(game), render_mode="rgb_array"))


@unmasked
@every_table
def test_parallel_api(game, options):
    if not envs.spec(game).simultaneous:
        with pytest.raises(envs.AstrozooError, match="no Parallel form"):
            envs.make_parallel(game, **options)
        return
    zoo.parallel_api_test(envs.make_parallel(game, **options), num_cycles=300)
    zoo.parallel_seed_test(lambda: envs.make_parallel(game, **options))
    zoo.state_test(
        envs.make(game, on_illegal="forfeit", **options), envs.make_parallel(game, **options)
    )


@every_game
def test_registries(game):
    env = pettingzoo.make("aec", env_id(game), max_cycles=2, **quick(game))
    env.reset(seed=0)
    assert env.observation_space("player_0")["observation"] == envs.spec(game).observation_space
    assert env.action_space("player_0") == envs.spec(game).action_space
    assert (env_id(game) in pettingzoo.parallel_registry) == envs.spec(game).simultaneous
