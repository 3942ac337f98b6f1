"""An environment remembers the log that it has told, and must never tell a stale one."""

from astrozoo import envs
from astrozoo.envs.engine import find_game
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


@every_game
def test_nor_is_one_played_again_for_an_agent_in_a_batch(game, monkeypatch):
    batch, player, rules = envs.make_batch(game, 2), Mixed(game), find_game(game)
    batch.reset(seed=0)
    for _ in range(5):
        batch.step(player.act(batch.decisions()))
    told = [batch.decisions().log(row) for row in range(2)]
    monkeypatch.setattr(rules, "step", None)
    assert [batch.decisions().log(row) for row in range(2)] == told


@every_game
def test_an_agent_is_given_the_words_of_its_own_row(game):
    batch, env = envs.make_batch(game, 3), envs.make(game)
    batch.reset(seed=0)
    env.reset(seed=2)
    for _ in range(5):
        decisions = batch.decisions()
        assert decisions.legal_moves(2) == env.legal_moves()
        assert list(decisions.legal_moves(2)) == decisions.action_mask[2].nonzero()[0].tolist()
        actions = Mixed(game).act(decisions)
        batch.step(actions)
        env.step(actions[2])
