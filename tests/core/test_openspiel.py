"""`envs.openspiel_game` under the real library's algorithms."""

import pickle
from unittest import mock

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts, outcome_sampling_mccfr

from astrozoo import agents, envs
from support import DICE, every_game, quick

PRINCE = "merchant_prince"


def is_mcts(game, simulations, rng):
    evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
    bot = ismcts.ISMCTSBot(game, evaluator, 1.0, simulations, random_state=rng)
    bot.set_resampler(lambda state, player: state.resample_from_infostate(player, rng.uniform))
    return bot


@every_game
def test_a_state_plays_as_the_env_does_and_is_mcts_searches_it(game):
    spiel, rng = envs.openspiel_game(game, max_steps=24, **quick(game)), np.random.RandomState(0)
    state, scripted = spiel.new_initial_state(), agents.make("scripted", game)
    while not state.is_terminal():
        seat, before = state.current_player(), str(state)
        assert state.legal_actions() == list(state.env.legal_moves())
        assert np.array_equal(
            state.observation_tensor(seat), state.env.observe(seat)["observation"]
        )
        assert state.information_state_string(seat) == state.env.information_state(seat)
        if state.move_number() % 8 == 7:
            assert is_mcts(spiel, 4, rng).step(state) in state.legal_actions()
        state.child(state.legal_actions()[0])
        assert str(state) == before
        state.apply_action(scripted.choose(state.env))
    assert pickle.loads(pickle.dumps(state)).env.log() == state.env.log()
    assert sum(state.returns()) == pytest.approx(0)


def test_each_new_state_is_a_new_deal_and_a_seed_repeats_them():
    def deals(game):
        states = [game.new_initial_state() for _ in range(3)]
        assert [state.clone().observation_string(0) for state in states] == [
            state.observation_string(0) for state in states
        ]
        return [state.observation_string(0) for state in states]

    game = envs.openspiel_game(PRINCE, players=2)
    assert isinstance(game, pyspiel.Game)
    first = deals(game)
    assert len(set(first)) == 3
    assert first == deals(envs.openspiel_game(PRINCE)) != deals(envs.openspiel_game(PRINCE, seed=1))
    assert deals(pickle.loads(pickle.dumps(game))) == deals(game) != first


def test_is_mcts_finds_the_winning_move():
    """In a game of one turn, staying at home earns a point, and any purchase costs one."""
    game, rng = envs.openspiel_game(PRINCE, max_turns=1), np.random.RandomState(0)
    state = game.new_initial_state()
    for _ in range(2):
        action = is_mcts(game, 120, rng).step(state)
        assert state.action_to_string(action) == "stay"
        state.apply_action(action)
    assert state.returns() == [0, 0]


def test_outcome_sampling_mccfr_learns_one_deal():
    """Every sample starts from the same position, so that information states repeat."""
    game = envs.openspiel_game(PRINCE, max_turns=2)
    root = game.new_initial_state()
    for _ in range(2):
        root.apply_action(root.env.action_id("stay"))
    np.random.seed(0)
    one_deal = mock.Mock(wraps=game, new_initial_state=root.clone)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(one_deal)
    for _ in range(150):
        solver.iteration()
    policy = solver.average_policy().action_probabilities(root)
    buying = [p for action, p in policy.items() if root.action_to_string(action).startswith("buy")]
    assert len(buying) / len(policy) > 0.6
    assert sum(buying) < 0.25


def test_outcome_sampling_mccfr_runs_over_fresh_deals():
    np.random.seed(0)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(envs.openspiel_game(DICE, max_rounds=1))
    for _ in range(20):
        solver.iteration()
    assert len(solver._infostates) > 40


def test_settings_that_cannot_be_kept_are_refused():
    with pytest.raises(envs.AstrozooError, match="on_illegal"):
        envs.openspiel_game(DICE, on_illegal="forfeit")
