"""Launch, the track and goods (GT-22 to GT-40)."""

import pytest

from astrozoo.envs.galaxy_trucker import Phase, check
from astrozoo.envs.galaxy_trucker.cards import LEVEL_CARDS, Measure
from astrozoo.envs.galaxy_trucker.rules.deck import reveal
from astrozoo.envs.galaxy_trucker.rules.ship import add_load, halves, most_halves
from astrozoo.envs.galaxy_trucker.rules.track import drop_the_stranded, move
from astrozoo.envs.galaxy_trucker.state import Figure
from games.galaxy_trucker.dock import (
    BARE,
    HOLDS,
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
    yard,
)


def launch(state):
    while state.phase == Phase.REACH:
        do(state, f"finish as number {state.seats - state.current}")
    return state


@pytest.mark.parametrize("number", [1, 2, 3])
def test_number_tiles_give_the_start(number):
    """GT-22."""
    state = launch(yard(BARE, BARE, BARE, first_round=number))
    assert each(state, "position") == [-2 * (number + 1), -(number + 1), 0]
    assert (state.phase, state.current) == (Phase.FLY_ON, 2)


def test_an_alien_needs_a_cabin_joined_to_life_support():
    """GT-23, GT-24."""
    state = launch(yard(SHIP_A, {"E8": (120, 0)}))  # the start cabin takes no alien
    assert (state.current, moves(state)) == (0, ["decline", "pick E8"])
    do(state, "pick E8")
    assert (each(state, "crew"), each(state, "charges")) == ([3, 2], [2, 0])
    assert state.phase == Phase.FLY_ON
    check(state)


def test_a_cabin_with_both_supports_takes_one_alien():
    """GT-24."""
    ship = {"E8": (2, 0), "E9": (126, 0), "F8": (120, 1)}
    state = launch(yard(ship, BARE))
    do(state, "pick E8")
    assert state.phase == Phase.FLY_ON
    state = launch(yard(ship, BARE))
    do(state, "decline", "pick E8")
    assert list(state.players[0].ship.aliens) == [-1, at("E8")]


def test_the_first_card_has_the_level_of_the_round():
    """GT-26."""
    state, firsts, seconds = yard(first_round=3), 0, 0
    for _ in range(300):
        state.revealed = 0
        firsts |= 1 << reveal(state)
        seconds |= 1 << reveal(state)
    assert (firsts, seconds) == (sum(state.piles) & LEVEL_CARDS[2], sum(state.piles))


def test_example_2_counting():
    """GT-10, GT-25, GT-28, GT-29."""
    ship = in_flight(SHIP_A).players[0].ship
    assert [halves(ship, measure, 0, 0, 0) / 2 for measure in Measure] == [3, 1, 3]
    assert (most_halves(ship, Measure.ENGINES) / 2, ship.exposed) == (3, 2)
    assert list(ship.figures)[Figure.SHIELDS :] == [0, 0, 1, 1]


def test_aliens_add_nothing_to_nothing():
    """GT-28, GT-29."""
    ship = in_flight({"E8": (1, 0), "E9": (126, 0), "D7": (104, 0)}).players[0].ship
    assert halves(ship, Measure.CANNONS, 0, 0, 0) == 0
    assert halves(ship, Measure.CANNONS, 0, 1, 0) / 2 == 4
    ship.aliens[0], ship.aliens[1] = -1, at("E8")
    assert [halves(ship, Measure.ENGINES, doubles, 0, 0) / 2 for doubles in (0, 1)] == [0, 4]


def test_the_owner_picks_the_double_and_the_battery():
    """GT-27, GT-29."""
    ship = {"D7": (104, 0), "E8": (106, 1), "E6": (19, 0), "F7": (16, 1)}
    state = turn_over(in_flight(ship, BARE), 2)
    assert moves(state) == ["decline", "power front double cannon", "power side double cannon"]
    do(state, "power side double cannon")
    assert moves(state) == ["pick E6", "pick F7"]
    do(state, "pick F7")
    assert moves(state) == ["decline", "power front double cannon"]
    assert [state.players[0].ship.loads[at(name)] for name in ("E6", "F7")] == [2, 1]


