"""The order of a turn, the roll, and winning (SF-14 to SF-21, SF-60 to SF-63)."""

import pytest

from astrozoo.envs import starfarers as game
from astrozoo.envs.core import Outcome
from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.rules import exploration, players, production
from games.starfarers.table import EMPTY, Table


def rich(**options):
    """Seat 0 has 9 points, so Earth sends it nothing."""
    table = Table(**options)
    table.me.fame = 10
    return table


def test_a_turn_is_production_then_trade_then_flight():
    table = Table().roll(3)
    assert table.asks() == (0, "MAIN")
    assert table.take_off().asks() == (0, "FLY")
    assert table.play("stop").asks() == (1, "MAIN")
    assert (table.state.turns, table.state.turn.roll) == (1, 2)


def test_example_2_production():
    table = rich().roll(8)
    carbon, ore = (0, 0, 1, 0, 0), (1, 0, 0, 0, 0)
    assert [table.hand(seat) for seat in range(4)] == [carbon, carbon, ore, ore]
    assert Table().roll(8).hand_sizes() == [2, 1, 1, 1]


@pytest.mark.parametrize("roll", [3, 12])
def test_a_chit_with_two_numbers_produces_on_both(roll):
    assert rich().roll(roll).hand(1) == (0, 0, 0, 0, 1)


def test_a_short_bank_pays_nobody_that_resource():
    table = rich().deal(EMPTY, (19, 0, 0, 0, 0)).roll(8)
    assert table.hand_sizes() == [1, 20, 0, 0]
    assert table.state.bank[0] == 1


def test_a_single_claimant_also_gets_all_or_nothing():
    table = rich(players=3).hide(13, "5").hide(12, "4").hide(14, "10")
    for site in (12, 14):
        exploration.settle(table.state, 0, site)
    assert table.copy().roll(5).hand()[4] == 2
    assert table.deal(EMPTY, (0, 0, 0, 0, 19)).roll(5).hand()[4] == 0


def test_example_3_a_seven():
    table = Table().deal((9, 0, 0, 0, 0), (0, 7, 0, 0, 0), (0, 0, 8, 0, 0)).roll(7)
    assert (table.asks(), table.state.owed, table.legal()) == ((0, "DISCARD"), 5, ["pay ore"])
    assert table.play(*["pay ore"] * 5).asks() == (2, "DISCARD")
    assert table.play(*["pay carbon"] * 4).legal() == ["rob +1", "rob +2"]
    assert table.play("rob +1").hand_sizes() == [6, 6, 4, 0]


def test_discards_go_in_turn_order():
    table = Table().deal((8, 0, 0, 0, 0), EMPTY, EMPTY, (0, 8, 0, 0, 0))
    table.state.active = 2
    assert table.roll(7).asks() == (3, "DISCARD")


def test_theft_is_skipped_without_a_victim_and_forced_with_one():
    assert rich().roll(7).asks() == (0, "MAIN")
    assert rich().deal(EMPTY, EMPTY, (0, 0, 0, 1, 0)).roll(7).hand() == (0, 0, 0, 1, 0)


def test_a_stolen_card_is_uniform_over_the_cards():
    ore = 0
    for seed in range(400):
        state = game.State()
        state.luck.theft[0].key = seed
        state.players[1].hand[0], state.players[1].hand[1] = 3, 1
        players.steal(state, 1)
        ore += state.players[0].hand[0]
    assert 270 < ore < 330


@pytest.mark.parametrize(
    ("fast", "points", "cards"),
    [(False, 4, 1), (False, 8, 1), (False, 9, 0), (True, 6, 2), (True, 7, 1), (True, 9, 0)],
)
def test_help_from_earth(fast, points, cards):
    table = Table(fast=fast)
    table.me.fame = 2 * (points - 4)
    assert table.roll(7).hand_sizes()[0] == cards


def test_the_supply_deck_is_rebuilt_from_what_the_bank_has():
    state = Table().deal(EMPTY, (18, 20, 0, 0, 0)).state
    production.draw_supply(state, 0, 1)
    assert (list(state.shuffled), state.supply.sum()) == ([2, 0, 6, 6, 6], 19)
    assert list(state.bank) == [0, 0, 14, 14, 14]


def test_the_draw_is_lost_if_the_bank_is_empty_too():
    table = Table().deal(EMPTY, (20, 20, 20, 20, 20)).roll(8)
    assert table.hand() == EMPTY


def test_fame_is_worth_half_and_is_bounded_by_nothing_and_the_stock():
    table = Table()
    players.add_fame(table.state, 0, 2)
    assert table.points() == 5
    players.add_fame(table.state, 0, -4)
    assert (table.me.fame, table.points()) == (0, 4)
    table.state.players[1].fame = 37
    players.add_fame(table.state, 0, 2)
    assert table.me.fame == 1


def test_example_12_victory():
    table = Table().befriend("Buy fame A", "Drives").hide(14, "P4").fit(cannons=4)
    table.deal((0, 0, 0, 0, 1))
    exploration.make_contact(table.state, 97)
    for site in (12, 13, 14):
        exploration.settle(table.state, 0, site)
    table.state.spaceports |= 1 << 14
    table.me.fame = 3
    assert table.points() == 14
    table.play("buy fame")
    assert (game.outcome(table.state), table.legal()) == (Outcome.ENDED, [])
    assert [game.wins(table.state, seat) for seat in range(4)] == [True, False, False, False]


def test_a_win_stops_a_flight_at_the_point_of_contact():
    table = Table(target_points=5).hide(14, "P4").fit(drives=6, cannons=4).take_off()
    table.play("head for site 22")
    assert (table.state.winner, board.PLANETS_AT[table.state.flight.point] >> 14 & 1) == (0, 1)
    assert table.state.face_up >> 14 & 1


def test_a_winning_outpost_moves_the_chip_but_earns_no_card():
    table = Table(target_points=6).ships((1, 152)).fit(rings=1).take_off().fly(162).play("found")
    assert (table.state.winner, table.me.chips, table.me.cards) == (0, 1, 0)
    assert not table.me.ships[0].launched


def test_points_reached_out_of_turn_win_when_that_turn_starts():
    table = Table().ships()
    table.state.players[1].fame = 22
    assert table.resume().asks() == (0, "MAIN")
    table.play("end trading")
    assert (table.state.winner, table.state.turn.roll) == (1, 0)


def test_the_turn_limit_cuts_the_game_off_without_a_winner():
    table = Table(max_turns=2).ships().ships(seat=1).play("end trading")
    assert game.outcome(table.state) == Outcome.PLAYING
    assert game.outcome(table.play("end trading").state) == Outcome.CUT_OFF
    assert not any(game.wins(table.state, seat) for seat in range(4))
