"""Trade, battles, homecoming, bills and the end: MP-22 to MP-35."""

import pytest

from astrozoo.envs import merchant_prince as game
from games.merchant_prince.positions import (
    A,
    B,
    C,
    D,
    cash,
    hold,
    leave_in_deck,
    report,
    table,
    turn,
    winners,
)


@pytest.mark.parametrize(
    ("zone", "home_only", "earned"), [(0, False, 1), (2, False, 1), (0, True, 1), (2, True, 0)]
)
def test_mp_22_local_trade(zone, home_only, earned):
    state = table({"zone": zone}, local_trade_home_only=home_only)
    turn(state)
    assert (cash(state), len(hold(state))) == (earned, zone > 0)


def test_mp_22_local_trade_needs_a_one():
    state = table()
    leave_in_deck(state, A, [2, 3])
    turn(state)
    assert cash(state) == 0


@pytest.mark.parametrize(("order", "income"), [("trade 1", 2), ("trade 2", 6), ("trade 3", 8)])
def test_mp_23_charter_income(order, income):
    chartered = {"navigator": 4, "charters": [1, 2, 2, 3, 3], "pile": [3]}
    state = table(chartered, chartered)
    turn(state, order, order.replace("trade", "raid"))
    assert (report(state, A).income, report(state, B).income) == (income, 0)


@pytest.mark.parametrize(("deckhand", "spaces", "cards"), [(0, 4, 1), (2, 4, 3), (3, 2, 2)])
def test_mp_24_loading(deckhand, spaces, cards):
    state = table({"deckhand": deckhand, "cargo_space": spaces, "pile": [1]})
    turn(state, "trade 1")
    assert len(hold(state)) == cards


def test_mp_24_loading_follows_local_trade_and_stops_with_the_deck():
    state = table({"deckhand": 3, "cargo_space": 4, "zone": 1})
    leave_in_deck(state, A, [1, 2])
    turn(state)
    assert (cash(state), hold(state)) == (1, [2])


def enemies(state):
    reports = [report(state, seat) for seat in range(state.seats)]
    return [each.enemy if each.fought else None for each in reports]


def test_mp_25_raiders_take_the_richest_holds_in_dock_order():
    state = table({}, {}, {"zone": 1, "hold": [1, 1]}, {"zone": 1, "hold": [3]})
    state.dock[0], state.dock[1] = B, A
    turn(state, "raid 1", "raid 1")
    assert enemies(state) == [C, D, A, B]


def test_mp_25_equal_holds_go_by_dock_order():
    state = table({}, {"zone": 1, "hold": [2]}, {"zone": 1, "hold": [1, 1]})
    state.dock[1], state.dock[2] = C, B
    turn(state, "raid 1")
    assert enemies(state) == [C, None, A]


def test_mp_25_no_ship_is_attacked_twice_nor_a_raider_with_fresh_loot():
    state = table({"laser": 1}, {"laser": 4}, {"zone": 1, "hold": [1, 3]})
    turn(state, "raid 1", "raid 1")
    assert (enemies(state), hold(state, A)) == ([C, None, A], [3])


def test_mp_25_empty_holds_and_other_zones_are_safe():
    state = table({"maneuver": 4}, {"zone": 1}, {"zone": 2, "hold": [3]})
    turn(state, "raid 1", "home")
    assert enemies(state) == [None] * 3


def test_mp_25_a_raider_heading_home_is_a_target():
    state = table({"maneuver": 2, "laser": 1}, {"zone": 1, "raider": True, "hold": [3]})
    turn(state, "raid 1", "home")
    assert hold(state, A) == [3]


def test_mp_26_a_raider_passes_over_a_ship_that_escapes_but_none_escapes_by_staying():
    fast = {"zone": 1, "maneuver": 4}
    state = table({}, fast | {"hold": [3]}, fast | {"hold": [1]})
    turn(state, "raid 1", "home", "stay")
    assert enemies(state) == [C, None, A]


@pytest.mark.parametrize(
    ("attacker", "defender", "scored", "suffered"),
    [
        ({"laser": 3}, {"sand": 1}, 1, 0),
        ({"laser": 1, "missile": 1}, {"sand": 4}, 2, 0),
        ({"laser": 1, "missile": 1}, {"pilot": 4}, 1, 0),
        ({"missile": 3}, {"pilot": 1, "missile": 4}, 4, 0),
        ({"gunner": 4, "laser": 1, "missile": 1}, {"gunner": 4}, 5, 0),
        ({"gunner": 4, "laser": 2}, {"sand": 1}, 0, 0),
        ({"laser": 2, "armor": 1, "sand": 1}, {"armor": 4, "laser": 4}, 0, 1),
        ({"laser": 4, "missile": 4, "gunner": 4}, {"laser": 4, "gunner": 4}, 16, 8),
    ],
)
def test_mp_27_28_fire_and_damage(attacker, defender, scored, suffered):
    state = table(attacker, {"zone": 1, "hold": [1], **defender})
    ships = [list(state.players[seat].ship) for seat in (A, B)]
    turn(state, "raid 1")
    assert (report(state, A).hits, report(state, B).hits) == (scored, suffered)
    assert (report(state, A).bill, report(state, B).bill) == (1 + suffered, scored)
    assert [list(state.players[seat].ship) for seat in (A, B)] == ships


