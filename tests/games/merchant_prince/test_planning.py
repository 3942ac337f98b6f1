"""Set-up, profit cards and the first three steps of a turn: MP-1 to MP-21."""

import copy
from collections import Counter

import numpy as np
import pytest

import support
from astrozoo import envs
from astrozoo.envs import merchant_prince as game
from astrozoo.envs.merchant_prince.components import Card
from astrozoo.envs.merchant_prince.rules.preparation import begin_turn
from astrozoo.envs.merchant_prince.rules.profit import gain, pay, profit_deck
from games.merchant_prince.positions import (
    NAME,
    A,
    B,
    C,
    act,
    arrange,
    cash,
    hold,
    leave_in_deck,
    legal,
    orders,
    pile,
    report,
    table,
    turn,
)


@pytest.mark.parametrize("players", [1, 7])
def test_mp_1_two_to_six_players(players):
    with pytest.raises(envs.AstrozooError, match="from 2 to 6"):
        envs.make(NAME, players=players)


def test_mp_2_4_5_set_up():
    state = support.new_state(NAME, players=3)
    for seat in range(3):
        player, secrets = state.players[seat], state.secrets[seat]
        assert np.flatnonzero(player.ship).tolist() == [Card.MANEUVER, Card.CARGO_SPACE]
        assert (np.sum([player.ship, secrets.hand, secrets.deck], axis=0) == [4] * 13).all()
        assert (secrets.hand.sum(), secrets.deck.sum()) == (7, 43)
        assert (player.zone, player.debt, pile(state, seat), hold(state, seat)) == (0, 0, [], [])
        assert list(profit_deck(state, seat).cards) == [27, 18, 9]


def test_mp_2_cards_in_hand_do_nothing():
    assert orders(table({"jump": 0, "pile": [3], "hand": ["jump"]})) == ["stay"]


def test_mp_4_a_shared_deck_serves_everyone():
    state = support.new_state(NAME, players=3, shared_profit_deck=True)
    turn(state)
    assert np.asarray(state.profit_decks)["cards"].sum(axis=0).tolist() == [24, 18, 9]


def test_mp_6_cargo_is_neither_money_nor_wealth():
    state = table({"zone": 1, "hold": [3, 3]}, {"debt": 4})
    assert legal(state) == ["stay", "home", "swap"]
    assert [game.score(state, seat) for seat in (A, B)] == [0, -4]


def test_mp_7_homeworlds_cannot_be_raided():
    state = table({"laser": 4}, {"pile": [3]})
    turn(state, "raid 1", "stay")
    assert (report(state).fought, cash(state, B)) == (False, 4)


def test_mp_8_a_stolen_card_is_spent_into_the_thiefs_deck():
    state = table({"laser": 1}, {"zone": 1, "hold": [3]})
    turn(state, "raid 1", "stay")
    turn(state, "home", "home")
    pay(state, A, cash(state))
    assert [state.profit_decks[seat].cards[2] for seat in (A, B)] == [10, 8]


def test_mp_8_a_draw_is_uniform_over_the_cards():
    state, drawn = table({"zone": 1}), Counter()
    for count in range(600):
        world = copy.copy(state)
        world.luck.cargo[A].count = count
        game.step(world, A, game.Actions.STAY)
        game.step(world, B, game.Actions.STAY)
        drawn[hold(world)[0]] += 1
    assert [drawn[value] / 600 for value in (1, 2, 3)] == pytest.approx(
        [26 / 53, 18 / 53, 9 / 53], abs=0.05
    )


@pytest.mark.parametrize(
    ("deck", "points", "taken"),
    [
        ([1, 1, 2, 2, 3, 3, 3], 8, [2, 3, 3]),
        ([1, 1, 1, 2], 4, [1, 1, 2]),
        ([2, 2, 3], 4, [3]),
        ([3], 2, []),
    ],
)
def test_mp_9_gains_take_the_highest_cards_and_forfeit_the_rest(deck, points, taken):
    state = table()
    leave_in_deck(state, A, deck)
    assert gain(state, A, points) == sum(taken)
    assert pile(state) == taken


def test_mp_10_payment_is_lowest_first_and_change_may_be_short():
    state = table({"pile": [1, 1, 2, 3]})
    pay(state, A, 4)
    assert pile(state) == [3]
    leave_in_deck(state, A, [1])
    pay(state, A, 1)
    assert pile(state) == [1]


def test_mp_11_nothing_happens_until_every_plan_is_sealed():
    state = table({"pile": [3]}, {}, {})
    act(state, C, "stay")
    act(state, A, "trade 1")
    assert (state.turn, cash(state), state.players[A].zone, legal(state, A)) == (2, 3, 0, [])
    act(state, B, "stay")
    assert (state.turn, state.players[A].zone) == (3, 1)


def test_mp_11_ruined_players_take_no_part():
    state = table({"debt": 9}, {}, {})
    turn(state, "raid 1")
    assert (legal(state, A), game.to_act(state)) == ([], B)
    assert sorted(list(state.dock)[: state.docked]) == [B, C]
    turn(state)
    assert (state.turn, game.score(state, A), report(state).order) == (4, -10, 0)


