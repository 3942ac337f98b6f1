"""Every way to name an agent, and what an agent is shown."""

import gymnasium
import numpy as np
import pytest
from pettingzoo.utils import parallel_to_aec

from astrozoo import agents, envs
from astrozoo.agents.scripted import scripted_agent
from support import DICE, env_id, play_out

PRINCE = "merchant_prince"
BOT = """
def act(observation, action_mask):
    return action_mask.nonzero()[0][-1]

class Player:
    def act(self, decisions):
        return [act(None, mask) for mask in decisions.action_mask]
"""


@pytest.fixture
def batch():
    batch = envs.make_batch(DICE, 64, autoreset=False)
    batch.reset(seed=0)
    return batch


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mes bots é").mkdir()
    (tmp_path / "mes bots é" / "bot.py").write_text(BOT)
    (tmp_path / "my_lookup_bot.py").write_text(BOT)
    (tmp_path / "broken_bot.py").write_text("1 / 0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.mark.parametrize(
    "name",
    [
        "my_lookup_bot:act",
        "my_lookup_bot:Player",
        "mes bots é/bot.py:act",
        "~/my_lookup_bot.py:act",
    ],
)
def test_a_users_bot_by_name(batch, folder, name):
    decisions = batch.decisions()
    last_legal = 18 - decisions.action_mask[:, ::-1].argmax(axis=1)
    assert np.array_equal(agents.make(name, DICE).act(decisions), last_legal)


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("scriptd", "Did you mean 'scripted'"),
        ("", "Unknown agent"),
        ("scripted:bold", "style 'bold'"),
        ("runs/missing", "no such run folder"),
        ("nowhere:act", "No module named 'nowhere'"),
        ("broken_bot:act", "ZeroDivisionError"),
        ("my_lookup_bot:akt", "Did you mean 'act'"),
        ("my_lookup_bot.py", "my_lookup_bot.py:act"),
        ("missing.py:act", "FileNotFoundError"),
        (3, "not an agent"),
    ],
)
def test_what_is_no_agent(folder, agent, message):
    with pytest.raises(envs.AstrozooError, match=message):
        agents.make(agent, DICE)


def test_random_moves_depend_on_the_seed_and_not_on_the_batch(batch):
    one, other = (agents.make(" Random", DICE, seed) for seed in (1, 2))
    actions = one.act(batch.decisions())
    assert np.array_equal(one.act(batch.decisions([9, 3])), actions[[9, 3]])
    assert not np.array_equal(other.act(batch.decisions()), actions)


def test_random_moves_differ_between_loaded_copies_of_a_position(batch):
    widest = batch.observe().action_mask.sum(axis=1).argmax()
    copies = envs.make_batch(DICE, 64)
    step = copies.load(batch.game_state[widest])
    chosen = agents.make("random", DICE).act(copies.decisions())
    assert set(chosen) == set(step.action_mask[0].nonzero()[0])


def test_weights_change_the_scripted_bot(batch):
    shy = scripted_agent(DICE, weights={"empire": [-1] * 6})
    assert (shy.act(batch.decisions()) == 6).all()
    assert (agents.make("scripted", DICE).act(batch.decisions()) < 6).any()


def test_decisions_show_a_moment_and_hold_out_no_state(batch):
    earlier, step = batch.decisions(), batch.observe()
    events = earlier.log(5)
    next(play_out(batch, agents.make("random", DICE)))
    assert np.array_equal(earlier.observation, step.observation)
    assert earlier.view.rolls[:, 0].all()
    assert earlier.log(5) == events != batch.decisions().log(5)
    assert f"player_{earlier.seat[5]} (you)" in earlier.describe(5)
    public = [getattr(earlier, name) for name in dir(earlier) if not name.startswith("_")]
    assert not any("seed" in (getattr(each, "dtype", np.dtype(int)).names or ()) for each in public)
    batch.reset()
    with pytest.raises(envs.AstrozooError, match="replaced"):
        earlier.log(5)


def test_an_opponent_with_memory_is_told_of_each_ending_once():
    class Diarist:
        def __init__(self):
            self.open, self.results = set(), []

        def act(self, decisions):
            self.open |= set(zip(decisions.game_id.tolist(), decisions.seat.tolist(), strict=True))
            return decisions.action_mask.argmax(axis=1)

        def end(self, game_id, seat, reward):
            self.open.remove((game_id, seat))
            self.results.append(reward)

    diarist = Diarist()
    vector = gymnasium.make_vec(env_id(DICE), 8, opponents=diarist, target_wins=1)
    info, ours = vector.reset(seed=0)[1], []
    while len(ours) < 40:
        _, rewards, terminated, _, info = vector.step(info["action_mask"].argmax(axis=1))
        ours += rewards[terminated].tolist()
    assert diarist.results == [-reward for reward in ours]
    assert len(diarist.open) <= 8


def test_a_users_wrong_answer_is_named(batch):
    class Short:
        def act(self, decisions):
            return [6]

    with pytest.raises(envs.IllegalActionError, match="1 actions for 64 decisions"):
        agents.make(Short(), DICE).act(batch.decisions())
    with pytest.raises(envs.IllegalActionError, match="not None"):
        agents.make(lambda observation, mask: None, DICE).act(batch.decisions())


def test_choose_decides_for_the_right_seat_of_a_parallel_env():
    bot, plain = agents.make("scripted", PRINCE), envs.make(PRINCE, players=3)
    parallel, inner = (envs.make_parallel(PRINCE, players=3, on_illegal="raise") for _ in range(2))
    for env in (plain, parallel_to_aec(inner)):
        env.reset(seed=0)
        for _ in env.agent_iter():
            env.step(bot.choose(env))
    parallel.reset(seed=0)
    while parallel.agents:
        actions = {agent: bot.choose(parallel, agent) for agent in parallel.agents}
        assert all(action in parallel.legal_moves(agent) for agent, action in actions.items())
        parallel.step(actions)
    assert inner.scores == parallel.scores == plain.scores
    assert max(plain.scores.values()) >= 50
