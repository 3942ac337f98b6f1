"""`reward="progress"` pays each change of a seat's potential, on every interface."""

import copy
import pickle

import numpy as np
import pytest

from astrozoo import agents, arena, envs, training
from astrozoo.agents.single_seat import make_single_seat_games
from astrozoo.envs.core import Outcome
from astrozoo.envs.engine import Decisions, find_game
from support import DICE, Mixed, quick

GAMES = envs.games()
PRINCE = "merchant_prince"
# What a unit of the score pays, as each game's page says, with the options of `quick`.
UNITS = {DICE: 0.3, "galaxy_trucker": 0.05 / 2, PRINCE: 0.04, "starfarers": 0.2}


def potentials(game, states):
    rules = find_game(game)
    positions = [rules.State.over(states, row) for row in range(len(states))]
    return np.array([[rules.progress(p, seat) for seat in range(p.seats)] for p in positions])


def play(game, player, games=32, reward="progress"):
    """The first and last states, and every step's rewards, [steps, games, players]."""
    batch = envs.make_batch(game, games, autoreset=False, reward=reward, **quick(game))
    step, paid = batch.reset(seed=3), []
    first = batch.game_state.copy()
    while step.action_mask.any():
        step = batch.step(player.act(batch.decisions()))
        paid.append(step.rewards)
    return first, batch.game_state.copy(), np.array(paid), step.scores


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("player", ["random", "scripted"])
def test_a_whole_game_pays_its_score_and_its_result_however_it_was_played(game, player):
    """So no loop of moves earns anything, and more reward means a higher score."""
    bot = agents.make(player, game)
    first, last, paid, scores = play(game, bot)
    rules, won = find_game(game), np.zeros(scores.shape)
    for row, seat in np.ndindex(won.shape):
        state = rules.State.over(last, row)
        won[row, seat] = rules.outcome(state) == Outcome.ENDED and rules.wins(state, seat)
    results = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
    assert np.abs(paid).max() <= 1
    assert np.allclose(potentials(game, last), UNITS[game] * scores)
    due = UNITS[game] * scores + results - potentials(game, first)
    # Only a last step that is cut to the bound leaves something unpaid.
    last_steps = len(paid) - 1 - paid.any(axis=2)[::-1].argmax(axis=0)
    is_cut = np.abs(paid[last_steps, np.arange(len(due))]) == 1
    assert np.allclose(paid.sum(axis=0)[~is_cut], due[~is_cut], atol=1e-3)
    assert (~is_cut).any()


@pytest.mark.parametrize("game", GAMES)
def test_it_is_denser_than_the_score(game):
    bot = agents.make("scripted", game)
    dense, sparse = (
        np.count_nonzero(play(game, bot, 8, each)[2]) for each in ("progress", "score")
    )
    assert dense > sparse


@pytest.mark.parametrize("game", GAMES)
def test_the_aec_env_pays_what_a_batch_does_and_a_copy_goes_on_alike(game):
    env = envs.make(game, reward="progress", **quick(game))
    batch, player = envs.make_batch(game, 1, reward="progress", **quick(game)), Mixed(game)
    env.reset(seed=1), batch.reset(seed=1)
    for move in range(150):
        if any(env.terminations.values()):
            break
        if move in (5, 9):
            env = pickle.loads(pickle.dumps(env)) if move == 5 else copy.deepcopy(env)
        action = player.act(batch.decisions())
        env.step(action[0])
        batch.observe()  # which must pay nothing
        step = batch.step(action, where=[0] if move % 2 else None)
        assert np.allclose(list(env.rewards.values()), step.rewards[0], atol=1e-6)


def test_the_parallel_env_pays_the_change_of_a_whole_turn():
    env, rng = envs.make_parallel(PRINCE, reward="progress"), np.random.default_rng(0)
    seen, total = env.reset(seed=0)[0], 0
    before = potentials(PRINCE, env.game_state.copy())[0]
    for _ in range(12):
        moves = {
            agent: envs.sample_actions(each["action_mask"], rng) for agent, each in seen.items()
        }
        seen, rewards, *_ = env.step(moves)
        total += np.array(list(rewards.values()))
    assert total.any()
    assert np.allclose(total, potentials(PRINCE, env.game_state.copy())[0] - before, atol=1e-5)


