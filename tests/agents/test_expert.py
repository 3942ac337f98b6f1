"""`expert`: fair, repeatable, hard to swindle, and open about what it thinks."""

import pickle
from types import SimpleNamespace

import numpy as np
import pytest

from astrozoo import agents, arena, envs
from astrozoo.agents.expert import ExpertAgent, expert_agent, weights
from astrozoo.agents.expert import agent as expert_module
from astrozoo.agents.expert.weights import ExpertWeights
from astrozoo.agents.games.starfarers import expert as starfarers
from astrozoo.agents.search import kernel
from astrozoo.envs.engine import find_game
from support import (
    DICE,
    Mixed,
    decisions_at,
    every_game,
    every_published_game,
    new_state,
    quick,
    samples,
    scrambled,
)


def small(game, seed=0):
    return expert_agent(game, seed, budget=64)


@every_game
def test_scrambling_all_that_the_seat_cannot_know_changes_no_move_and_no_figure(game):
    states, rng = samples(game), np.random.default_rng(0)
    truth = decisions_at(game, states)
    twins = [scrambled(game, states[[row]], seat, rng) for row, seat in enumerate(truth.seat)]
    other = decisions_at(game, np.concatenate(twins), seed=1000, seats=truth.seat)
    found, again = small(game).analyse(truth), small(game).analyse(other)
    assert found.action.tolist() == again.action.tolist()
    np.testing.assert_array_equal(found.values, again.values)
    np.testing.assert_array_equal(small(game).win_chances(truth), small(game).win_chances(other))
    reseeded = small(game, seed=1).analyse(truth)
    assert not np.array_equal(found.values, reseeded.values, equal_nan=True), "no luck was used"


@every_game
def test_a_move_is_legal_and_the_same_in_any_batch_or_spell(game, monkeypatch):
    states, agent = samples(game), small(game)
    decisions = decisions_at(game, states)
    moves = agent.act(decisions).tolist()
    assert decisions.action_mask[np.arange(len(moves)), moves].all()
    assert moves != agents.make("scripted", game).act(decisions).tolist()
    assert agent.act(decisions_at(game, states[::-1])).tolist() == moves[::-1]
    assert [agent.act(decisions[row])[0] for row in range(len(moves))] == moves
    assert pickle.loads(pickle.dumps(agent)).act(decisions).tolist() == moves
    monkeypatch.setattr(kernel, "_SPELL", 1)
    assert agent.act(decisions).tolist() == moves


@every_game
@pytest.mark.parametrize("name", ["expert:64", "search:80"])
def test_an_analysis_has_the_move_and_a_value_for_each_that_was_tried(game, name):
    agent, decisions = agents.make(name, game), decisions_at(game, samples(game))
    found = agent.analyse(decisions)
    assert found.action.tolist() == agent.act(decisions).tolist()
    assert found.values.shape == found.visits.shape == decisions.action_mask.shape
    assert (np.isnan(found.values) == (found.visits == 0)).all()
    assert not found.visits[decisions.action_mask == 0].any()
    searched = np.flatnonzero((found.visits > 0).sum(axis=1) > 1)
    assert searched.size
    assert found.visits[searched, found.action[searched]].all()
    assert 0 <= np.nanmin(found.values) < np.nanmax(found.values) <= 1


@every_game
def test_win_chances_sum_to_one_and_end_as_the_result(game):
    batch, agent = envs.make_batch(game, 12, autoreset=False, **quick(game)), small(game)
    step, bot = batch.reset(seed=0), agents.make("scripted", game)
    chances = agent.win_chances(batch.decisions())
    assert (chances.shape, chances.dtype) == ((12, batch.players), np.float32)
    assert chances.sum(axis=1) == pytest.approx(1)
    rewards = np.zeros((12, batch.players))
    while step.action_mask.any():
        step = batch.step(bot.act(batch.decisions()))
        rewards += step.rewards
    seats = (step.seat[:, None] + np.arange(batch.players)) % batch.players
    shares = (np.take_along_axis(rewards, seats, 1) * (batch.players - 1) + 1) / batch.players
    ended = step.terminated
    assert ended.any()
    assert agent.win_chances(batch.decisions())[ended] == pytest.approx(shares[ended], abs=1e-6)


@every_game
def test_whole_games_at_every_table_size(game):
    for players in envs.spec(game).player_counts:
        names, options = ["expert:16", "scripted"][:players], quick(game, players=players)
        report = arena.match(game, names, games=1, workers=1, **options)
        assert (report[0].illegal, report[0].errors) == (0, 0)


def test_a_policy_sways_the_choice_and_is_no_part_of_the_values(monkeypatch):
    game = "merchant_prince"
    decisions = decisions_at(game, samples(game))

    def analyse(odds):
        policy = SimpleNamespace(probabilities=lambda some: some.action_mask * odds)
        monkeypatch.setattr(expert_module, "_policy", lambda _: policy)
        return expert_agent(game, budget=1).advantages(decisions)  # one world for all moves

    even = analyse(np.ones(36, np.float32))
    staying = analyse(np.eye(36, dtype=np.float32)[0] * np.float32(1e30))
    rows = np.flatnonzero(even.visits[:, 0])
    assert even.action[rows].any()
    assert not staying.action[rows].any()
    orders = slice(0, 8)  # a purchase's value is that of its best macro
    gains = even.values[rows, orders] - even.values[rows, :1]
    np.testing.assert_allclose(staying.values[rows, orders], gains, atol=1e-6)


