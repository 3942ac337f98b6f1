"""The public interface of `envs`, on the dice game."""

import copy

import gymnasium
import numpy as np
import pytest

from astrozoo import envs
from support import DICE, Mixed, env_id, play_on, same_step


@pytest.fixture
def env():
    env = envs.make(DICE, players=3)
    env.reset(seed=0)
    play_on(env, Mixed(DICE), 5)
    return env


@pytest.fixture
def batch():
    batch = envs.make_batch(DICE, 6)
    batch.reset(seed=0)
    return batch


def legal(batch):
    return batch.observe().action_mask.argmax(axis=1)


def test_the_layout_leads_from_an_observation_back_to_the_view(env):
    spec, seen, view = envs.spec(DICE), env.observe("player_1")["observation"], env.view("player_1")
    for name, part in spec.layout.items():
        block = seen[part.slice].reshape(part.shape)
        for inner_name, inner in part.parts.items():
            values = block[..., inner.slice] * (inner.high - inner.low) + inner.low
            assert np.allclose(values.ravel(), view[name][inner_name].ravel(), atol=1e-4)
        if not part.parts:
            assert np.allclose(block * (part.high - part.low) + part.low, view[name], atol=1e-4)
    assert view.round_number == view["round_number"] == env.game_state["round_number"][0]


def test_the_spec_names_actions_phases_options_and_rules():
    spec = envs.spec(DICE, players=1)
    assert [action for block in spec.action_blocks.values() for action in block] == [*range(19)]
    assert spec.action_blocks["KEEP"] == range(6)
    assert (spec.Phase.ROLLING, spec.version, spec.options.max_rounds) == (0, 0, 1)
    assert envs.spec(DICE, **spec.options).options == spec.options
    assert "**EAF-32 Solitaire.**" in spec.rules


def test_an_edit_of_game_state_sets_up_a_position(env):
    state = env.game_state
    state["turn"]["kept"], state["turn"]["rolls"] = 0, 1
    state["turn"]["faces"] = [1, 1, 1, 6, 1, 1]
    assert list(env.legal_moves()) == [env.action_id("keep Morrigi"), env.action_id("roll")]
    env.step(env.action_id("keep Morrigi"))
    assert env.log()[0].endswith("keeps Morrigi as Empire")
    state["current"] = 2
    assert env.agent_selection == "player_2"


def test_an_edit_out_of_bounds_is_refused_until_it_is_mended(env):
    env.game_state["turn"]["faces"][0, 2] = 9
    with pytest.raises(envs.InvariantError, match=r"turn.faces\[2\] must be 1 to 6, not 9"):
        env.last()
    env.game_state["turn"]["faces"][0, 2] = 1
    assert env.last()[0]["action_mask"].any()


def test_an_edit_survives_a_copy_and_reading_is_no_edit(env):
    events = env.log()
    held = env.game_state["players"]["total"]
    assert env.log() == events
    held[0, 0] = 2
    assert copy.deepcopy(env).scores["player_0"] == 2


def test_a_resampled_env_looks_the_same_but_has_other_luck(env):
    twin = env.resample("player_0", seed=1)
    assert (twin.view("player_0"), twin.log()) == (env.view("player_0"), env.log())
    assert twin.game_state.tobytes() == env.resample("player_0", seed=1).game_state.tobytes()
    assert play_on(twin, Mixed(DICE)) != play_on(env, Mixed(DICE))


def test_every_interface_starts_and_restarts_from_a_pool_with_fresh_luck():
    source = envs.make_batch(DICE, 2, players=1, max_rounds=9)
    source.reset(seed=0)
    pool = source.game_state.copy()
    pool["round_number"] = [8, 9]
    options, start = {"players": 1, "max_rounds": 9}, {"game_state": pool}
    batch = envs.make_batch(DICE, 50, **options)
    step, restarts = batch.reset(seed=1, options=start), 0
    assert set(batch.game_state["round_number"]) == {8, 9}
    assert len({luck.tobytes() for luck in batch.game_state["luck"]}) == 50
    for env in envs.make(DICE, **options), gymnasium.make(env_id(DICE), **options):
        env.reset(seed=4, options=start)
        assert env.game_state.tobytes() == batch.game_state[3].tobytes()
        env.reset()
        assert env.view(0).round_number >= 8
        env.reset(seed=4)
        assert env.view(0).round_number == 1
    vector = gymnasium.make_vec(env_id(DICE), 50, **options)
    assert np.array_equal(vector.reset(seed=1, options=start)[0], step.observation)
    while restarts < 200:
        restarts += batch.step(legal(batch)).terminated.sum()
        assert batch.game_state["round_number"].min() >= 8
    assert "Round 1 " not in " ".join(batch.decisions().log(0))


def test_one_seed_a_row(batch):
    step = batch.reset(seed=[5, 5, 2**64 - 1, 0, 1, 2])
    assert batch.game_state[0] == batch.game_state[1]
    assert np.array_equal(step.observation[2:], batch.reset(seed=2**64 - 1).observation[:4])
    assert len(set(batch.decisions().game_id)) == 6