def test_mp_12_every_dock_order_is_as_likely():
    state, seen = table({}, {}, {}), Counter()
    for _ in range(900):
        state.turn = 1
        begin_turn(state)
        seen[tuple(state.dock)] += 1
    assert list(seen.values()) == pytest.approx([150] * 6, abs=35)


def test_mp_12_the_dock_order_shares_out_a_scarce_deck():
    state = table({"pile": [1] * 26}, {}, shared_profit_deck=True)
    state.dock[0], state.dock[1] = B, A
    turn(state)
    assert (report(state, A).income, report(state, B).income) == (0, 1)


def test_mp_3_13_charters_come_from_the_nine_worlds():
    state, drawn = table({"navigator": 4}), []
    for _ in range(400):
        state.turn = 1
        begin_turn(state)
        drawn.append(list(state.secrets[A].charters))
    assert set(np.sum(drawn, axis=1)) == {5}
    assert np.max(drawn, axis=0).tolist() == [4, 3, 2]
    assert np.mean(drawn, axis=0) == pytest.approx(np.array([4, 3, 2]) * 5 / 9, abs=0.12)


def test_mp_13_a_navigator_first_counts_next_turn():
    state = table({"pile": [1], "hand": ["navigator"]})
    act(state, A, "buy navigator")
    assert state.secrets[A].charters.sum() == 1
    turn(state)
    assert state.secrets[A].charters.sum() == 2


def test_mp_14_a_swap_draws_then_discards_and_comes_first():
    state = table({"pile": [3]})
    arrange(state, A, [], deck=["laser", "laser"])
    act(state, A, "swap")
    assert legal(state) == ["discard pilot", "discard laser", "discard sand"]
    act(state, A, "discard laser")
    assert (state.secrets[A].hand.sum(), state.secrets[A].deck.sum()) == (7, 1)
    assert "swap" not in legal(state)
    turn(state)
    assert "swap" in legal(state)
    state = table({"pile": [3], "hand": ["laser"]})
    act(state, A, "buy laser")
    assert "swap" not in legal(state)


@pytest.mark.parametrize(("recycle", "hand", "discards"), [(False, 6, 40), (True, 7, 0)])
def test_mp_15_16_an_empty_deck(recycle, hand, discards):
    state = table({"pile": [1]}, recycle_discards=recycle)
    arrange(state, A, [], deck=[])
    assert ("swap" in legal(state)) == recycle
    turn(state, "buy sand, stay")
    assert (state.players[A].hand_size, state.players[A].discarded) == (hand, discards)


def test_mp_16_a_replacement_can_be_bought_and_works_at_once():
    state = table({"jump": 1, "zone": 1, "pile": [1, 3]})
    arrange(state, A, [], deck=["jump"])
    turn(state, "buy sand, buy jump, trade 2")
    assert (state.players[A].zone, state.players[A].ship[Card.JUMP]) == (2, 2)


def test_mp_17_nothing_is_bought_on_credit():
    state = table({"pile": [2], "hand": ["laser"] * 3, "zone": 1, "hold": [3]})
    act(state, A, "buy laser", "buy laser")
    assert legal(state) == ["stay", "home"]


@pytest.mark.parametrize(("jump", "reach"), [(0, 0), (1, 1), (2, 2), (3, 3), (4, 3)])
def test_mp_18_range(jump, reach):
    jumps = [f"{order} {zone}" for order in ("trade", "raid") for zone in range(1, reach + 1)]
    assert orders(table({"jump": jump, "pile": [3, 3]})) == ["stay", *jumps]


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"zone": 1}, ["stay", "home", "trade 1", "raid 1"]),
        ({"zone": 1, "hold": [1]}, ["stay", "home"]),
        ({"zone": 1, "raider": True}, ["home", "trade 1", "raid 1"]),
        ({"zone": 1, "raider": True, "hold": [1]}, ["home"]),
    ],
)
def test_mp_19_orders(facts, expected):
    assert orders(table({"jump": 1, "pile": [1], **facts})) == expected


def test_mp_18_19_a_jump_within_a_zone_pays_the_fee_again():
    state = table({"zone": 3, "raider": True, "pile": [3], "engineer": 2})
    turn(state, "trade 3")
    assert (cash(state), state.players[A].raider, len(hold(state))) == (0, False, 1)


def test_mp_20_purchases_and_fee_are_one_payment():
    state = table({"pile": [3], "hand": ["laser"], "engineer": 1})
    leave_in_deck(state, A, [])  # with no change to be had, a second payment would fail
    turn(state, "buy laser, trade 2")
    assert (cash(state), state.players[A].debt, hold(state)) == (0, 0, [3])


@pytest.mark.parametrize(
    ("order", "bill"),
    [("stay", 0), ("home", 0), ("trade 1", 0), ("trade 3", 2), ("raid 1", 1), ("raid 3", 3)],
)
def test_mp_21_wear(order, bill):
    state = table({"zone": 2, "pile": [3]})
    turn(state, order)
    assert report(state).bill == bill
