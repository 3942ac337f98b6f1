"""The 20 friendship cards (SF-48 to SF-52)."""

import pytest

from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.components import RESOURCE_NAMES
from astrozoo.envs.starfarers.rules import exploration
from games.starfarers.table import EMPTY, Table

ONE = (1, 0, 0, 0, 0)


def on_turn_of_seat_3(table):
    table.state.active = table.state.current = 3
    return table


@pytest.mark.parametrize(
    ("resource", "roll"), [("ore", 5), ("fuel", 4), ("carbon", 8), ("food", 3), ("goods", 2)]
)
def test_harvest_adds_one_card_on_anyones_roll(resource, roll):
    table = on_turn_of_seat_3(Table().befriend(f"Harvest {resource}"))
    assert table.copy().roll(roll).hand() == tuple(2 * (r == resource) for r in RESOURCE_NAMES)
    assert table.roll(9).hand() == EMPTY


def test_harvest_is_one_card_however_many_are_produced_and_only_if_one_is_left():
    table = on_turn_of_seat_3(Table().befriend("Harvest carbon").hide(16, "8"))
    exploration.settle(table.state, 0, 15)
    assert board.PLANET_RESOURCE[16] == RESOURCE_NAMES.index("carbon")
    assert table.copy().roll(8).hand()[2] == 3
    table.deal(EMPTY, EMPTY, (0, 0, 17, 0, 0)).roll(8)
    assert (table.hand()[2], table.hand(1)[2]) == (2, 1)


@pytest.mark.parametrize("resource", range(4))
def test_a_rate_card_makes_two_cards_enough_any_number_of_times(resource):
    name = RESOURCE_NAMES[resource]
    table = Table().befriend(f"Rate {name}").deal([4 * (each == resource) for each in range(5)])
    assert table.play(*[f"bank {name} for goods"] * 2).hand() == (0, 0, 0, 0, 2)


def test_the_goods_rate_is_one_card_once_a_turn():
    table = Table().befriend("Rate goods").deal((0, 0, 0, 0, 4))
    assert table.play("bank goods for ore").hand() == (1, 0, 0, 0, 3)
    assert table.play("bank goods for ore").hand() == (2, 0, 0, 0, 1)
    assert not table.legal("bank")


@pytest.mark.parametrize(("cards", "owed"), [(12, 0), (13, 7)])
def test_low_tribute(cards, owed):
    assert Table().befriend("Low tribute").deal((cards, 0, 0, 0, 0)).roll(7).state.owed == owed


@pytest.mark.parametrize("cards", [["Buy fame A"], ["Buy fame B"], ["Buy fame A", "Buy fame B"]])
def test_fame_can_be_bought_once_a_turn(cards):
    table = Table().befriend(*cards).deal((0, 0, 0, 0, 2)).play("buy fame")
    assert (table.me.fame, table.hand(), table.legal("buy")) == (2, (0, 0, 0, 0, 1), [])


def test_buying_fame_needs_the_card_goods_and_a_ring():
    assert not Table().deal((0, 0, 0, 0, 1)).legal("buy")
    assert not Table().befriend("Buy fame A").deal(ONE).legal("buy")
    table = Table().befriend("Buy fame A").deal((0, 0, 0, 0, 1))
    table.state.players[1].fame = 37
    assert not table.legal("buy")


def aided(*fame):
    table = Table().befriend("Aid").deal(EMPTY, ONE, ONE, ONE)
    for seat, rings in enumerate(fame, 1):
        table.state.players[seat].fame = rings
    return table


def test_aid_takes_from_two_different_leaders_once_a_turn():
    table = aided(6, 6, 6).deal(EMPTY, (2, 0, 0, 0, 0)).play("aid from +1")
    assert table.legal() == ["aid from +2", "aid from +3"]
    assert (table.play("aid from +3").hand_sizes(), table.legal("aid")) == ([2, 1, 1, 0], [])


def test_aid_needs_strictly_more_points_and_a_card():
    table = aided(4, 6, 6).deal(EMPTY, ONE, EMPTY)
    assert table.legal("aid") == ["aid from +3"]
    assert (table.play("aid from +3").hand(), table.asks()) == (ONE, (0, "MAIN"))


def test_relief_comes_on_any_barren_roll_but_a_seven_and_before_earth():
    table = on_turn_of_seat_3(Table().befriend("Relief"))
    assert table.copy().roll(8).asks() == table.copy().roll(7).asks() == (3, "MAIN")
    assert (table.roll(9).asks(), table.hand_sizes()[3]) == ((0, "RELIEF"), 1)
    assert table.legal() == [f"take {name}" for name in RESOURCE_NAMES]
    assert (table.play("take ore").hand(), table.hand_sizes()[3]) == (ONE, 2)


def test_relief_makes_up_for_a_short_bank_but_not_an_empty_one():
    table = on_turn_of_seat_3(Table().befriend("Relief"))
    assert table.copy().deal(EMPTY, (0, 0, 20, 0, 0)).roll(8).asks() == (0, "RELIEF")
    assert table.deal(EMPTY, (20,) * 5).roll(8).asks() == (3, "MAIN")


@pytest.mark.parametrize(
    ("cards", "drives", "cannons"),
    [
        (["Drives"], 2, 0),
        (["Cannons"], 0, 2),
        (["Both A"], 1, 1),
        (["Both B"], 1, 1),
        (["Both C"], 1, 1),
        (["Drives", "Cannons", "Both A", "Both B", "Both C"], 5, 5),
    ],
)
def test_scientists(cards, drives, cannons):
    table = Table().befriend(*cards).take_off()
    assert (table.state.flight.steps, table.view().cannons) == (3 + drives, cannons)
