"""The worked examples of docs/rules/merchant_prince.md, by their numbers."""

import pytest

import support
from astrozoo.envs.merchant_prince.rules import trade
from astrozoo.envs.merchant_prince.rules.profit import pay
from games.merchant_prince.positions import (
    NAME,
    A,
    B,
    act,
    arrange,
    cash,
    hold,
    legal,
    orders,
    pile,
    report,
    table,
    turn,
    winners,
)


@pytest.fixture
def next_cargo(monkeypatch):
    """A list of the values that loading is to draw."""
    values = []

    def draw_card(deck, onto, stream):
        value = values.pop(0)
        deck[value - 1] -= 1
        onto[value - 1] += 1

    monkeypatch.setattr(trade, "draw_card", draw_card)
    return values


def test_1_opening():
    state = support.new_state(NAME)
    assert legal(state, A) == legal(state, B) == ["stay"]
    turn(state)
    assert pile(state) == [1]
    assert list(state.profit_decks[A].cards) == [26, 18, 9]
    arrange(state, A, ["jump"])
    act(state, A, "buy jump")
    assert legal(state) == ["stay", "raid 1"]


def test_2_range_and_fee():
    state = table({"jump": 2, "pile": [2, 3], "hand": ["laser"] * 4})
    assert orders(state) == ["stay", "trade 1", "trade 2", "raid 1", "raid 2"]
    act(state, A, *["buy laser"] * 3)
    assert "trade 2" in orders(state)
    act(state, A, "buy laser")
    assert orders(state) == ["stay", "trade 1", "raid 1", "raid 2"]


def test_3_change():
    state = table({"pile": [1, 3, 3]})
    pay(state, A, 2)
    assert pile(state) == [2, 3]


def test_4_a_voyage(next_cargo):
    crew = {"deckhand": 1, "broker": 1, "navigator": 1}
    state = table({"cargo_space": 3, "pile": [1, 3], "charters": [1, 2], **crew})
    next_cargo += [3, 1, 2]
    turn(state, "trade 2")
    assert (report(state).income, hold(state), report(state).bill, cash(state)) == (3, [1, 3], 1, 4)
    turn(state, "stay")
    assert (hold(state), cash(state)) == ([1, 2, 3], 5)
    turn(state, "home")
    assert (report(state).income, cash(state)) == (13, 18)


@pytest.mark.parametrize(("brokers", "incomes"), [(1, (11, 8)), (2, (9, 9))])
def test_5_competition(brokers, incomes):
    seller = {"zone": 3, "hold": [1, 2]}
    state = table(seller | {"broker": 2}, seller | {"broker": brokers})
    turn(state, "home", "home")
    assert (cash(state, A), cash(state, B)) == incomes


def test_6_a_battle(next_cargo):
    defences = {"sand": 1, "pilot": 1, "armor": 1, "laser": 1}
    state = table(
        {"laser": 3, "missile": 2, "gunner": 1, "cargo_space": 3},
        {"cargo_space": 3, "deckhand": 2, "pile": [2], **defences},
    )
    next_cargo += [1, 2, 3]
    turn(state, "raid 2", "trade 2")
    assert (report(state, A).hits, report(state, B).hits) == (3, 1)
    assert (hold(state, A), hold(state, B)) == ([2, 3], [1])
    assert (report(state, A).bill, report(state, B).bill) == (3, 4)


def test_7_escape():
    def chase(maneuver):
        state = table({"maneuver": maneuver, "laser": 1}, {"maneuver": 2, "zone": 1, "hold": [3]})
        turn(state, "raid 1", "home")
        return report(state, A).fought, report(state, B).income, report(state, A).bill

    assert chase(2) == (False, 4, 1)
    assert chase(3) == (True, 0, 1)


def test_8_beaten_off():
    arms = {"laser": 2, "gunner": 1, "missile": 4, "pilot": 1}
    state = table({"missile": 1}, {"zone": 1, "hold": [2], **arms})
    turn(state, "raid 1", "stay")
    assert (report(state, A).hits, report(state, B).hits) == (0, 3)
    assert (hold(state, A), hold(state, B)) == ([], [2])
    assert (report(state, A).bill, report(state, B).bill) == (4, 0)


def test_9_debt():
    state = table({"pile": [1], "engineer": 1, "zone": 1, "hold": [1]}, {"missile": 3, "laser": 1})
    turn(state, "stay", "raid 1")  # local trade brings the cash to 2
    assert (report(state).bill, state.players[A].debt, cash(state)) == (7, 4, 0)
    turn(state, "stay", "home")
    assert (state.players[A].debt, cash(state)) == (3, 0)


def test_10_ruin():
    state = table({"debt": 7}, {"debt": 9})
    turn(state, "raid 3")
    assert (state.players[A].debt, state.players[A].ruined_on) == (10, 2)
    assert winners(state) == [B]


@pytest.mark.parametrize(("first", "expected"), [(50, [B]), (53, [A, B])])
def test_11_passing_the_target_together(first, expected):
    def seller(wealth):
        """With a 3 to sell, and 1 more for its zone."""
        return {"hold": [3], "zone": 1, "pile": [2] * 12 + [1] * (wealth - 28)}

    state = table(seller(first), seller(52) | {"zone": 2})
    turn(state, "home", "home")
    assert (cash(state, A), cash(state, B)) == (first, 53)
    assert winners(state) == expected
