"""Input as people type it gives the clean form's result; bad input gets its cause and no effect."""

import gymnasium
import numpy as np
import pytest

from astrozoo import envs
from astrozoo.envs.utils.errors import require_extra
from support import DICE, env_id


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"Forced-Keep": "yes"}, {"forced_keep": True}),
        ({"FORCED_KEEP": "On"}, {"forced_keep": True}),
        ({"forced_keep": np.True_}, {"forced_keep": True}),
        ({"players": "3", "mode": "POT"}, {"players": 3, "mode": "pot"}),
        ({"players": np.int8(3), "max-rounds": "1e1"}, {"players": 3, "max_rounds": 10}),
        ({"powers": "Zuul, SolForce"}, {"powers": ["solforce", "zuul"]}),
        ({"powers": "none"}, {"powers": []}),
        ({"powers": {"ZUUL"}}, {"powers": ("zuul",)}),
    ],
)
def test_options_as_typed(typed, clean):
    assert envs.make(" Empire-Admiral-Fleet", **typed).options == envs.make(DICE, **clean).options


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("empire_admiral_flet", {}, "Did you mean 'empire_admiral_fleet'"),
        (None, {}, "Unknown game None"),
        (DICE, {"player": 3}, "option 'player'. Did you mean 'players'"),
        (DICE, {"players": 7}, "players=7: it must be an integer from 1 to 6"),
        (DICE, {"players": 2.5}, "players=2.5"),
        (DICE, {"players": True}, "players=True"),
        (DICE, {"players": 2, "Players": 3}, "given twice"),
        (DICE, {"mode": "pots"}, "Did you mean 'pot'"),
        (DICE, {"forced_keep": "maybe"}, "true or false"),
        (DICE, {"powers": ["zul"]}, "Did you mean 'zuul'"),
        (DICE, {"powers": 3}, "list of names"),
        (DICE, {"ante": 5, "start_credits": 4}, "at least the ante"),
        (DICE, {"reward": "points"}, "Choose from: win, score"),
        (DICE, {"on_illegal": "skip"}, "Choose from: raise, forfeit"),
        (DICE, {"max_steps": 0}, "max_steps must be an integer from 1"),
        (DICE, {"render_mode": "rgb"}, "Unknown render_mode"),
    ],
)
def test_bad_settings(game, settings, message):
    with pytest.raises(envs.AstrozooError, match=message):
        envs.make(game, **settings)


def tensor(value):
    import torch

    return torch.tensor(value)


@pytest.mark.parametrize("form", [int, np.uint8, np.int32, np.array, tensor])
def test_forms_of_an_action(form):
    env, clean = envs.make(DICE), envs.make(DICE)
    for each, roll in [(env, form(6)), (clean, 6)]:
        each.reset(seed=0)
        each.step(roll)
    assert env.game_state == clean.game_state


@pytest.mark.parametrize("form", [list, tuple, np.uint8, tensor, lambda a: np.repeat(a, 2)[::2]])
def test_forms_of_many_actions(form):
    batch, clean = envs.make_batch(DICE, 3), envs.make_batch(DICE, 3)
    for each, rolls in [(batch, form([6, 6, 6])), (clean, np.full(3, 6))]:
        each.reset(seed=0)
        each.step(rolls)
    assert np.array_equal(batch.game_state, clean.game_state)


@pytest.mark.parametrize("on_illegal", ["raise", "forfeit"])
@pytest.mark.parametrize("action", [-1, 19, 2**70, 6.0, "roll", None, True, [6], np.array([6, 6])])
def test_what_is_no_action_always_raises_and_changes_nothing(action, on_illegal):
    env, single = envs.make(DICE, on_illegal=on_illegal), gymnasium.make(env_id(DICE))
    batch = envs.make_batch(DICE, 2, on_illegal=on_illegal)
    for each, given in [(env, action), (single, action), (batch, [6, action])]:
        each.reset(seed=0)
        before = each.game_state.copy()
        with pytest.raises(envs.IllegalActionError, match="integer"):
            each.step(given)
        assert np.array_equal(each.game_state, before)


def test_one_illegal_action_leaves_every_row_untouched():
    batch = envs.make_batch(DICE, 3)
    step = batch.reset(seed=0)
    before, seen = batch.game_state.copy(), step.observation.copy()
    with pytest.raises(
        envs.IllegalActionError, match=r"7 \(stop\).*row 2.*6 \(roll\).*EvalCallback"
    ):
        batch.step([6, 6, 7], out=step)
    assert np.array_equal(batch.game_state, before)
    assert np.array_equal(step.observation, seen)


def broken(states):
    states = states.copy()
    states["turn"]["kept"], states["turn"]["roles"] = 2, 0
    return states


