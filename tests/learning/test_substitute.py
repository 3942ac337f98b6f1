"""`on_illegal="substitute"` plays a random legal move at a small cost, and says so."""

from collections import Counter

import gymnasium
import numpy as np
import pytest

from astrozoo import envs, training
from astrozoo.envs import AstrozooError, IllegalActionError
from astrozoo.envs.engine import EnvConfig, GamePool
from support import DICE

PRINCE, COST = "merchant_prince", 0.02


def test_the_aec_env_plays_each_legal_move_about_as_often():
    env, played = envs.make("galaxy_trucker", on_illegal="substitute"), Counter()
    for seed in range(500):
        env.reset(seed=seed)
        agent, legal = env.agent_selection, set(env.legal_moves())
        assert env.infos[agent] == {"substituted": False}
        env.step(env.action_id("fly on"))
        assert env.infos[agent] == {"substituted": True}
        assert env.rewards[agent] == sum(env.rewards.values()) == pytest.approx(-COST)
        played.update(event.facts["action"] for event in env.history(agent) if event.kind == "move")
    assert set(played) == legal
    assert list(played.values()) == pytest.approx([500 / len(legal)] * len(legal), rel=0.25)


def test_a_legal_move_is_played_as_it_is():
    env = envs.make(PRINCE, on_illegal="substitute")
    env.reset(seed=0)
    env.step(env.action_id("stay"))
    assert (env.infos["player_0"], env.rewards["player_0"]) == ({"substituted": False}, 0)


def test_the_parallel_env_charges_only_the_offender():
    env = envs.make_parallel(PRINCE, on_illegal="substitute")
    env.reset(seed=0)
    _, rewards, ended, _, infos = env.step({0: env.action_id("stay"), 1: env.action_id("home")})
    assert rewards == {"player_0": 0, "player_1": pytest.approx(-COST)}
    assert [info["substituted"] for info in infos.values()] == [False, True]
    assert not any(ended.values())


def test_a_learner_without_masks_finishes_games_and_is_told_of_each_substitution():
    env, rng = (
        gymnasium.make(f"astrozoo/{DICE}-v0", on_illegal="substitute"),
        np.random.default_rng(0),
    )
    _, info = env.reset(seed=0)
    total, count, ended = 0, 0, False
    while not ended:
        action = rng.integers(env.action_space.n)
        illegal = not info["action_mask"][action]
        _, reward, ended, _, info = env.step(action)
        assert info["substituted"] is illegal
        total, count = total + reward, count + illegal
    assert count > 5
    assert abs(total + COST * count) == pytest.approx(1)


@pytest.mark.parametrize("kind", ["gymnasium", "sb3", "self-play"])
def test_vector_envs_tell_each_row(kind):
    rng = np.random.default_rng(0)
    if kind == "gymnasium":
        name = f"astrozoo/{DICE}-v0"
        env = gymnasium.make_vec(name, 8, on_illegal="substitute", autoreset_mode="same_step")
        env.reset(seed=0)
    else:
        opponents = "self" if kind == "self-play" else None
        env = training.make_vec_env(DICE, 8, opponents, on_illegal="substitute")
        env.reset()
    for _ in range(60):
        masks, actions = env.action_masks(), rng.integers(1, 19, size=8)
        illegal = masks[np.arange(8), actions] == 0
        if kind == "self-play":  # what a waiting seat sends is never played
            illegal &= np.tile([0, 1], 4) == env.tables[0][0].pool.seats.repeat(2)
        infos = env.step(actions)[-1]
        told = infos["substituted"] if kind == "gymnasium" else [i["substituted"] for i in infos]
        assert np.array_equal(told, illegal)


def test_an_action_outside_the_space_is_still_refused():
    env = gymnasium.make(f"astrozoo/{DICE}-v0", on_illegal="substitute")
    env.reset(seed=0)
    with pytest.raises(IllegalActionError, match="from 0 to 18"):
        env.step(19)


def test_a_substituted_action_is_not_noted_as_a_forfeit():
    pool = GamePool(EnvConfig.parse(DICE, on_illegal="substitute"), 4)
    pool.reset(0)
    assert pool.validate(pool.all, pool.masks.argmin(axis=1)).tolist() == [0, 1, 2, 3]
    assert not pool.attempts


def test_a_batch_refuses_it():
    with pytest.raises(AstrozooError, match="no info"):
        envs.make_batch(DICE, 2, on_illegal="substitute")