def test_example_5_moving():
    """GT-31."""
    state = in_flight(BARE, BARE, BARE)
    move(state, 0, -3)
    assert each(state, "position") == [-5, -2, -4]


def test_a_space_is_occupied_on_any_lap():
    """GT-30, GT-31."""
    state = in_flight(BARE, BARE, positions=(37, -2))
    move(state, 0, 1)
    assert state.players[0].position == 39


def test_the_lapped_are_judged_against_a_leader_who_stays():
    """GT-33, GT-34."""
    state = in_flight(BARE, BARE, BARE, BARE, positions=(50, 42, 3, 1))
    add_load(state.players[0].ship, at("E7"), -2)
    drop_the_stranded(state)
    assert each(state, "flying") == [False, True, True, False]


def test_aliens_alone_cannot_fly():
    """GT-33."""
    state = turn_over(in_flight(SHIP_A, BARE), 17)
    do(state, "accept")
    do(state, "pick E7", "pick E7")
    assert (each(state, "crew"), each(state, "flying")) == ([1, 2], [False, True])


def test_each_flyer_is_asked_before_each_card_and_the_last_to_quit_ends_the_round():
    """GT-1, GT-12, GT-32, GT-35, GT-63."""
    state = launch(yard(SHIP_A, BARE))
    dealt, state.players[0].credits = sum(state.piles), 7
    do(state, "decline")
    assert (state.current, moves(state)) == (1, ["fly on", "give up"])
    do(state, "give up", "give up")
    assert (state.round_number, state.used, state.used & sum(state.piles)) == (2, dealt, 0)
    assert (each(state, "credits"), each(state, "crew")) == ([7, 0], [2, 2])
    check(state)


def test_nobody_is_asked_after_the_last_card():
    """GT-32, GT-35."""
    state = turn_over(in_flight(BARE, BARE, rounds=1), 17)
    state.revealed = sum(state.piles)
    do(state, "decline", "decline")
    assert (state.phase, each(state, "credits")) == (Phase.OVER, [6, 5])


def test_cards_pass_over_one_who_gave_up_and_whose_goods_stay_aboard():
    """GT-36."""
    state = in_flight(HOLDS, BARE)
    give_goods(state, 0, "E8", "Y")
    state.players[0].flying = False
    turn_over(state, 3)
    assert (each(state, "position"), goods_of(state, 0), state.bank[1]) == ([0, -6], "Y", 16)


@pytest.mark.parametrize("card", [15, 43])
def test_a_lone_flyer_is_spared_combat_and_sabotage(monkeypatch, card):
    """GT-37."""
    rig(monkeypatch)
    state = turn_over(in_flight(SHIP_A), card)
    assert card_is_over(state)
    assert (state.players[0].position, state.players[0].ship.crew) == (0, 3)


def test_loading_rearranges_everything_and_red_needs_a_special_hold():
    """GT-38."""
    state = in_flight(HOLDS)
    give_goods(state, 0, "E6", "G")
    do(turn_over(state, 12), "land on planet 2")  # red, blue, blue
    assert moves(state) == ["decline", "pick E6"]
    do(state, "pick E6", "pick E8", "decline", "pick E8")
    assert (goods_of(state, 0), list(state.bank)) == ("RGB", [11, 17, 12, 13])


def test_an_empty_bank_gives_nothing_but_allows_rearranging():
    """GT-38."""
    state = in_flight(HOLDS)
    give_goods(state, 0, "E6", "G")
    state.bank[0] = 0
    do(turn_over(state, 12), "land on planet 1", "pick E8")
    assert (goods_of(state, 0), state.players[0].ship.loads[at("E8")]) == ("G", 1)


def test_the_dearest_goods_are_lost_first_from_holds_of_the_owners_choice():
    """GT-39."""
    state = in_flight(HOLDS | {"F7": (31, 1)})
    for square, goods in (("E6", "R"), ("E8", "YB"), ("F7", "Y")):
        give_goods(state, 0, square, goods)
    assert moves(turn_over(state, 1)) == ["pick E8", "pick F7"]
    do(state, "pick F7")
    assert goods_of(state, 0) == "YB"
