"""Trading and building (SF-22 to SF-32)."""

import pytest

from astrozoo.envs.starfarers.rules import exploration
from games.starfarers.table import COLONY_SHIP, EMPTY, TRADE_SHIP, Table

PLENTY = (5, 5, 5, 5, 5)
FOOD_FOR_ORE = ("offer food", "request ore", "propose")


def test_example_4_bank_and_build():
    table = Table().deal((3, 0, 1, 0, 2)).play("bank ore for fuel", "bank goods for carbon")
    assert table.hand() == (0, 1, 2, 0, 0)
    assert (table.play("add cannon").hand(), list(table.me.upgrades)) == (
        (0, 1, 0, 0, 0),
        [0, 1, 0],
    )


def test_the_bank_needs_the_full_rate_and_a_card_to_give():
    table = Table().deal((2, 3, 0, 0, 1), (0, 0, 20, 0, 0))
    assert table.legal("bank") == ["bank fuel for ore", "bank fuel for food", "bank fuel for goods"]


def test_nobody_trades_or_builds_after_the_phase():
    names = Table().deal(PLENTY).take_off().legal()
    assert {name.split()[0] for name in names} == {"step", "head", "stop"}


def test_example_5_negotiation():
    ore = (1, 0, 0, 0, 0)
    table = Table().deal((0, 0, 0, 2, 0), ore, ore, ore).play(*FOOD_FOR_ORE, "decline")
    table.play("offer ore", "request food", "request food", "propose", "accept")
    assert table.legal() == ["decline", "confirm +2", "confirm +3"]
    assert table.copy().play("confirm +2").hand(2) == (0, 0, 0, 2, 0)
    table.play("confirm +3")
    assert [table.hand(seat) for seat in (0, 2, 3)] == [(1, 0, 0, 1, 0), ore, (0, 0, 0, 1, 0)]
    assert table.view().offers_left == 2


def deals_from(table):
    """Every deal that the deciding seat can complete. No draft may be a dead end."""
    seat, found, drafts, waiting = table.state.current, set(), set(), [table]
    while waiting:
        table = waiting.pop()
        moves = table.legal("offer") + table.legal("request") + table.legal("propose")
        assert moves
        for move in moves:
            after = table.copy().play(move)
            deal = after.state.talks.deals[seat]
            key = (tuple(deal.gives), tuple(deal.gets))
            if after.state.current != seat:
                found.add(key)
            elif key not in drafts:
                drafts.add(key)
                waiting.append(after)
    return found


@pytest.mark.parametrize(
    ("most", "count"), [(1, 20), (2, 230), pytest.param(3, 1170, marks=pytest.mark.slow)]
)
def test_every_deal_can_be_offered_and_every_other_deal_can_be_a_counter(most, count, monkeypatch):
    monkeypatch.setattr("astrozoo.envs.starfarers.check", lambda state: None)
    table = Table(max_trade_cards=most).deal(PLENTY, PLENTY, PLENTY)
    offers = deals_from(table)
    assert len(offers) == count
    table.play("offer food", *["request ore"] * most)
    assert offers - deals_from(table) == {((most, 0, 0, 0, 0), (0, 0, 0, 1, 0))}


def test_a_counter_may_pass_through_the_offer_but_not_stop_there():
    table = Table().deal(PLENTY, PLENTY).play(*FOOD_FOR_ORE, "offer ore", "request food")
    assert "propose" not in table.legal()
    assert "propose" in table.play("request goods").legal()


def test_only_cards_held_can_be_offered_accepted_or_confirmed():
    table = Table().deal((0, 0, 0, 1, 0), (0, 1, 0, 0, 0))
    assert table.legal("offer") == ["offer food"]
    assert table.play("offer food").legal("offer") == []
    assert table.play("request ore", "propose").legal() == ["offer fuel", "decline"]
    table.play("offer fuel", "request carbon", "propose")
    assert (table.asks(), table.legal()) == ((0, "CLOSE"), ["decline"])


def test_everyone_with_a_card_is_asked_and_all_declining_ends_it():
    table = Table().deal(PLENTY, EMPTY, (0, 1, 0, 0, 0), (0, 0, 1, 0, 0)).play(*FOOD_FOR_ORE)
    assert table.asks() == (2, "REPLY")
    assert table.play("decline").asks() == (3, "REPLY")
    assert (table.play("decline").asks(), table.hand()) == ((0, "MAIN"), PLENTY)


@pytest.mark.parametrize("most", [0, 2])
def test_negotiations_are_limited_and_bank_trades_are_not(most):
    table = Table(max_offers=most).deal(PLENTY).play("bank goods for ore")
    for _ in range(most):
        table.play(*FOOD_FOR_ORE)
    assert not table.legal("offer")
    assert table.legal("bank")


@pytest.mark.parametrize(
    ("action", "cost"),
    [
        ("build colony ship", (1, 1, 1, 1, 0)),
        ("build trade ship", (1, 1, 0, 0, 2)),
        ("spaceport on site 7", (0, 0, 3, 2, 0)),
        ("add drive", (0, 2, 0, 0, 0)),
        ("add cannon", (0, 0, 2, 0, 0)),
        ("add cargo ring", (2, 0, 0, 0, 0)),
    ],
)
def test_costs(action, cost):
    table = Table().deal(cost).play(action)
    assert (table.hand(), list(table.state.bank)) == (EMPTY, [20] * 5)
    for short in (resource for resource in range(5) if cost[resource]):
        hand = [count - (resource == short) for resource, count in enumerate(cost)]
        assert action not in Table().deal(hand).legal()


def test_a_ship_needs_a_vacant_port_and_a_free_transport_and_flies_at_once():
    table = Table().deal((8, 8, 8, 8, 8)).play("build trade ship")
    assert (table.me.ships[1].kind, table.me.ships[1].point) == (TRADE_SHIP, 12)
    assert not table.legal("build")
    table.play("spaceport on site 10", "build colony ship")
    assert table.legal() == ["launch south of 2nd port", "launch north of 2nd port"]
    table.play("launch north of 2nd port")
    assert (table.me.ships[2].point, table.points(), table.legal("build")) == (39, 5, [])
    assert table.take_off().legal() == ["fly ship 1", "fly ship 2", "fly ship 3"]


def test_a_new_ship_takes_the_lowest_free_transport():
    table = Table().ships((COLONY_SHIP, 56), (COLONY_SHIP, 57)).deal(PLENTY)
    table.me.ships[0].launched = False
    table.play("build trade ship", "launch south of 1st port")
    assert (table.me.ships[0].kind, table.me.ships[2].launched) == (TRADE_SHIP, False)


def test_pieces_run_out():
    table = Table().deal((8, 8, 9, 8, 8)).befriend("Drives", "Cannons", "Both A", "Both B")
    table.befriend("Aid", "Relief", "Low tribute")
    for site in (12, 15, 18, 21, 24):
        exploration.settle(table.state, 0, site)
    table.state.players[0].fame = 0
    assert not table.legal("build")
    table = Table().deal((0, 0, 9, 8, 0))
    exploration.settle(table.state, 0, 12)
    assert not table.play("spaceport on site 7", "spaceport on site 10").legal("spaceport")


def test_upgrades_are_limited_and_bonuses_do_not_count():
    table = Table().deal(PLENTY).fit(5, 5, 4).befriend("Drives", "Cannons")
    assert not table.play("add drive", "add cannon", "add cargo ring").legal("add")
    assert (table.view().drives, table.view().cannons) == (8, 8)
