"""The edits that people make to set up a position, game by game."""

import pytest

from astrozoo import agents, envs
from support import DICE, play_on

PRINCE, TRUCKER, STARFARERS = "merchant_prince", "galaxy_trucker", "starfarers"


def edit(game, path, index, value, moves=0, **options):
    env = envs.make(game, **options)
    env.reset(seed=0)
    play_on(env, agents.make("scripted", game), moves)
    field = env.game_state
    for name in path.split("."):
        field = field[name]
    old, field[0, *index] = field[0, *index].copy(), value
    return env, lambda: field.__setitem__((0, *index), old)


@pytest.mark.parametrize(
    ("game", "path", "index", "value", "moves", "options"),
    [
        (DICE, "turn.faces", (), [1, 1, 2, 2, 3, 3], 2, {}),
        (DICE, "players.total", (0,), 40, 0, {"mode": "pot"}),
        (DICE, "round_number", (), 99, 0, {}),
        (PRINCE, "players.pile", (0,), [5, 5, 5], 0, {}),
        (PRINCE, "players.debt", (1,), 4, 9, {}),
        (PRINCE, "secrets.charters", (0,), 1, 0, {}),
        (TRUCKER, "players.credits", (0,), 500, 0, {}),
        (TRUCKER, "players.clock", (), 6, 0, {}),
        (TRUCKER, "bank", (), 0, 0, {}),
        (STARFARERS, "players.fame", (0,), 6, 20, {}),
        (STARFARERS, "bank", (), 2, 20, {}),
        (STARFARERS, "players.upgrades", (1,), 3, 20, {}),
    ],
)
def test_a_harmless_edit_plays_to_the_end(game, path, index, value, moves, options):
    env, _ = edit(game, path, index, value, moves, **options)
    assert env.resample("player_1", seed=0).draw()
    play_on(env, agents.make("scripted", game))
    assert all(env.terminations.values())
    assert env.log()


@pytest.mark.parametrize(
    ("game", "path", "index", "value", "invariant"),
    [
        (DICE, "current", (), 5, "the turn is with a seat in play"),
        (PRINCE, "players.ship", (0, 1), 4, "installed cards are never lost"),
        (TRUCKER, "players.ship.crew", (0,), 9, "crew and charges follow from the loads"),
        (STARFARERS, "players.hand", (0, 0), 9, "there are 20 cards of each resource"),
    ],
)
def test_an_unsafe_edit_is_refused_by_name_until_it_is_mended(game, path, index, value, invariant):
    env, mend = edit(game, path, index, value)
    for call in (lambda: env.resample("player_0", 0), env.last, lambda: env.step(0), env.draw):
        with pytest.raises(envs.InvariantError, match=invariant):
            call()
    mend()
    assert env.last()[0]["action_mask"].any()


def test_a_batch_names_the_row():
    batch = envs.make_batch(DICE, 4)
    batch.reset(seed=0)
    batch.game_state["current"][2] = 5
    with pytest.raises(envs.InvariantError, match="State 2 breaks"):
        batch.observe()
