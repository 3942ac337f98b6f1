"""Shaping, final infos, self-play, and the members of Stable-Baselines3's `VecEnv`."""

import pickle
import sys
from types import ModuleType

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize, VecVideoRecorder

from astrozoo import arena, envs, training
from astrozoo.envs import AstrozooError
from astrozoo.envs.core.rng import derive_seed
from support import DICE, env_id

SHORT = {"players": 3, "target_wins": 1}


def started(num_envs=6, **settings):
    env = training.make_vec_env(DICE, num_envs, **SHORT | settings)
    env.reset()
    return env


def play(env, steps):
    rng = np.random.default_rng(0)
    masks = lambda: np.stack(env.env_method("action_masks"))  # noqa: E731
    return [env.step(envs.sample_actions(masks(), rng)) for _ in range(steps)]


def endings(steps):
    return [(index, infos[index]) for *_, dones, infos in steps for index in np.flatnonzero(dones)]


def opponents_by_env(env):
    found = [set() for _ in range(env.num_envs)]
    for index, info in endings(play(env, 60)):
        found[index].add(tuple(info["opponents"]))
    return found


class Recorder:
    def __init__(self):
        self.games = set()

    def act(self, decisions):
        self.games |= set(decisions.game_id.tolist())
        return decisions.action_mask.argmax(axis=1)


def test_shaping_adds_up_to_what_the_last_view_shows_and_spares_the_statistics():
    def gained(before, after):
        return after.seats.total[:, 0] - before["seats"]["total"][:, 0]

    plain, shaped = (play(started(players=1, shaping=each), 40) for each in (None, gained))
    for (_, own, _, _), (_, rewards, _, _) in zip(plain, shaped, strict=True):
        assert rewards.dtype == np.float32
        assert (rewards == 2 * own).all()
    assert any(rewards.any() for _, rewards, _, _ in plain)
    assert [info["episode"] for _, info in endings(shaped)] == [
        info["episode"] for _, info in endings(plain)
    ]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (0.5, r"each of the 6 envs"),
        (None, "object"),
        (np.ones((6, 1)), "shape"),
        ([np.nan] * 6, "NaN"),
    ],
)
def test_a_bad_shaping_function_is_named(result, message):
    with pytest.raises(AstrozooError, match=f"shaping.*{message}"):
        play(started(shaping=lambda before, after: result), 1)
    with pytest.raises(AstrozooError, match="must be a function"):
        started(shaping=0.5)


def test_the_final_info_tells_who_played_and_who_won():
    env = started(opponents=["random", "scripted"])
    seats = [info["seat"] for info in env.reset_infos]
    seen = set()
    for _ in range(60):
        for index, info in endings(play(env, 1)):
            assert info["seat"] == seats[index]
            seats[index] = env.reset_infos[index]["seat"]
            assert info["opponents"] == ["random", "scripted"]
            assert (
                info["winners"] == np.flatnonzero(info["scores"] == np.max(info["scores"])).tolist()
            )
            assert (info["episode"]["r"] > 0) == (info["seat"] in info["winners"])
            seen.add(info["seat"])
    assert seen == {0, 1, 2}
    _, cut_off = endings(play(started(1, seat=0, max_steps=9), 9))[0]
    assert (cut_off["TimeLimit.truncated"], cut_off["winners"]) == (True, [])


def test_indices_change_the_opponents_of_those_envs_alone():
    env, recorder = VecNormalize(started(4)), Recorder()
    assert env.env_method("set_opponents", recorder, indices=[0]) == [None]
    env.env_method("set_opponents", ["random", "scripted"], [1, 1], indices=np.int64(-1))
    first, second, third, last = opponents_by_env(env)
    assert (first, second, third) == ({("Recorder",) * 2}, *[{("scripted",) * 2}] * 2)
    assert len(last) > 2
    assert {game % 4 for game in recorder.games} == {0}
    env.env_method("set_opponents", "random", indices=range(2))
    copy = pickle.loads(pickle.dumps(env.venv))
    assert b"Recorder" not in pickle.dumps(copy)
    assert opponents_by_env(copy)[:3] == [{("random",) * 2}, {("random",) * 2}, third]


def test_what_the_envs_cannot_do_apart_is_refused():
    env, states = started(), envs.make_batch(DICE, 6, **SHORT)
    states.reset(seed=0)
    positions = states.game_state.copy()
    calls = {
        "seed takes no indices": lambda: env.env_method("seed", 1, indices=[0]),
        "set_attr takes no indices": lambda: env.set_attr("shaping", None, indices=[0] * 6),
        "set_opponents": lambda: env.set_attr("opponents", "random"),
        "from 0 to 5": lambda: env.get_attr("game", indices=[6]),
        "share their starting": lambda: env.set_options(
            [{"game_state": each} for each in positions]
        ),
        "needs a render_mode": lambda: env.env_method("render"),
        "rgb_array": env.get_images,
    }
    for message, call in calls.items():
        with pytest.raises(AstrozooError, match=message):
            call()
    env = started(seat=int(states.observe().seat[0]))
    env.set_options([{"game_state": positions[:1]}] * 6)
    assert (env.reset() == states.observe().observation[0]).all()


