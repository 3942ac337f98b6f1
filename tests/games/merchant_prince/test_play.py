"""Whole games: the styles keep to their names, seats are equal, and the invariants hold."""

import itertools

import numpy as np
import pytest

import support
from astrozoo import agents, envs
from astrozoo.envs import merchant_prince as game
from astrozoo.envs.merchant_prince.components import Card
from astrozoo.envs.utils.errors import InvariantError
from games.merchant_prince.positions import NAME, A, B, table


def finished(player, games, seed=0, **options):
    """The final states of some games, and each seat's share of each win."""
    batch = envs.make_batch(NAME, games, autoreset=False, keep_log=False, **options)
    batch.reset(seed=seed)
    rewards = sum(step.rewards for step in support.play_out(batch, player))
    return batch.game_state, (rewards * (batch.players - 1) + 1) / batch.players


@pytest.mark.parametrize(
    ("agent", "trades", "raids"),
    [
        ("scripted", True, True),
        ("scripted:homebody", False, False),
        ("scripted:trader", True, False),
        ("scripted:raider", False, True),
    ],
)
def test_styles_give_the_orders_of_their_names(agent, trades, raids):
    batch = envs.make_batch(NAME, 64, autoreset=False)
    batch.reset(seed=0)
    bot, prey = agents.make(agent, NAME), agents.make("scripted:trader", NAME)
    while (decisions := batch.decisions()).action_mask.any():
        batch.step(np.where(decisions.seat == A, bot.act(decisions), prey.act(decisions)))
    player = batch.game_state["players"][:, A]
    assert (player["voyages"].any(), player["raids"].any()) == (trades, raids)


def test_the_bot_mixes_its_orders():
    states = support.positions(NAME, per_phase=100)
    batch = envs.make_batch(NAME, len(states))
    batch.load(states)
    moves = np.array([agents.make("scripted", NAME, n).act(batch.decisions()) for n in range(20)])
    orders = moves[:, (moves < game.Actions.SWAP).all(axis=0)]
    assert (orders != orders[0]).any()


def test_renumbering_the_seats_changes_only_the_labels():
    """Invariant 8, for a turn: the next dock order is a fresh draw."""
    options = {"players": 4, "shared_profit_deck": True, "target": 20}
    env = envs.make(NAME, **options)
    bots = [agents.make(f"scripted:{style}", NAME) for style in ("trader", "raider") * 2]
    env.reset(seed=0)
    battles = 0
    while not support.is_over(env):
        turn, mirror = env.view("player_0").turn, env.game_state.copy()
        streams = [mirror["luck"][name] for name in ("ship_cards", "charters", "cargo")]
        for by_seat in (mirror["players"], mirror["secrets"], *streams):
            by_seat[0, :4] = by_seat[0, 3::-1].copy()
        mirror["dock"][0, :4] = 3 - mirror["dock"][0, :4]
        state = game.State.over(mirror)
        while not support.is_over(env) and env.view("player_0").turn == turn:
            seat = env.possible_agents.index(env.agent_selection)
            action = bots[seat].choose(env)
            env.step(action)
            game.step(state, 3 - seat, action)
        ours, theirs = env.game_state["players"][0, :4], mirror["players"][0, 3::-1].copy()
        reports = theirs["report"]
        reports["enemy"] = (3 - reports["enemy"]) * reports["fought"]
        assert ours.tobytes() == theirs.tobytes()
        battles += reports["fought"].sum()
    assert battles


def assert_seats_are_equal(shares):
    """Within 3.5 standard errors, which allows for the number of seats and tables compared."""
    games, players = shares.shape
    margin = 3.5 * shares.std(axis=0) / np.sqrt(games)
    assert (abs(shares.mean(axis=0) - 1 / players) <= margin).all()


@pytest.mark.parametrize("options", [{"players": 2}, {"players": 5, "shared_profit_deck": True}])
def test_seats_win_equally(options):
    assert_seats_are_equal(finished(agents.make("scripted", NAME), 2000, **options)[1])


@pytest.mark.slow
@pytest.mark.parametrize("players", range(2, 7))
def test_invariants_and_equal_seats_through_100_000_games(players):
    alternatives = ("shared_profit_deck", "recycle_discards", "local_trade_home_only")
    limits = [{}, {"target": 90, "max_turns": 60, "ruin_debt": 50}, {"target": 15, "ruin_debt": 2}]
    shares = []
    for index, chosen in enumerate(itertools.product([False, True], repeat=3)):
        options = dict(zip(alternatives, chosen, strict=True)) | limits[(index + players) % 3]
        seed = 10**6 * players + 10**4 * index
        player = support.Mixed(NAME, seed)
        shares.append(finished(player, 2500, seed, players=players, checked=True, **options)[1])
    assert_seats_are_equal(np.concatenate(shares))


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda state: state.secrets[A].deck.__setitem__(Card.JUMP, 4), "four cards"),
        (lambda state: state.players[B].pile.__setitem__(0, 1), "conserved"),
        (lambda state: setattr(state.players[A], "zone", 0), "at home has no cargo"),
        (lambda state: setattr(state.players[A], "debt", 1), "debt has no cash"),
        (lambda state: setattr(state.players[B], "debt", 10), "means ruin"),
        (lambda state: setattr(state.players[B], "discarded", 1), "public sizes"),
        (lambda state: setattr(state.players[B].report, "fought", True), "one battle"),
        (lambda state: setattr(state.secrets[B].plan, "order", 3), "needs the range"),
        (lambda state: state.dock.__setitem__(1, A), "dock order"),
        (lambda state: setattr(state, "ended", True), "ends only"),
    ],
)
def test_check_names_what_is_wrong(spoil, complaint):
    state = table({"zone": 1, "hold": [1], "pile": [1]})
    spoil(state)
    with pytest.raises(InvariantError, match=complaint):
        game.check(state)
