"""Every kind of adventure card (GT-47 to GT-59)."""

import pytest

from astrozoo.envs.galaxy_trucker import Phase
from astrozoo.envs.galaxy_trucker.rules.ship import add_load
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
    goods_of,
    in_flight,
    moves,
    rig,
    turn_over,
)

CABINS = {"E8": (1, 0), "E6": (4, 2), "F7": (0, 1)}  # eight humans
HOLD = {"E8": (42, 0)}


def armed(state, *strengths):
    for player, strength in zip(state.players, strengths, strict=False):
        player.ship.figures[Figure.CANNON_HALVES] = int(2 * strength)
    return state


def test_open_space():
    """GT-33, GT-34, GT-47."""
    state = turn_over(in_flight(BARE, SHIP_A, ENGINE), 4)
    do(state, "power double engine")
    assert each(state, "position") == [0, 2, -3]  # the stalled marker still blocked its space
    assert (each(state, "flying"), state.players[1].ship.charges) == ([False, True, True], 1)


def test_double_engines_may_be_left_idle():
    """GT-47."""
    state = turn_over(in_flight({"F7": (75, 0), "E6": (19, 0)}, ENGINE), 4)
    do(state, "decline")
    assert each(state, "flying") == [False, True]


def test_example_9_planets():
    """GT-48."""
    state = turn_over(in_flight(BARE, BARE, BARE, positions=(0, -1, -3)), 12)
    do(state, "land on planet 2")
    assert moves(state) == ["decline", "land on planet 1", "land on planet 3"]
    do(state, "land on planet 1", "decline")
    assert each(state, "position") == [-2, -4, -3]


@pytest.mark.parametrize(("answer", "goods"), [("decline", "R"), ("pick E6", "")])
def test_goods_discarded_on_a_planet_serve_the_next_loader(answer, goods):
    """GT-48."""
    state = in_flight({"E6": (47, 0)}, {"E6": (51, 2)})
    state.bank[0], state.bank[3] = 1, 0
    do(turn_over(state, 12), "land on planet 1", "land on planet 2", answer)
    if goods:
        do(state, "pick E6")
    assert (card_is_over(state), goods_of(state, 1)) == (True, goods)


def test_abandoned_ship():
    """GT-40, GT-49."""
    state = turn_over(in_flight(BARE, CABINS, CABINS, CABINS), 16)
    assert state.current == 1
    do(state, "decline", "accept", "pick E6", "pick E6")
    assert moves(state) == ["pick E7", "pick E8", "pick F7"]
    do(state, "pick F7")
    assert card_is_over(state)
    assert (each(state, "crew"), each(state, "credits")) == ([2, 8, 5, 8], [0, 0, 4, 0])
    assert state.players[2].position == -5


def test_abandoned_station():
    """GT-50."""
    state = turn_over(in_flight(SHIP_A, CABINS | {"D7": (31, 3)}, CABINS), 18)
    do(state, "accept", "pick D7", "pick D7")
    assert card_is_over(state)
    assert (goods_of(state, 1), each(state, "crew")) == ("YG", [3, 8, 8])
    assert each(state, "position") == [0, -3, -4]


def test_example_10_smugglers():
    """GT-39, GT-51, GT-52."""
    state = in_flight(SHIP_A, BARE, HOLD, BARE)
    give_goods(state, 0, "F9", "G")
    turn_over(armed(state, 1, 4, 4.5, 0), 1)  # with its alien, ship A has strength 3
    assert (goods_of(state, 0), state.players[0].ship.charges) == ("", 1)
    assert (state.current, moves(state)) == (2, ["accept", "decline"])
    do(state, "accept", "pick E8", "pick E8", "pick E8")
    assert (goods_of(state, 2), each(state, "position")) == ("YGB", [0, -2, -5, -6])


def test_slavers_stop_at_a_winner_who_may_decline():
    """GT-40, GT-51, GT-53."""
    state = turn_over(armed(in_flight(BARE, BARE, BARE), 5.5, 6.5, 0), 0)
    do(state, "decline")
    assert (each(state, "crew"), each(state, "credits")) == ([0, 2, 2], [0, 0, 0])
    assert (each(state, "flying"), state.players[1].position) == ([False, True, True], -2)


def test_pirates_shoot_after_the_winner_is_paid(monkeypatch):
    """GT-42, GT-54."""
    rolls = rig(monkeypatch, 8, 2, 2)
    state = turn_over(armed(in_flight(HOLD, HOLD, HOLD, HOLD), 0, 4, 6, 0), 2)
    assert (state.phase, len(rolls)) == (Phase.OFFER, 3)
    do(state, "accept")
    assert (each(state, "lost"), each(state, "credits"), rolls) == ([1, 1, 0, 0], [0, 0, 4, 0], [])


def test_example_11_combat_zone(monkeypatch):
    """GT-32, GT-42, GT-56."""
    rig(monkeypatch, 6, 6)
    state = turn_over(in_flight(SHIP_A, SHIP_A), 15)
    assert (each(state, "position"), state.current) == ([-4, -2], 1)
    do(state, "decline", "decline", "pick E7", "pick E8")
    assert (state.current, state.phase, each(state, "crew")) == (1, Phase.DEFEND, [3, 1])
    do(state, "pick E6")  # the shield stops the light shot, and nothing the heavy one
    assert (card_is_over(state), each(state, "lost")) == (True, [0, 1])


def test_a_ship_without_humans_sees_the_combat_zone_out(monkeypatch):
    """GT-34, GT-56."""
    rig(monkeypatch, 8, 2)
    state = turn_over(in_flight(HOLD, SHIP_A), 15)
    do(state, "power double engine")
    assert (each(state, "crew"), each(state, "lost")) == ([0, 3], [1, 0])
    assert (each(state, "flying"), state.players[1].ship.charges) == ([False, True], 1)


def test_a_combat_zone_can_take_goods(monkeypatch):
    """GT-56."""
    rig(monkeypatch, 2, 2, 2, 2)
    state = in_flight(ENGINE, HOLD)
    give_goods(state, 1, "E8", "YGB")
    assert (each(turn_over(state, 35), "position"), goods_of(state, 1)) == ([-5, -2], "")


def test_stardust_moves_the_last_ship_first():
    """GT-57."""
    state = turn_over(in_flight(SHIP_A, BARE, positions=(0, -1)), 3)
    assert each(state, "position") == [-2, -5]


def test_epidemic_marks_all_cabins_first():
    """GT-58."""
    state = in_flight(SHIP_A, CABINS, CABINS)
    add_load(state.players[1].ship, at("E7"), -1)
    add_load(state.players[2].ship, at("E7"), -2)
    assert each(turn_over(state, 24), "crew") == [1, 3, 6]
    assert list(state.players[0].ship.aliens) == [-1, -1]


@pytest.mark.parametrize(
    ("rolls", "lost"), [((8, 7), 1), ((7, 8, 2, 2, 8, 7), 1), ((7, 8, 2, 2, 3, 3), 0)]
)
def test_sabotage_tries_three_times_on_the_smallest_crew(monkeypatch, rolls, lost):
    """GT-59."""
    left = rig(monkeypatch, *rolls)
    state = turn_over(in_flight(CABINS, HOLD, HOLD), 43)
    assert (each(state, "lost"), left) == ([0, lost, 0], [])
