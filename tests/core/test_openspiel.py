"""`envs.openspiel_game` under the real library's algorithms."""

import pickle
from unittest import mock

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms import (
    cfr,
    exploitability,
    external_sampling_mccfr,
    ismcts,
    mcts,
    minimax,
    outcome_sampling_mccfr,
)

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
    for _ in range(300):
        solver.iteration()
    found = solver.average_policy().action_probabilities(root)
    buying = [p for action, p in found.items() if root.action_to_string(action).startswith("buy")]
    assert len(buying) / len(found) > 0.6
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


@every_game
def test_openspiels_own_checker_passes_with_four_players(game):
    spiel = envs.openspiel_game(game, max_steps=300, **quick(game, players=4))
    pyspiel.random_sim_test(spiel, 2, serialize=False, verbose=False)


def test_reading_an_observation_uses_up_no_deal():
    read, unread = envs.openspiel_game(PRINCE), envs.openspiel_game(PRINCE)
    for _ in range(3):
        state = read.new_initial_state()
        assert [len(state.observation_tensor())] == read.observation_tensor_shape()
        assert state.observation_tensor(1) == unread.new_initial_state().observation_tensor(1)
        assert len(state.observation_tensor()) == read.observation_tensor_size()


def test_a_clone_keeps_the_past_and_the_limit_and_has_dice_of_its_own():
    state = envs.openspiel_game(DICE, max_steps=3).new_initial_state()
    state.apply_action(state.legal_actions()[0])
    twin, roll = state.clone().clone(), state.env.action_id("roll")
    for seat in range(2):
        assert twin.information_state_string(seat) == state.information_state_string(seat)
    assert twin.env.log() == state.env.log()
    while roll not in state.legal_actions():
        state.apply_action(state.legal_actions()[0])
    assert len({str(state.child(roll)) for _ in range(10)}) > 5
    while not twin.is_terminal():
        twin = twin.child(twin.legal_actions()[0])
    assert len(twin.history()) == 3


@pytest.mark.parametrize(
    "solve",
    [
        cfr.CFRSolver,
        cfr.CFRPlusSolver,
        pyspiel.CFRSolver,
        lambda game: exploitability.nash_conv(game, policy.UniformRandomPolicy(game)),
        lambda game: pyspiel.nash_conv(game, pyspiel.UniformPolicy()),
        lambda game: minimax.expectiminimax(game.new_initial_state(), 3, lambda _: 0, 0),
        lambda game: mcts.MCTSBot(game, 1, 9, mcts.RandomRolloutEvaluator()).step(
            game.new_initial_state()
        ),
    ],
)
def test_an_algorithm_that_needs_chance_nodes_is_refused(solve):
    with pytest.raises(envs.AstrozooError, match="needs chance nodes"):
        solve(envs.openspiel_game(DICE, max_steps=4))


def test_external_sampling_mccfr_meets_new_dice_in_each_branch():
    np.random.seed(0)
    game = envs.openspiel_game(DICE, max_steps=4)
    one_deal = mock.Mock(wraps=game, new_initial_state=game.new_initial_state().clone)
    solver, sizes = external_sampling_mccfr.ExternalSamplingSolver(one_deal), []
    for _ in range(12):
        solver.iteration()
        sizes.append(len(solver._infostates))
    assert sizes[-1] > 2 * sizes[2]


def test_a_game_that_is_too_long_for_outcome_sampling_is_refused():
    np.random.seed(0)
    solver = outcome_sampling_mccfr.OutcomeSamplingSolver(envs.openspiel_game("starfarers"))
    with pytest.raises(envs.AstrozooError, match=r"too long.*max_steps"):
        solver.iteration()
