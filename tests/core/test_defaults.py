"""Defaults of the environments that would otherwise mislead a learner or an opponent."""

import copy

import gymnasium
import numpy as np
import pytest

from astrozoo import agents, envs
from astrozoo.agents.scripted import scripted_agent
from support import DICE, env_id

unwarned = pytest.mark.filterwarnings("ignore:.*The game is forfeited")


def forfeit_single(env, games):
    for _ in range(games):
        env.step(env.reset()[1]["action_mask"].argmin())


def forfeit_vector(env, games):
    masks = env.reset(seed=0)[1]["action_mask"]
    for _ in range(games // 2):  # every other step restarts the four games
        masks = env.step(masks.argmin(axis=1))[4]["action_mask"]


def forfeit_parallel(env, games):
    for _ in range(games):
        env.step({agent: seen["action_mask"].argmin() for agent, seen in env.reset()[0].items()})


@unwarned
@pytest.mark.parametrize(
    ("make", "forfeit"),
    [
        (lambda **settings: gymnasium.make(env_id(DICE), **settings), forfeit_single),
        (lambda **settings: gymnasium.make_vec(env_id(DICE), 4, **settings), forfeit_vector),
        (lambda **settings: envs.make_parallel("merchant_prince", **settings), forfeit_parallel),
    ],
    ids=["single", "vector", "parallel"],
)
def test_a_long_row_of_forfeits_raises_unless_they_were_asked_for(make, forfeit):
    env = make()
    env.reset(seed=0)
    forfeit(env, 90)
    with pytest.raises(envs.IllegalActionError, match=r"100 games in a row.*action mask"):
        forfeit(copy.deepcopy(env), 20)
    forfeit(make(on_illegal="forfeit"), 300)


@unwarned
def test_a_game_without_a_forfeit_ends_the_row():
    env = gymnasium.make(env_id(DICE))
    for seed in range(3):
        env.reset(seed=seed)
        while not any(env.step(env.action_masks().argmax())[2:4]):
            pass
        forfeit_single(env, 90)
    with pytest.raises(envs.IllegalActionError, match="100 games in a row"):
        forfeit_single(env, 10)


class Diarist:
    def __init__(self):
        self.met, self.ended = set(), []

    def act(self, decisions):
        self.met |= set(decisions.game_id.tolist())
        return decisions.action_mask.argmax(axis=1)

    def end(self, game_id, seat, reward):
        self.ended.append(game_id)


@pytest.mark.parametrize("mode", ["next_step", "same_step", "disabled"])
def test_an_opponent_is_told_at_a_vector_envs_time_limit(mode):
    bot = Diarist()
    settings = {"opponents": bot, "max_episode_steps": 5, "autoreset_mode": mode}
    env, endings = gymnasium.make_vec(env_id(DICE), 3, **settings), 0
    env.reset(seed=0)
    for _ in range(20):
        truncated = env.step(env.action_masks().argmax(axis=1))[3]
        assert len(bot.ended) == (endings := endings + truncated.sum())
        if mode == "disabled" and truncated.any():
            env.reset(options={"reset_mask": truncated})
    env.close()
    assert len(set(bot.ended)) == len(bot.ended) >= 9
    assert bot.met <= set(bot.ended)


def test_an_opponent_is_told_of_a_game_that_a_time_limit_gave_up():
    env = gymnasium.make(env_id(DICE), opponents=(bot := Diarist()), max_episode_steps=5)
    for seed in range(3):
        env.reset(seed=seed)
        while not env.step(env.unwrapped.action_masks().argmax())[3]:
            pass
    env.close()
    assert bot.ended == [0, 1, 2]


def test_a_vector_env_answers_call_as_gymnasiums_own_does():
    ours, theirs = (
        gymnasium.make_vec(env_id(DICE), 3, mode, render_mode="ansi")
        for mode in ("vector_entry_point", "sync")
    )
    for env in (ours, theirs):
        env.reset(seed=0)
        assert env.call("set_opponents", "random") == (None,) * 3
    assert np.array_equal(ours.call("action_masks"), theirs.call("action_masks"))
    for name in ("seat", "render", "options", "action_space"):
        assert ours.get_attr(name) == theirs.get_attr(name)
    with pytest.raises(envs.AstrozooError, match="Did you mean 'action_masks'"):
        ours.call("action_mask")


def test_recall_is_refused_where_there_is_no_history():
    batch = envs.make_batch("starfarers", 2, keep_log=False)
    batch.reset(seed=0)
    for source in (batch, batch.decisions()):
        assert source.resample(seed=0).tobytes() == source.resample(seed=0, recall=False).tobytes()
        with pytest.raises(envs.AstrozooError, match="keep_log=False"):
            source.resample(recall=True)
    batch = envs.make_batch("starfarers", 2)
    batch.reset(seed=0)
    earlier = batch.decisions()
    batch.reset()
    with pytest.raises(envs.AstrozooError, match="replaced"):
        earlier.resample(recall=True)


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_a_learner_meets_no_held_out_rival(make):
    copied = scripted_agent(DICE, weights={"enough": 12.0, "per_roll": 1.0})
    for rival in ("scripted:gambler", ["scripted", copied]):
        for call in (
            lambda rival: make(env_id(DICE), opponents=rival, players=3),
            make(env_id(DICE), players=3).set_opponents,
        ):
            with pytest.raises(envs.AstrozooError, match="gambler, which is held out"):
                call(rival)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (f'"game": "{DICE}", "weights": {{}}, "enough": 3', "unknown key 'enough'"),
        ('"game": "\\u001b[2J", "weights": {}', r"for \\x1b\[2J"),
        (f'"game": "{DICE}", "weights": {{"\\u001b[2J": "a"}}', r"weights.\\x1b\[2J"),
    ],
)
def test_a_style_files_mistakes_are_named_as_text(tmp_path, content, said):
    (file := tmp_path / "style.json").write_text(f'{{"format": 1, {content}}}')
    with pytest.raises(envs.AstrozooError, match=said):
        agents.make(f"scripted:{file}", DICE)
