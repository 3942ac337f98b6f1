"""An environment remembers the log that it has told, and must never tell a stale one."""

from astrozoo import envs
from astrozoo.envs.core.registry import find_game
from support import Mixed, every_game, play_on


@every_game
def test_a_log_read_as_it_grows_equals_one_read_at_the_end(game):
    env, player = envs.make(game), Mixed(game)
    for seed in (0, 0, 1):
        env.reset(seed=seed)
        for _ in range(8):
            play_on(env, player, 3)
            env.log().append("a caller's own note")
        assert env.log() == env.decisions().log(0) != []


@every_game
def test_no_move_is_played_again_for_a_second_reading(game, monkeypatch):
    env = envs.make(game)
    env.reset(seed=0)
    play_on(env, Mixed(game), 10)
    told = env.log()
    monkeypatch.setattr(find_game(game), "step", None)
    assert env.log() == told
