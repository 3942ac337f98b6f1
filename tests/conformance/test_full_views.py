"""Every interface gives the same full observation, and `components` describes its indices."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.engine import find_game
from support import (
    DICE,
    Mixed,
    case_of,
    env_id,
    every_game,
    every_published_game,
    play_on,
    positions,
    quick,
)


@every_game
def test_every_interface_gives_the_same_full_observation(game):
    settings = quick(game, observation="full")
    env, batch = envs.make(game, **settings), envs.make_batch(game, 2, threads=2, **settings)
    env.reset(seed=0)
    step = batch.reset(seed=0)
    for action in play_on(env, Mixed(game), 6):
        step = batch.step([action, step.action_mask[1].argmax()], out=step)
    agent, space = env.agent_selection, envs.spec(game, **settings).observation_space
    seen = env.observe(agent)["observation"]
    assert seen in space
    assert env.observation_space(agent)["observation"] == space
    others = [step.observation[0], batch.decisions().observation[0]]
    others += [
        each.observe(agent)["observation"]
        for each in (copy.copy(env), pickle.loads(pickle.dumps(env)))
    ]
    assert all(np.array_equal(other, seen) for other in others)
    assert dict(env.view(agent)).keys() <= dict(env.full_view(agent)).keys()

    single, vector = (
        gymnasium.make(env_id(game), **settings),
        gymnasium.make_vec(env_id(game), 2, **settings),
    )
    assert single.observation_space == vector.single_observation_space == space
    first = single.reset(seed=0)[0]
    assert np.array_equal(first, single.decisions().full_observation[0])
    assert np.array_equal(first, vector.reset(seed=0)[0][0])
    if find_game(game).SIMULTANEOUS:
        assert all(
            each["observation"] in space
            for each in envs.make_parallel(game, **settings).reset()[0].values()
        )


@every_published_game
def test_built_in_agents_play_the_same_under_either_setting(game):
    moves, states = [], case_of(game).samples
    for kind in ("default", "full"):
        batch = envs.make_batch(game, len(states), observation=kind, **quick(game))
        batch.load(states)
        names = ("random", "scripted", "pretrained")
        moves.append([agents.make(name, game).act(batch.decisions()).tolist() for name in names])
    assert moves[0] == moves[1]


def test_an_unknown_observation_is_refused():
    with pytest.raises(envs.AstrozooError, match=r"observation 'ful'.*full"):
        envs.make(DICE, observation="ful")


def test_the_components_describe_the_board_that_is_played_on():
    tables = envs.spec("starfarers").components
    state = positions("starfarers", per_phase=1, games=2, max_turns=8)[-1:]
    batch = envs.make_batch("starfarers", 1, max_turns=8)
    batch.load(state)
    view = batch.decisions().full_view[0]
    owned = view["settlements"]["owner"][:, 0] == 1
    planets = tables["site_planets"][owned].ravel()
    pips = tables["chit_pips"][view["planets"]["chit"][planets] - 1]
    assert np.array_equal(
        np.bincount(tables["planet_resource"][planets], pips, 5), view["seats"]["income"][0]
    )
    assert (tables["point_distances"][tuple(tables["edges"].T)] == 1).all()
    assert (tables["point_neighbours"] >= 0).sum() == 2 * len(tables["edges"])
    tables["edges"][:] = 0
    assert envs.spec("starfarers").components["edges"].any()
