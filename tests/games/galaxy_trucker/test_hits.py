"""Meteors, shots and ships that split (GT-25, GT-41 to GT-46)."""

import pytest

from astrozoo.envs.galaxy_trucker.cards import Measure
from astrozoo.envs.galaxy_trucker.rules.ship import most_halves
from astrozoo.envs.galaxy_trucker.state import Figure
from games.galaxy_trucker.dock import (
    BARE,
    ENGINE,
    SHIP_A,
    at,
    card_is_over,
    do,
    each,
    give_goods,
    in_flight,
    moves,
    names,
    rig,
    turn_over,
)

MISS = 2


def test_example_6_meteors(monkeypatch):
    """GT-41, GT-42, GT-44, GT-55."""
    rolls = rig(monkeypatch, 7, 7, 4)
    state = turn_over(in_flight(SHIP_A), 8)
    assert card_is_over(state)
    assert (rolls, state.players[0].lost, state.players[0].ship.charges) == ([], 0, 2)


def test_example_7_shield(monkeypatch):
    """GT-43."""
    rig(monkeypatch, MISS, 7, MISS, MISS)
    state = turn_over(in_flight(SHIP_A), 9)
    assert moves(state) == ["decline", "pick E6"]
    do(state, "pick E6")
    assert (state.players[0].lost, state.players[0].ship.charges) == (0, 1)
    rig(monkeypatch, 5, MISS, MISS, MISS)
    state = turn_over(in_flight(SHIP_A), 9)
    assert card_is_over(state)
    assert names(state.players[0].ship.filled) == {"E7", *SHIP_A} - {"E5"}


def test_example_8_split(monkeypatch):
    """GT-45, GT-46: card 15 ends with a heavy shot from the rear."""
    rig(monkeypatch, MISS, 7)
    rival = {"D7": (84, 0), "E6": (100, 0), "E8": (81, 0), "F7": (136, 0), "F6": (74, 0)}
    state = in_flight(SHIP_A, rival, positions=(-9, 0))
    state.players[1].ship.figures[Figure.CANNON_HALVES] = 20
    give_goods(state, 0, "F9", "YY")
    do(turn_over(state, 15), "decline")
    assert moves(state) == ["keep piece 1", "keep piece 2", "keep piece 3"]
    do(state, "keep piece 1")
    ship = state.players[0].ship
    assert (state.players[0].lost, most_halves(ship, Measure.ENGINES), ship.exposed) == (4, 0, 2)
    assert state.bank[1] == 17


@pytest.mark.parametrize(("roll", "lost"), [(7, 0), (6, 0), (8, 1)])
def test_a_side_cannon_reaches_the_next_row(monkeypatch, roll, lost):
    """GT-44: the fourth meteor of card 28 is a large one from the left."""
    rig(monkeypatch, MISS, MISS, MISS, roll, MISS)
    state = turn_over(in_flight({"D7": (136, 0), "D6": (83, 3), **ENGINE}), 28)
    assert state.players[0].lost == lost


@pytest.mark.parametrize(("answer", "lost"), [("pick E6", 0), ("decline", 1)])
def test_a_double_cannon_needs_a_charge_and_the_same_column(monkeypatch, answer, lost):
    """GT-44."""
    rig(monkeypatch, 7, MISS, 8)
    state = turn_over(in_flight({"D7": (104, 0), "E6": (19, 0), "E8": (31, 0)}), 10)
    do(state, answer)
    assert (card_is_over(state), state.players[0].lost) == (True, lost + 1)


def test_rows_run_backwards_on_iiia(monkeypatch):
    """GT-4, GT-41."""
    rig(monkeypatch, 8, MISS, MISS, MISS, MISS)
    ship = {"D7": (16, 3), "F7": (17, 1)}
    state = turn_over(in_flight(ship, first_round=3, board_iiia=True), 48)
    assert names(state.players[0].ship.filled) == {"E7", "F7"}


def test_an_alien_leaves_with_its_life_support(monkeypatch):
    """GT-25."""
    rig(monkeypatch, 9, MISS, MISS)
    ship = turn_over(in_flight(SHIP_A), 10).players[0].ship
    assert (ship.crew, ship.loads[at("E8")], list(ship.aliens)) == (2, 0, [-1, -1])


def test_one_roll_serves_all_and_a_ship_can_vanish(monkeypatch):
    """GT-41, GT-46."""
    rolls = rig(monkeypatch, 7, 7, 7)
    state = turn_over(in_flight(BARE, BARE, SHIP_A), 10)
    assert (rolls, each(state, "lost"), each(state, "filled")[:2]) == ([], [1, 1, 0], [0, 0])
    assert each(state, "flying") == [False, False, True]
