"""The board, the options and both set-ups (SF-1 to SF-13)."""

from collections import Counter

import numpy as np
import pytest

from astrozoo import envs
from astrozoo.envs import starfarers as game
from astrozoo.envs.core import seat_after
from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.rules.building import in_stock
from astrozoo.envs.starfarers.rules.players import fame_left
from astrozoo.envs.starfarers.rules.setup import set_up
from games.starfarers.table import COLONY_SHIP, TRADE_SHIP, Table
from support import legal_names, new_state, play


def before_the_first_roll(players):
    state = game.State()
    state.seats = players
    game.Options(players=players).store(state.options)
    set_up(state)
    return state


@pytest.mark.parametrize(("players", "supply", "fame"), [(4, 48, 36), (3, 51, 37)])
def test_example_1_opening_position(players, supply, fame):
    state = before_the_first_roll(players)
    assert (list(state.bank), state.supply.sum(), fame_left(state)) == ([8] * 5, supply, fame)
    for seat, start in enumerate(board.DATA["beginner_start"][:players]):
        player = state.players[seat]
        assert (player.hand.sum(), game.score(state, seat), player.upgrades.sum()) == (3, 4, 0)
        assert (in_stock(player, COLONY_SHIP), in_stock(player, TRADE_SHIP)) == (5, 7)
        assert player.sites & state.spaceports == 1 << board.SITE_AT[start["spaceport"]]
        assert [ship.launched for ship in player.ships] == [True, False, False]
        assert (player.ships[0].kind, player.ships[0].point) == (COLONY_SHIP, start["ship"])


def test_the_board_has_the_stated_parts():
    assert (board.POINTS, len(board.DATA["edges"]), board.SYSTEMS, board.DOCKS) == (
        309,
        421,
        11,
        20,
    )
    assert set((np.asarray(board.NEIGHBOUR) >= 0).sum(axis=1)) == {2, 3}
    assert np.asarray(board.GROUP_CHITS).sum() == 38
    for site in board.DATA["sites"]:
        assert sorted(p for p in board.NEIGHBOUR[site["point"]] if p >= 0) == site["port_points"]


def test_distances_are_shortest_paths():
    from scipy.sparse import coo_array, csgraph

    edges = coo_array((np.ones(421), np.array(board.DATA["edges"]).T), shape=(309, 309))
    assert np.array_equal(board.DISTANCE, csgraph.shortest_path(edges, directed=False))
    for landmark, goal in enumerate(board.LANDMARK_POINT):
        for point in set(range(board.POINTS)) - {goal}:
            onward = board.NEIGHBOUR[point, board.COURSE[point, landmark]]
            assert board.distance(onward, goal) == board.distance(point, goal) - 1


def test_seats_count_round_the_table():
    assert [seat_after(Table().state, 3, offset) for offset in (1, 2, -1, -2)] == [0, 1, 2, 1]
    assert [seat_after(Table(players=3).state, 0, offset) for offset in (1, 2, -1, -2)] == [
        1,
        2,
        2,
        1,
    ]


def test_the_starter_and_the_outer_chits_are_random_and_home_chits_are_fixed():
    states = [new_state("starfarers", seed) for seed in range(20)]
    assert {state.starter for state in states} == {0, 1, 2, 3}
    assert len({tuple(state.chits)[12:] for state in states}) == 20
    home = [planet["beginner_chit"] for planet in board.DATA["planets"][:12]]
    for state in states:
        game.check(state)
        assert [board.FACE_NAMES[face] for face in state.chits][:12] == home
        assert (state.face_up, state.active) == (2**12 - 1, state.starter)


@pytest.mark.parametrize("players", [3, 4])
def test_experienced_players_place_in_three_rounds(players):
    state, order = new_state("starfarers", 3, setup="experienced", players=players), []
    while state.placements:
        assert all(player.hand.sum() == 0 for player in state.players)
        order += [(state.current - state.starter) % players] * (state.phase == game.Phase.PLACE)
        play("starfarers", state, legal_names("starfarers", state)[0])
        game.check(state)
    clockwise = list(range(players))
    assert order == clockwise + clockwise[::-1] + clockwise
    assert [game.score(state, seat) for seat in clockwise] == [4] * players
    assert (state.settled, state.active) == (2**12 - 1, state.starter)
    assert all(state.players[seat].hand.sum() >= 3 for seat in clockwise)


def test_the_first_spaceport_brings_a_free_ship_of_either_kind():
    state = new_state("starfarers", setup="experienced")
    player = state.players[state.starter]
    play("starfarers", state, "spaceport on site 2")
    assert legal_names("starfarers", state) == ["build colony ship", "build trade ship"]
    play("starfarers", state, "build trade ship", "launch north of 1st port")
    assert (player.ships[0].kind, player.ships[0].point) == (TRADE_SHIP, 32)
    assert "colony on site 2" not in legal_names("starfarers", state)
    while state.current != state.starter:
        play("starfarers", state, legal_names("starfarers", state)[0])
    assert Counter(name.split()[0] for name in legal_names("starfarers", state)).keys() == {
        "colony"
    }


def test_experienced_home_chits_are_shuffled():
    deals = {
        tuple(new_state("starfarers", seed, setup="experienced").chits)[:3] for seed in range(30)
    }
    assert len(deals) == 6


def test_neutral_pieces_only_occupy_their_points():
    table = Table(players=3).ships((COLONY_SHIP, 64)).roll(9)
    assert table.hand_sizes()[1:] == [1, 0]
    table.take_off().fly(52)
    assert "stop" in table.legal()
    assert "stop" not in table.fly(40).legal()


@pytest.mark.parametrize(
    "bad",
    [
        {"players": 2},
        {"setup": "expert"},
        {"beads": 6},
        {"max_offers": 11},
        {"max_trade_cards": 0},
        {"max_turns": 10_001},
        {"target_points": 4},
        {"target_points": 16},
    ],
)
def test_bad_options_are_refused_by_name(bad):
    with pytest.raises(envs.AstrozooError, match=next(iter(bad))):
        envs.make("starfarers", **bad)


def test_sizes_stay_within_their_budgets():
    spec = envs.spec("starfarers")
    assert spec.action_space.n <= 512
    assert spec.observation_space.shape[0] <= 900
    assert game.State.dtype.itemsize <= 2048
