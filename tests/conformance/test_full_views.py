"""The full observation holds all that a seat is told or shown, and nothing that it is not."""

import contextlib
import copy
import pickle

import gymnasium
import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.envs.core.records import as_bytes, cells_of
from astrozoo.envs.engine import GAMES, find_game, get_compiled_game
from conformance.test_secrets import samples, scrambled
from support import DICE, Mixed, case_of, env_id, every_game, play_on, positions, quick

every_full_game = pytest.mark.parametrize(
    "game", [game for game in envs.games() if hasattr(find_game(game), "FullView")]
)


def full_view(game, state, seat):
    """With bounds checks, since the state may be one that no game reaches."""
    return get_compiled_game(game, checked=True).full_views(state, np.array([seat])).tobytes()


def changed_unseen(game, state, seat, rng):
    """A copy in which every number, and a bit of every set, is changed if the full view stays."""
    twin, seen = state.copy(), full_view(game, state, seat)
    memory, derived = as_bytes(twin)[0], getattr(case_of(game), "DERIVED", ())
    for cell in cells_of(find_game(game).State):
        field = cell.field
        if (
            cell.path in ("seed", "episode", "seats")
            or cell.path.startswith("luck.")
            or field.name in derived
        ):
            continue
        number = memory[cell.offset : cell.offset + field.element.itemsize].view(field.element)
        bits = rng.permutation(int(field.high).bit_length()).tolist() if field.is_set else [None]
        for bit in bits:
            before, span = int(number[0]), field.high - field.low + 1
            if bit is None:
                number[0] = (before - field.low + rng.integers(1, max(span, 2))) % span + field.low
            else:
                number[0] = before ^ 1 << bit
            with contextlib.suppress(IndexError):
                if full_view(game, twin, seat) == seen:
                    continue
            number[0] = before
    return twin


@every_full_game
def test_what_the_full_view_cannot_tell_apart_neither_can_text_or_pictures(game):
    rules, rng = find_game(game), np.random.default_rng(0)
    options = quick(game, players=envs.spec(game).player_counts[-1])  # so that any seat exists
    states = (
        samples(game)
        if envs.spec(game).options.players == options["players"]
        else positions(game, games=8, **options)
    )
    batch, player = envs.make_batch(game, 2, **options), Mixed(game)
    step = batch.reset(seed=0)
    while not len(step.final_state):
        step = batch.step(player.act(batch.decisions()))
    for row, state in enumerate(np.concatenate([states, step.final_state])[:, None]):
        seat = (rules.to_act(rules.State.over(state)) + row % 3 // 2) % int(state["seats"][0])
        twin = changed_unseen(game, state, seat, rng)
        for show in (rules.describe, rules.draw):
            assert show(rules.State.over(twin), seat) == show(rules.State.over(state), seat)


@every_game
def test_secrets_change_nothing_and_the_default_observation_comes_first(game):
    states, rng = samples(game), np.random.default_rng(0)
    plain, full = (
        envs.make_batch(game, 1, observation=kind, **quick(game)) for kind in ("default", "full")
    )
    for seat in range(full.players):
        seen, prefix = (each.observe(seat, states).observation for each in (full, plain))
        assert np.array_equal(seen[:, : prefix.shape[1]], prefix)
        twins = scrambled(game, states, seat, rng)
        assert np.array_equal(full.observe(seat, twins).observation, seen)


@every_game
def test_the_layout_turns_the_observation_back_into_the_view(game):
    """No number is clamped or rounded away, so different views are different observations."""
    states, spec = samples(game), envs.spec(game, observation="full")
    batch = envs.make_batch(game, len(states), **quick(game))
    batch.load(states)
    decisions, first = batch.decisions(), envs.spec(game).observation_space.shape[0]
    fields = [cell.field for cell in cells_of(get_compiled_game(game).FullView)]
    low, high = np.array([(field.low, field.high) for field in fields]).T
    numbers = np.asarray(decisions.full_view).view(np.int16).reshape(len(states), -1)
    restored = np.rint(decisions.full_observation * np.maximum(high - low, 1) + low)
    assert np.array_equal(restored[:, first:], numbers[:, first:])
    assert list(spec.layout) == list(decisions.full_view.dtype.names)
    assert spec.observation_space.shape == (len(fields),)
    assert decisions.observation.shape == (len(states), first)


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


@pytest.mark.parametrize("game", GAMES)
def test_built_in_agents_play_the_same_under_either_setting(game):
    moves = []
    for kind in ("default", "full"):
        batch = envs.make_batch(game, len(samples(game)), observation=kind, **quick(game))
        batch.load(samples(game))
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