@pytest.mark.parametrize("form", ["rows", "rows with all actions", "mask"])
def test_where_moves_only_those_rows(batch, form):
    before, actions, rows = batch.game_state.copy(), legal(batch), [4, 1]
    where = np.isin(np.arange(6), rows) if form == "mask" else rows
    batch.step(actions[rows] if form == "rows" else actions, where=where)
    assert np.flatnonzero(batch.game_state != before).tolist() == [1, 4]


def test_a_loaded_snapshot_plays_the_same_through_restarts(batch):
    saved = batch.game_state.copy()
    first = [batch.step(legal(batch)) for _ in range(300)]
    assert any(step.terminated.any() for step in first)
    batch.load(saved)
    assert all(same_step(step, batch.step(legal(batch))) for step in first)
    batch.load(saved[2], rows=[0, 5])
    assert batch.game_state[0] == batch.game_state[5] == saved[2]


def test_resampled_copies_come_row_by_row(batch):
    worlds = batch.resample(0, seed=1, copies=8)
    seen = batch.observe(0, worlds).observation
    assert np.array_equal(seen, batch.observe(0).observation.repeat(8, axis=0))
    assert len(set(worlds["seed"].tolist())) == 48


def test_the_critics_state_has_the_truth_but_no_generators(batch):
    before = batch.state()
    assert before.dtype == np.float32
    assert 0 <= before.min() < before.max() <= 1
    batch.load(batch.resample(seed=1))
    assert np.array_equal(batch.state(), before)
    batch.step(legal(batch))
    assert (batch.state() != before).any(axis=1).all()


def test_without_autoreset_a_finished_row_stays_as_it_is():
    batch = envs.make_batch(DICE, 2, autoreset=False, max_steps=1)
    batch.reset(seed=0)
    batch.step(legal(batch)[:1], where=[0])
    ended = batch.game_state[0].copy()
    step = batch.step([-7, legal(batch)[1]])
    assert batch.game_state[0] == ended
    assert step.truncated.all()
    assert not step.action_mask.any()


def test_forfeit_costs_the_offender_alone_and_warns_once():
    batch = envs.make_batch(DICE, 2, players=3, on_illegal="forfeit")
    seat = batch.reset(seed=0).seat[0]
    with pytest.warns(UserWarning, match="forfeited"):
        step = batch.step([18, legal(batch)[1]])
    assert step.rewards[0].tolist() == [-int(each == seat) for each in range(3)]
    assert step.terminated.tolist() == [True, False]
    assert batch.step([18, 18]).terminated.all()


def test_sample_actions_is_uniform_over_the_legal_ones():
    rng = np.random.default_rng(0)
    for size in (1, 5, 16, 19, 32, 33, 64, 333):
        mask = rng.random(size) < 0.4
        mask[-1] = True
        counts = np.bincount(envs.sample_actions(np.tile(mask, (2000 * mask.sum(), 1)), rng))
        assert np.allclose(counts, 2000 * mask, rtol=0.1)
        assert envs.sample_actions(np.zeros((1, size), np.int8), rng).tolist() == [0]


def test_render_modes(env):
    for mode, expected in [("ansi", env.describe()), ("svg", env.draw())]:
        env.render_mode = mode
        assert env.render() == expected
    env.render_mode = "rgb_array"
    pixels = env.render()
    assert (pixels.shape, pixels.dtype) == ((476, 860, 3), np.uint8)
    assert pixels[16:34, 20:280].max() > 200  # the title was drawn, so the font was found


def test_the_learners_seat_is_drawn_unless_given():
    drawn = gymnasium.make_vec(env_id(DICE), 600, players=3).reset(seed=0)[1]["seat"]
    assert np.allclose(np.bincount(drawn), 200, rtol=0.2)
    assert gymnasium.make(env_id(DICE), seat=1).reset(seed=0)[1]["seat"] == 1


def test_next_step_autoreset_ignores_the_action_after_an_ending():
    vector = gymnasium.make_vec(env_id(DICE), 1, players=1, max_steps=1, on_illegal="raise")
    info = vector.reset(seed=0)[1]
    assert np.logical_or(*vector.step(info["action_mask"].argmax(axis=1))[2:4]).all()
    _, reward, terminated, truncated, _ = vector.step([-1])
    assert (reward[0], terminated[0], truncated[0]) == (0, False, False)


def test_a_log_outgrows_its_first_buffer():
    single = gymnasium.make(env_id(DICE), players=6, target_wins=10)
    info, over = single.reset(seed=0)[1], False
    while not over:
        _, _, over, _, info = single.step(info["action_mask"].argmax())
    assert single.log()[-1] == "The match is over"


def test_a_view_shows_one_record_a_line():
    env = envs.make(DICE)
    env.reset(seed=0)
    view = env.view("player_0")
    shown = repr(view).partition("seats: ")[2].partition("\nround_number")[0]
    assert [line.count("(") for line in shown.splitlines()] == [1] * (1 + len(view.seats))
