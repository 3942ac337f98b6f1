"""The shake, flight, exploration and founding (SF-33 to SF-47)."""

import itertools
from collections import Counter
from unittest import mock

import pytest

from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.rules import encounters, exploration, flight
from games.starfarers.table import COLONY_SHIP, TRADE_SHIP, Table

TO_SITE_14 = (44, 56, 67, 77, 87, 97)


def ends_of(table):
    """The points where some sequence of single steps lets the ship stop or found."""
    ends, waiting = set(), [table.state.flight.point]
    here = table.state.flight
    while waiting:
        onward = set()
        for here.point in waiting:
            names = table.legal()
            assert names
            ends |= {here.point} if {"stop", "found"} & set(names) else set()
            for direction, name in enumerate(board.DIRECTION_NAMES):
                if f"step {name}" in names:
                    onward.add(int(board.NEIGHBOUR[here.point, direction]))
        waiting, here.steps = onward, max(here.steps - 1, 0)
    return sorted(ends)


@pytest.mark.parametrize(
    ("beads", "odds"),
    [
        (
            4,
            {(1, True): 1, (2, True): 1, (3, True): 1, (3, False): 1, (4, False): 1, (5, False): 1},
        ),
        (
            5,
            {(1, True): 1, (2, True): 2, (3, True): 1, (3, False): 2, (4, False): 2, (5, False): 2},
        ),
    ],
)
def test_example_11_odds_of_the_beads(beads, odds):
    state, draws = Table(beads=beads).state, list(itertools.product(range(beads), range(beads - 1)))
    with mock.patch.object(encounters, "below", side_effect=itertools.chain(*draws)):
        shakes = Counter(encounters.shake(state, 0, None) for _ in draws)
    assert shakes == {shake: 2 * ways for shake, ways in odds.items()}


def test_no_ship_means_no_shake():
    assert Table().ships().play("end trading").asks() == (1, "MAIN")


def test_speed_is_the_beads_and_the_drives_or_3_after_an_encounter():
    assert Table().fit(drives=2).take_off("blue red").state.flight.steps == 6
    table = Table().fit(drives=2).meet(28)
    assert (table.me.upgrades[0], table.state.flight.steps) == (1, 4)


def test_a_bonus_won_in_flight_helps_later_ships_and_each_ship_flies_once():
    table = Table().ships((COLONY_SHIP, 56), (TRADE_SHIP, 259)).fit(rings=1).take_off()
    table.play("fly ship 2", "head for Scientists", "found", "pick Drives")
    assert (table.state.flight.transport, table.state.flight.steps) == (0, 5)
    assert table.play("stop").asks() == (1, "MAIN")


def test_example_6_where_a_flight_can_end():
    assert ends_of(Table().take_off()) == [1, 12, 13, 32, 33, 43, 44, 45, 55, 56, 57, 67]
    assert "stop" not in Table().take_off().fly(23).legal()
    assert Table().take_off().fly(44, 32, 44).me.ships[0].point == 44


def test_a_flight_cannot_end_on_a_ship_or_a_foreign_port():
    table = Table().ships((COLONY_SHIP, 45)).ships((TRADE_SHIP, 57), seat=2).take_off()
    assert {46, 57, 35, 34}.isdisjoint(ends := ends_of(table))
    assert {58, 68} <= set(ends)


def test_each_kind_of_ship_ends_only_on_its_own_kind_of_place():
    colonist = ends_of(Table().ships((COLONY_SHIP, 153)).fit(rings=5).take_off())
    trader = ends_of(Table().ships((TRADE_SHIP, 153)).fit(rings=5).take_off())
    assert (set(colonist) - set(trader), set(trader) - set(colonist)) == ({135, 154}, {162})


def test_a_ship_waiting_on_a_site_must_found_or_leave():
    table = Table().ships((COLONY_SHIP, 105)).take_off("blue red")
    assert ("found" in table.legal(), "stop" in table.legal()) == (True, False)
    assert table.fly(96, 86, 96, 105).legal() == ["found"]
    table = Table().hide(14, "P6").ships((COLONY_SHIP, 97)).take_off("blue red")
    assert 97 not in ends_of(table.copy())
    assert {105, 114} <= set(ends_of(table))


def test_a_ship_caught_by_a_new_spaceport_must_leave():
    table = Table().ships((TRADE_SHIP, 39), seat=1).ships().deal((0, 0, 3, 2, 0))
    table.play("spaceport on site 10", "end trading").take_off()
    assert (table.asks(), "stop" in table.legal()) == ((1, "FLY"), False)


def test_a_trapped_ship_can_only_stay():
    table = Table().ships((TRADE_SHIP, 0), (TRADE_SHIP, 1), (TRADE_SHIP, 12))
    table.ships((TRADE_SHIP, 22), (TRADE_SHIP, 13), seat=1)
    table.state.spaceports |= 1 << 1
    assert table.take_off().play("fly ship 1").legal() == ["stop"]
    assert table.play("stop").me.ships[0].point == 0


def test_heading_for_a_goal_flies_as_far_as_is_legal():
    table = Table().take_off("yellow red").play("head for site 14")
    assert (table.me.ships[0].point, table.asks()) == (87, (1, "MAIN"))
    table = Table().ships((TRADE_SHIP, 87), seat=1).take_off("yellow red").play("head for site 14")
    assert (table.state.flight.point, table.state.flight.steps) == (77, 1)
    assert "head for site 14" not in table.legal()
    table = Table().fit(drives=6).take_off().play("head for site 14")
    assert (table.state.flight.point, table.state.flight.steps) == (97, 3)