def test_a_credit_is_worth_less_win_chance_to_a_builder_who_is_far_behind():
    batch, agent = envs.make_batch("galaxy_trucker", 16), small("galaxy_trucker")
    batch.reset(seed=0)
    for _ in range(4):  # all draw a tile
        seats = batch.step(np.full(16, envs.spec("galaxy_trucker").action_names.index("draw"))).seat

    def worth():
        """The win chance that `analyse` gives for a credit, whose advantage is 1/30."""
        found, gains = agent.analyse(batch.decisions()), agent.advantages(batch.decisions())
        claimed = found.values - found.values[np.arange(16), found.action, None]
        return np.nansum(claimed * gains.values) / np.nansum(30 * gains.values**2 * (claimed < 1))

    level = worth()
    states = batch.game_state.copy()
    states["players"]["credits"][np.arange(16), (seats + 1) % 4] = 60
    batch.load(states)
    assert 0.01 < level < 0.02
    assert 0 < worth() < level / 2


def test_a_pilot_looks_past_the_card_in_hand_but_not_into_the_next_round(monkeypatch):
    game, states = "galaxy_trucker", {0: [], 4: []}
    batch, bot = envs.make_batch(game, 32), agents.make("scripted", game)
    batch.reset(seed=0)
    while (is_first := batch.game_state["round_number"] == 1).any():
        decisions = batch.decisions()
        is_landing = is_first & (decisions.view["phase"][:, envs.spec(game).Phase.LAND] > 0)
        for left, kept in states.items():
            kept.extend(batch.game_state[is_landing & (decisions.view["cards_left"] == left)])
        batch.step(bot.act(decisions))

    def values():
        for kept in states.values():
            landings = envs.make_batch(game, len(kept))
            landings.load(np.array(kept))
            yield expert_agent(game).advantages(landings.decisions()).values

    far, tools = list(values()), ExpertAgent._tools
    monkeypatch.setattr(ExpertAgent, "_tools", lambda agent, _: tools(agent, 1))
    assert all(np.nanmin(each) < 0 for each in far)
    is_same = [np.array_equal(*pair, equal_nan=True) for pair in zip(far, values(), strict=True)]
    assert is_same == [True, False]


def test_in_solitaire_values_are_scores():
    batch = envs.make_batch(DICE, 20, players=1)
    batch.reset(seed=0)
    agent = expert_agent(DICE)
    found = agent.analyse(batch.decisions())
    assert 5 < np.nanmean(found.values[np.arange(20), found.action]) < 9
    assert (agent.win_chances(batch.decisions()) == 1).all()


def test_pausing_before_each_roll_leaves_starfarers_as_it_is():
    rules, bot = find_game("starfarers"), Mixed("starfarers")
    env = envs.make("starfarers", max_turns=6)
    env.reset(seed=3)
    state = rules.State.over(env.game_state.copy())
    while env.decisions().action_mask.any():
        action = bot.choose(env)
        starfarers.step(state, state.current, action)
        starfarers.resume(state)
        env.step(action)
        assert bytes(state) == env.game_state.tobytes()
    assert state.turns == 6


def test_a_starfarers_rollout_keeps_one_offer_to_fall_back_on():
    rules, state = find_game("starfarers"), new_state("starfarers", 0)
    state.phase = rules.Phase.MAIN
    for made, counted in [(0, 2), (2, 2), (3, 3)]:
        state.turn.offers = made
        starfarers.simplify(state)
        assert state.turn.offers == counted


def test_it_refuses_to_give_three_cards_for_one():
    game, rules = "starfarers", find_game("starfarers")
    states = []
    for seed in range(20):
        state = new_state(game, seed)
        while state.phase != rules.Phase.MAIN:
            state = new_state(game, seed := seed + 100)
        offerer, partner = (state.players[(state.active + n) % 4] for n in range(2))
        given, asked = seed % 5, [(seed + n) % 5 for n in (1, 2, 3)]
        for player, resource in [(offerer, given), *((partner, each) for each in asked)]:
            player.hand[resource] += 1
            state.bank[resource] -= 1
        for action in [rules.Actions.OFFER + given, *(rules.Actions.REQUEST + n for n in asked)]:
            rules.step(state, state.current, action)
        states.append(np.frombuffer(bytes(state), rules.State.dtype))
    batch = envs.make_batch(game, len(states))
    batch.load(np.concatenate(states))
    assert batch.decisions().action_mask[:, rules.Actions.ACCEPT].all()
    assert rules.Actions.ACCEPT not in expert_agent(game).act(batch.decisions())


@pytest.mark.parametrize("budget", ["0", "-1", "many", "", "2.5", "1e12"])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(envs.AstrozooError, match="budget must be an integer from 1"):
        agents.make(f"expert:{budget}", DICE)


@every_published_game
def test_the_shipped_weights_are_small(game):
    assert weights.shipped(game).stat().st_size <= 3_000_000


def test_weights_are_named_by_their_file_and_refused_where_they_do_not_fit(tmp_path):
    path = tmp_path / "mine.safetensors"
    shipped = ExpertWeights.read(weights.shipped(DICE), DICE)
    path.write_bytes(shipped.to_bytes())
    decisions = decisions_at(DICE, samples(DICE))
    moves = agents.make("expert", DICE).act(decisions)
    assert agents.make(path, DICE).act(decisions).tolist() == moves.tolist()
    with pytest.raises(envs.AstrozooError, match="trained on 'empire_admiral_fleet'"):
        agents.make(path, "starfarers")
    for spoilt, cause in [
        (
            ExpertWeights(shipped.label.model_copy(update={"features": "x"}), shipped.arrays),
            "other",
        ),
        (ExpertWeights(shipped.label, shipped.arrays | {"out_bias": np.zeros(3, "f")}), "shape"),
        (ExpertWeights(shipped.label, shipped.arrays | {"wide_bias": np.full(128, 99, "f")}), "30"),
    ]:
        path.write_bytes(spoilt.to_bytes())
        with pytest.raises(envs.AstrozooError, match=cause):
            agents.make(path, DICE)