@pytest.mark.parametrize(
    ("lasers", "spaces", "loot"),
    [(0, 4, []), (1, 4, []), (2, 4, [3]), (4, 2, [2, 3]), (4, 4, [1, 2, 3])],
)
def test_mp_29_plunder(lasers, spaces, loot):
    prey = {"zone": 1, "hold": [1, 2, 3], "laser": 1, "engineer": 4, "pile": [3]}
    state = table({"laser": lasers, "cargo_space": spaces}, prey)
    turn(state, "raid 1")
    assert (hold(state, A), sorted(hold(state, B) + loot), cash(state, B)) == (loot, [1, 2, 3], 4)


@pytest.mark.parametrize(
    ("facts", "income"),
    [
        ({"zone": 1, "hold": [1, 3]}, 6),
        ({"zone": 3, "hold": [2], "broker": 4}, 6),
        ({"zone": 2, "hold": [1, 1, 1], "broker": 2, "raider": True}, 11),
        ({"zone": 3, "broker": 4}, 0),
    ],
)
def test_mp_30_sale(facts, income):
    state = table(facts)
    turn(state, "home")
    player = state.players[A]
    assert (cash(state), hold(state), player.zone, player.raider) == (income, [], 0, False)


@pytest.mark.parametrize(
    ("rival", "order", "premium"),
    [
        ({"zone": 2, "hold": [1]}, "home", 1),
        ({"zone": 2, "hold": [1]}, "stay", 2),
        ({"zone": 1, "hold": [1]}, "home", 2),
        ({"zone": 2}, "home", 2),
    ],
)
def test_mp_31_competition(rival, order, premium):
    state = table(rival, rival, {"zone": 2, "hold": [3]})
    turn(state, order, order, "home")
    assert cash(state, C) == 3 + premium


def test_mp_31_a_rival_robbed_of_everything_does_not_compete():
    state = table({"zone": 2, "hold": [1]}, {"zone": 2, "hold": [3]}, {"maneuver": 2, "laser": 1})
    turn(state, "home", "home", "raid 2")
    assert cash(state, A) == 3


@pytest.mark.parametrize(("engineer", "left"), [(0, 0), (2, 2), (4, 3)])
def test_mp_32_engineers_cut_the_bill(engineer, left):
    state = table({"engineer": engineer, "pile": [3]})
    turn(state, "raid 3")
    assert (cash(state), state.players[A].debt) == (left, 0)


def test_mp_32_a_sale_pays_off_debt_and_engineers_do_not():
    state = table({"debt": 3, "zone": 2, "hold": [3], "engineer": 4})
    turn(state, "home")
    assert (cash(state), state.players[A].debt) == (2, 0)


@pytest.mark.parametrize(("limit", "ruined_on"), [(4, 2), (5, 0)])
def test_mp_33_ruin_returns_the_hold(limit, ruined_on):
    state = table({"laser": 1, "debt": 3}, {"zone": 1, "hold": [3]}, {}, ruin_debt=limit)
    turn(state, "raid 1")
    assert (state.players[A].ruined_on, state.ended) == (ruined_on, False)
    assert state.profit_decks[A].cards[2] == 9 + bool(ruined_on)


@pytest.mark.parametrize(
    ("options", "ended"),
    [
        ({"target": 4}, True),
        ({"target": 5}, False),
        ({"max_turns": 2}, True),
        ({"max_turns": 3}, False),
    ],
)
def test_mp_34_end(options, ended):
    state = table({"pile": [3]}, **options)
    turn(state)
    assert state.ended == ended


def test_mp_34_the_target_is_judged_after_the_bills():
    state = table({"pile": [3], "charters": [3]}, target=4)
    turn(state, "trade 3")
    assert (cash(state), state.ended) == (2, False)


def test_mp_34_the_default_target():
    shared = [game.Options(players=n, shared_profit_deck=True).target for n in range(2, 7)]
    assert (game.Options(players=6).target, shared) == (50, [36, 24, 18, 14, 12])
    assert game.Options(shared_profit_deck=True, target=9).target == 9


def test_mp_35_cargo_counts_for_nothing():
    state = table({"zone": 3, "hold": [3, 3, 3]}, {"pile": [1]}, max_turns=2)
    turn(state)
    assert winners(state) == [B]


def test_mp_35_if_none_is_left_the_last_to_be_ruined_win():
    state = table({"debt": 9}, {"debt": 9}, {"debt": 9})
    turn(state, "raid 1")
    turn(state, "", "raid 2", "raid 3")
    assert winners(state) == [B, C]