def test_routes_and_masks_do_not_depend_on_unseen_chits():
    def course(chit):
        table = Table().hide(14, chit).fit(drives=6).take_off()
        return table.legal(), table.play("head for site 22").me.ships[0].point

    assert course("10") == course("P6")


def test_example_7_explore_and_found():
    table = Table().hide(13, "9").hide(14, "10").fit(drives=1).take_off("yellow red")
    assert table.fly(*TO_SITE_14[:-1]).me.seen == 1 << 13
    assert table.fly(97).me.seen == 1 << 13 | 1 << 14
    assert (list(table.view().sites[14].pips), table.view(1).sites[14].unseen) == ([4, 3], 2)
    table.play("found")
    assert (table.state.face_up >> 12, table.points()) == (0b110, 5)
    assert not table.me.ships[0].launched


def test_example_8_a_lair():
    table = Table().hide(14, "P4").fit(drives=1, cannons=3)
    weak = table.copy().take_off("yellow red").fly(*TO_SITE_14)
    assert (weak.legal(), weak.state.face_up >> 12) == (["stop"], 0)
    table.befriend("Both A").fit(cannons=3).take_off("yellow red").fly(*TO_SITE_14)
    chip = 2
    assert (table.points() - chip, table.state.face_up >> 12) == (5, 0b100)
    assert board.FACE_NAMES[table.state.chits[14]] in {"3", "9", "10", "11"}
    assert table.play("found").points() - chip == 6


@pytest.mark.parametrize(("rings", "points"), [(2, 4), (3, 5)])
def test_a_trade_ship_clears_ice_in_passing(rings, points):
    table = Table().hide(14, "I3").fit(cannons=6, rings=rings).ships((TRADE_SHIP, 88)).take_off()
    assert (table.fly(98, 88).points(), table.asks()) == (points, (0, "FLY"))


def test_contact_is_made_where_a_flight_starts():
    table = Table().hide(14, "P4").ships((COLONY_SHIP, 97)).fit(cannons=4).take_off()
    assert table.play("found").points() == 6


def test_three_players_may_put_two_settlements_in_a_system():
    for players, moves in ((3, ["stop"]), (4, ["stop", "found"])):
        table = Table(players=players).hide(14, "10").fit(drives=1)
        exploration.settle(table.state, 1, 12)
        exploration.settle(table.state, 2, 13)
        assert table.take_off("yellow red").fly(*TO_SITE_14).legal() == moves


def test_example_9_docks():
    table = Table().befriend("Harvest ore", seat=1).ships((TRADE_SHIP, 153), (TRADE_SHIP, 174))
    weak = table.copy().fit(rings=1).take_off().play("fly ship 1")
    assert not set(ends_of(weak)) & {162, 163, 173, 183, 182}
    table.fit(rings=2).take_off().play("fly ship 1")
    assert set(ends_of(table.copy())) & {162, 163, 173, 183, 182} == {163}
    assert "stop" not in table.fly(163).legal()
    assert len(table.play("found").legal("pick")) == 4
    assert (table.points(), table.points(1)) == (4, 6)
    table.fit(rings=3).play("pick Harvest fuel").fly(173).play("found")
    assert (table.points(), table.points(1), table.state.players[1].cards) == (6, 4, 1)


def test_a_tie_gives_the_chip_to_the_lowest_dock_even_from_its_holder():
    table = Table()
    for seat, holder in ((2, 2), (1, 2), (1, 1), (2, 2)):
        table.dock(0, seat)
        assert [player.chips for player in table.state.players].index(1) == holder


@pytest.mark.parametrize("kind", [COLONY_SHIP, TRADE_SHIP])
def test_a_jump_can_reach_every_legal_end_but_its_own_point(kind):
    table = Table().ships((kind, 56)).fit(rings=1).deal((3, 0, 0, 0, 0)).meet(28)
    table.play("give 2", "pay ore", "pay ore")
    state, goals = table.state, table.legal("head for")
    legal_ends = {point for point in range(board.POINTS) if flight.is_legal_end(state, point)}
    anchors = {table.copy().play(goal).state.flight.point for goal in goals}
    # Steps towards a legal end that lies within the steps left are always legal.
    reached = {
        p for p in legal_ends if min(board.distance(p, a) for a in anchors) <= board.AIM_STEPS
    }
    assert reached == legal_ends
    sites, docks = (21, 0) if kind == COLONY_SHIP else (0, 4)
    ships, foreign_ports = 4, 3
    assert len(legal_ends) == 309 - 33 - 20 - ships - foreign_ports + sites + docks


def test_a_jump_makes_contact_only_where_it_lands_and_is_the_ships_flight():
    table = Table().hide(32, "10").deal((2, 0, 0, 0, 0)).meet(28).play("give 2", *["pay ore"] * 2)
    declined = table.copy().play("decline")
    assert (declined.asks(), declined.state.flight.steps) == ((0, "FLY"), 3)
    table.play("head for site 30").fly(295, 285, 276, 275)
    assert table.me.seen == 0
    assert (table.play("land").legal(), table.me.seen >> 30) == (["stop", "found"], 0b101)
    assert (table.play("found").asks(), table.state.discards) == ((1, "MAIN"), 1 << 27)
