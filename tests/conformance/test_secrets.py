"""Nothing that a seat is shown depends on what it cannot know, in any phase."""

import functools
from xml.etree import ElementTree

import numpy as np

from astrozoo import agents, envs
from astrozoo.envs.engine import find_game
from support import case_of, env_at, every_game, every_table, positions, quick


@functools.cache
def samples(game):
    return positions(game, **quick(game))


def scrambled(game, states, seat, rng):
    """Other states that the seat cannot tell apart, made without the game's `resample`."""
    twins = states.copy()
    for row in range(len(twins)):
        case_of(game).scramble(find_game(game).State.over(twins, row), seat, rng)
    twins["seed"], twins["episode"] = rng.integers(2**40, size=(2, len(twins)))
    noise = rng.bytes(len(twins) * twins["luck"].dtype.itemsize)
    twins["luck"] = np.frombuffer(noise, twins["luck"].dtype)
    return twins


def shown(batch, seat, states):
    step = batch.observe(seat, states)
    return step.observation.tobytes(), step.action_mask.tobytes(), step.scores.tobytes()


@every_table
def test_observations_masks_and_resampled_states(game, options):
    states, rng = positions(game, per_phase=4, games=12, **options), np.random.default_rng(0)
    batch = envs.make_batch(game, len(states), **options)
    for seat in range(batch.players):
        batch.load(states)
        truth, worlds = shown(batch, seat, states), batch.resample(seat, seed=1)
        acting = batch.observe().seat == seat
        assert shown(batch, seat, worlds)[::2] == truth[::2]
        assert shown(batch, seat, worlds[acting]) == shown(batch, seat, states[acting])
        assert not (worlds["seed"] == states["seed"]).any()

        twins = scrambled(game, states, seat, rng)
        batch.load(twins)
        assert shown(batch, seat, twins)[::2] == truth[::2]
        assert shown(batch, seat, twins[acting]) == shown(batch, seat, states[acting])
        assert batch.resample(seat, seed=1).tobytes() == worlds.tobytes()
        assert batch.resample(seat, seed=2).tobytes() != worlds.tobytes()


@every_game
def test_text_pictures_and_scripted_moves(game):
    rng, bot = np.random.default_rng(0), agents.make("scripted", game)

    def everything(state, seat):
        env = env_at(game, state, **quick(game))
        acting = env.agent_selection == f"player_{seat}"
        moves = (env.legal_moves(), bot.choose(env)) if acting else None
        return env.describe(seat), env.draw(seat), env.describe(), env.draw(), moves

    for row, state in enumerate(samples(game)[:, None]):
        actor = find_game(game).to_act(find_game(game).State.over(state))
        seat = (actor + row % 3 // 2) % int(state["seats"][0])
        assert everything(scrambled(game, state, seat, rng), seat) == everything(state, seat)


@every_game
def test_resampled_worlds_can_be_played_on(game):
    states = samples(game)
    batch = envs.make_batch(game, len(states), **quick(game))
    batch.load(states)
    worlds = envs.make_batch(game, 4 * len(states), checked=True, **quick(game))
    worlds.load(batch.decisions().resample(copies=4, seed=0))
    assert len({world.tobytes() for world in worlds.game_state}) == len(worlds)
    bot = agents.make("scripted", game)
    for _ in range(100):
        assert worlds.step(bot.act(worlds.decisions())).action_mask.any(axis=1).all()


@every_game
def test_every_phase_can_be_drawn_and_put_in_words(game):
    count = envs.spec(game).action_space.n
    for state in samples(game)[:, None]:
        env = env_at(game, state, **quick(game))
        moves = list(env.legal_moves().values())
        assert all(moves)
        assert len(set(moves)) == len(moves), moves
        assert env.describe(env.agent_selection)
        for shape in ElementTree.fromstring(env.draw(env.agent_selection)).iter():
            assert all(0 <= int(each) < count for each in shape.get("data-action", "").split())


@every_game
def test_every_action_has_a_name_of_its_own(game):
    env, count = envs.make(game), envs.spec(game).action_space.n
    assert [env.action_id(env.action_name(action)) for action in range(count)] == [*range(count)]