def test_set_opponents_reaches_the_gymnasium_envs():
    env, recorder = make_vec_env(env_id(DICE), 2, seed=0, env_kwargs=SHORT), Recorder()
    env.reset()
    env.env_method("set_opponents", "random")
    env.env_method("set_opponents", [recorder, "random"], [1, 0], indices=[1])
    play(env, 20)
    assert recorder.games

    vector, recorder = gymnasium.make_vec(env_id(DICE), 2, seat=2, **SHORT), Recorder()
    vector.set_opponents(recorder)
    vector.reset(seed=0)
    assert recorder.games
    with pytest.raises(AstrozooError, match="Did you mean 'random'"):
        vector.set_opponents("randon")


def test_each_env_renders_as_the_gymnasium_one_does():
    ours = training.make_vec_env(DICE, 2, seed=5, render_mode="ansi")
    theirs = gymnasium.make_vec(env_id(DICE), 2, render_mode="ansi")
    ours.reset()
    theirs.reset(seed=derive_seed(5, "training deals"))
    assert ours.env_method("render", indices=[1, 0]) == list(theirs.render())[::-1]


def test_the_video_recorder_gets_its_frames(tmp_path, monkeypatch):
    # The recorder needs MoviePy only to encode the frames.
    monkeypatch.setitem(sys.modules, "moviepy", ModuleType("moviepy"))
    env = training.make_vec_env(DICE, 2, render_mode="rgb_array")
    recorder = VecVideoRecorder(env, tmp_path, lambda step: step == 0)
    recorder.reset()
    play(recorder, 1)
    (first, second), recorder.recorded_frames = recorder.recorded_frames, []
    assert (second == np.concatenate(env.get_images())).all()
    assert (first != second).any()
    assert recorder.frames_per_sec == 2


@pytest.mark.parametrize("settings", [{}, {"reward": "score", "max_steps": 15}])
def test_self_play_gives_every_seat_its_own_trajectory(settings):
    env = training.make_vec_env(DICE, 12, "self", seed=5, **SHORT | settings)
    batch, rng = envs.make_batch(DICE, 4, **SHORT | settings), np.random.default_rng(0)
    seen, step, ended = env.reset(), batch.reset(seed=derive_seed(5, "training deals")), 0
    for _ in range(60):
        masks, acting = env.action_masks(), 3 * np.arange(4) + step.seat
        assert (masks[acting] == step.action_mask).all()
        assert np.delete(masks, acting, axis=0).nonzero()[1].tolist() == [0] * 8
        for seat in range(3):
            assert (seen[seat::3] == batch.observe(seat).observation).all()
        actions = envs.sample_actions(masks, rng)
        (seen, rewards, dones, infos), step = env.step(actions), batch.step(actions[acting])
        assert rewards.reshape(4, 3) == pytest.approx(step.rewards)
        assert (dones == (step.terminated | step.truncated).repeat(3)).all()
        for game, state in zip(np.flatnonzero(dones[::3]), step.final_state, strict=True):
            for seat, info in enumerate(infos[3 * game : 3 * game + 3]):
                last = batch.observe(seat, state).observation[0]
                assert (info["terminal_observation"] == last).all()
                assert (info["seat"], info["opponents"]) == (seat, ["self", "self"])
                assert info["TimeLimit.truncated"] == step.truncated[game]
            ended += 1
    assert ended


def test_self_play_skips_forced_moves_and_can_be_pickled():
    env = started(opponents="self", skip_forced=True)
    for _ in range(30):
        play(env, 1)
        assert (env.action_masks().sum(axis=1).reshape(2, 3).max(axis=1) > 1).all()
    copy = pickle.loads(pickle.dumps(env))
    assert (play(copy, 30)[-1][0] == play(env, 30)[-1][0]).all()


def test_self_play_refuses_what_it_cannot_honour():
    with pytest.raises(AstrozooError, match="multiple of 3, such as 258"):
        started(256, opponents="self")
    with pytest.raises(AstrozooError, match="Leave out seat"):
        started(opponents="self", seat=0)
    with pytest.raises(AstrozooError, match="no opponents"):
        started(opponents="self").set_opponents("random")
    with pytest.raises(AstrozooError, match="an env of its own"):
        started().set_opponents("self")


@pytest.mark.slow
def test_stock_maskable_ppo_learns_by_self_play():
    env = training.make_vec_env(DICE, 512, opponents="self")
    model = MaskablePPO("MlpPolicy", env, 1e-3, 32, 1024, 2, gamma=1.0, seed=0).learn(500_000)
    assert arena.match(DICE, [model, "random"], 2000, chunk=1000)[0].win_interval[0] > 0.7