def other_table():
    batch = envs.make_batch(DICE, 3, ties="share")
    batch.reset(seed=0)
    return batch.game_state


def finished():
    batch = envs.make_batch(DICE, 1)
    step = batch.reset(seed=0)
    while not step.terminated[0]:
        step = batch.step(step.action_mask.argmax(axis=1))
    return step.final_state


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda b: b.step([6, 6]), "Expected 3 actions"),
        (lambda b: b.step([6], where=[3]), "rows run from 0 to 2"),
        (lambda b: b.step([6, 6], where=[1, 1]), "more than once"),
        (lambda b: b.step([6] * 3, out=envs.make_batch(DICE, 2).reset()), "out must be a step"),
        (lambda b: b.reset(seed=-1), "seed must be an integer from 0"),
        (lambda b: b.reset(seed=[1, 2]), "each of the 3 rows"),
        (lambda b: b.reset(seed="7"), "seed must be"),
        (lambda b: b.reset(options={"game_state": broken(b.game_state)}), "kept dice are distinct"),
        (lambda b: b.reset(options={"game_state": b.game_state[:0]}), "no positions"),
        (lambda b: b.reset(options={"game_state": finished()}), "already over"),
        (lambda b: b.load(np.zeros(3)), "Expected states of"),
        (lambda b: b.load(np.zeros_like(b.game_state)), "State 0 is out of bounds: seats"),
        (lambda b: b.load(other_table()), "option ties"),
        (lambda b: b.load(b.game_state[:2]), "each of the 3 rows"),
        (lambda b: b.observe(2), "seat must be an integer from 0 to 1"),
        (lambda b: b.resample(0, copies=0), "copies must be"),
        (lambda b: envs.make_batch(DICE, 10**12), "GiB"),
        (lambda b: envs.make_batch(DICE, 0), "batch size"),
        (lambda b: envs.sample_actions([[1]], 0), "default_rng"),
    ],
)
def test_bad_calls_of_a_batch(call, message):
    batch = envs.make_batch(DICE, 3)
    batch.reset(seed=0)
    before = batch.game_state.copy()
    with pytest.raises(envs.AstrozooError, match=message):
        call(batch)
    assert np.array_equal(batch.game_state, before)


@pytest.mark.parametrize(
    "call",
    [
        lambda: envs.make(DICE).step(6),
        lambda: envs.make(DICE).last(),
        lambda: envs.make(DICE).agent_iter(),
        lambda: envs.make(DICE).describe(),
        lambda: envs.make(DICE).game_state,
        lambda: envs.make_batch(DICE, 1).step([6]),
        lambda: gymnasium.make(env_id(DICE)).step(6),
        lambda: gymnasium.make_vec(env_id(DICE), 1).step([6]),
    ],
)
def test_use_before_reset(call):
    with pytest.raises(envs.ResetNeededError, match="reset"):
        call()


def test_steps_after_the_end():
    env = envs.make(DICE, max_steps=1)
    env.reset(seed=0, options={"unknown": "is ignored, as PettingZoo requires"})
    env.step(6)
    with pytest.raises(envs.IllegalActionError, match="must step None"):
        env.step(6)
    env.step(None)
    env.step(None)
    with pytest.raises(envs.ResetNeededError):
        env.step(None)


def test_unknown_names_suggest_the_nearest():
    env = envs.make(DICE)
    env.reset(seed=0)
    assert env.action_id("Keep_Zuul") == 5
    with pytest.raises(envs.AstrozooError, match="Did you mean 'roll'"):
        env.action_id("rol")
    with pytest.raises(envs.AstrozooError, match="player_0, player_1"):
        env.observe("player_2")
    with pytest.raises(AttributeError, match="Did you mean 'faces'"):
        _ = env.view("player_0").face


def test_a_missing_extra_names_its_install_line():
    with pytest.raises(envs.MissingExtraError, match=r'pip install "\.\[train\]"'):
        require_extra("train", "Training", "numpy", "no_such_module")


def read_only(array):
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("name", envs.Step.__slots__[:-1])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda array: array[:-1],
        lambda array: array[..., :-1].copy(),
        lambda array: array[::-1],
        lambda array: array[None],
        lambda array: array.astype(np.float64),
        lambda array: array.astype(object),
        lambda array: array.tolist(),
        lambda array: None,
        read_only,
    ],
)
def test_a_step_with_a_spoilt_array_is_not_reused(name, spoil):
    batch = envs.make_batch(DICE, 3)
    step, before = batch.reset(seed=0), batch.game_state.tobytes()
    setattr(step, name, spoil(getattr(step, name)))
    with pytest.raises(envs.AstrozooError, match="out must be a step"):
        batch.step([6] * 3, out=step)
    assert batch.game_state.tobytes() == before