def test_what_is_beyond_the_bound_is_paid_in_later_steps():
    """The autopilot plays many turns within each of the learner's steps."""
    env = training.make_vec_env(PRINCE, 64, reward="progress", assist=0.95)
    rng, cut = np.random.default_rng(0), np.zeros(64, bool)
    env.reset()
    owed = []
    for _ in range(6):
        _, rewards, dones, _ = env.step(envs.sample_actions(env.action_masks(), rng))
        owed += rewards[cut].tolist()
        cut = (rewards == 1) & ~dones
    assert len(owed) > 5
    assert np.mean(owed) > 0.5


@pytest.mark.parametrize("last_round", [1, 2, 3])
def test_the_bound_does_not_forgive_giving_up_the_last_flight(last_round):
    """If it did, a learner would build a fine ship for the reward, and then never fly it."""
    game, totals = "galaxy_trucker", np.zeros(2)
    bot, give_up = agents.make("scripted", game), envs.spec(game).action_names.index("give up")
    for gives_up in range(2):
        games = make_single_seat_games(
            game, 128, reward="progress", rounds=1, first_round=last_round
        )
        games.reset(0)
        while (playing := np.flatnonzero(games.pool.outcomes == 0)).size:
            quits = gives_up * games.pool.masks[playing, give_up]
            moves = np.where(quits, give_up, bot.act(Decisions(games.pool, playing)))
            totals[gives_up] += games.step(playing, moves).mean()
    assert totals[0] > totals[1] + 0.3


def test_a_vector_envs_returns_are_the_sum_of_its_bounded_rewards():
    env, rng = training.make_vec_env(PRINCE, 16, reward="progress"), np.random.default_rng(0)
    totals, games = np.zeros(16), 0
    env.reset()
    for _ in range(100):
        _, rewards, dones, infos = env.step(envs.sample_actions(env.action_masks(), rng))
        assert np.abs(rewards).max() <= 1
        totals += rewards
        for index in np.flatnonzero(dones):
            assert infos[index]["episode"]["r"] == pytest.approx(totals[index], abs=1e-4)
            totals[index], games = 0, games + 1
    assert games > 16


def test_an_edit_is_no_progress():
    env = envs.make(PRINCE, reward="progress")
    env.reset(seed=0)
    state = env.game_state.copy()
    state["players"]["pile"][0, 0, 2] += 3
    state["profit_decks"]["cards"][0, 0, 2] -= 3
    env.game_state = state
    env.step(env.action_id("stay"))
    assert not any(env.rewards.values())


def test_a_lone_player_is_paid_its_points_and_no_win():
    batch = envs.make_batch(DICE, 64, autoreset=False, reward="progress", players=1)
    step, bot, total = batch.reset(seed=0), agents.make("scripted", DICE), 0
    while step.action_mask.any():
        step = batch.step(bot.act(batch.decisions()))
        total += step.rewards
    low = step.scores < 20
    assert np.allclose(total[low], 0.05 * step.scores[low], atol=1e-5)


def test_a_collection_and_a_bot_with_memory_get_the_whole_progress():
    class Remembering:
        def act(self, decisions):
            return bot.act(decisions)

        def end(self, game_id, seat, reward):
            told[game_id, seat] = reward

    bot, told = agents.make("scripted", PRINCE), {}
    data = arena.collect(PRINCE, [Remembering(), "scripted"], 4, reward="progress")
    assert np.count_nonzero(data["reward"]) > len(data) / 5
    assert max(told.values()) > 2
    for (game_id, seat), reward in told.items():
        own = (data["game_id"] == game_id) & (data["seat"] == seat)
        assert data["reward"][own].sum() == pytest.approx(reward, abs=1e-3)
