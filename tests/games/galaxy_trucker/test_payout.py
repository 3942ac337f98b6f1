"""The payout and the winner (GT-60 to GT-64)."""

import pytest

from astrozoo.envs.galaxy_trucker import wins
from astrozoo.envs.galaxy_trucker.rules.payout import pay_out
from games.galaxy_trucker.dock import (
    BARE,
    HOLDS,
    each,
    give_goods,
    in_flight,
    yard,
)


def test_example_12_payout():
    """GT-60 to GT-62."""
    state = in_flight(HOLDS, BARE, {"E8": (31, 0)})
    give_goods(state, 0, "E6", "R")
    give_goods(state, 0, "E8", "B")
    give_goods(state, 2, "E8", "YY")
    for player, exposed, lost in zip(state.players, (3, 1, 0), (2, 0, 1), strict=False):
        player.ship.exposed, player.lost = exposed, lost
    state.players[2].flying = False
    pay_out(state)
    assert each(state, "credits") == [7, 5, 2]


@pytest.mark.parametrize(("iiia", "credits"), [(False, [27, 4, 0]), (True, [18, 0, 0])])
def test_insurance_caps_losses_and_no_debt_remains(iiia, credits):
    """GT-60, GT-61, GT-62."""
    state = in_flight(BARE, BARE, HOLDS, first_round=3, board_iiia=iiia)
    give_goods(state, 2, "E8", "Y")
    state.players[0].credits, state.players[2].flying = 20, False
    for player in list(state.players)[:3]:
        player.lost = 20
    pay_out(state)
    assert each(state, "credits") == credits


def test_half_the_sales_rounds_up():
    """GT-61."""
    state = in_flight(HOLDS, BARE)
    give_goods(state, 0, "E8", "Y")
    state.players[0].flying = False
    pay_out(state)
    assert each(state, "credits") == [2, 6]


def test_equal_credits_share_the_win():
    """GT-64."""
    state = yard(BARE, BARE, BARE)
    assert [wins(state, seat) for seat in range(3)] == [True] * 3
    state.players[0].credits = state.players[2].credits = 4
    assert [wins(state, seat) for seat in range(3)] == [True, False, True]
