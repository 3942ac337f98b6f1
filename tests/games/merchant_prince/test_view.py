"""The view's derived figures, and the words for a position."""

import numpy as np

from astrozoo.envs import merchant_prince as game
from astrozoo.envs.merchant_prince.components import Card
from games.merchant_prince.positions import A, B, act, table, turn


def seen(state, seat):
    view = game.View()
    game.observe(state, seat, view)
    return view


def test_the_view_sets_the_planned_ship_against_the_rivals_known_ones():
    state = table(
        {"missile": 2, "laser": 1, "jump": 2, "debt": 3},
        {"pile": [2, 3], "hand": ["armor"], "laser": 2, "zone": 2, "hold": [1, 3], "broker": 1},
        {"zone": 3, "hold": [2], "broker": 1, "laser": 3},
    )
    act(state, B, "buy armor")
    view = seen(state, B)
    own, left, right = (view.seats[offset] for offset in range(3))
    assert (view.ship[Card.ARMOR], own.ship[Card.ARMOR], view.budget, own.cash) == (1, 0, 4, 5)
    assert (view.to_go, view.rival_to_go, view.sale) == (46, 50, 9)
    assert (right.raid_hits, right.raid_damage, right.threat, right.reply) == (2, 0, 4, 2)
    assert (right.debt, right.leeway, left.hold, list(left.zone)) == (3, 7, 2, [0, 0, 0, 1])
    assert (own.dock, left.dock, right.dock, view.cards[Card.LASER].rivals) == (1, 2, 0, 3)
    assert np.asarray(view.zones).tolist() == [(2, 0, 0, 4), (0, 0, 0, 4), (0, 2, 1, 0)]
    assert not any(bytes(view.seats[3]))


def test_text_and_picture_tell_of_last_turns_battle():
    state = table({"laser": 2}, {"zone": 1, "hold": [3]})
    turn(state, "raid 1")
    for telling in (game.describe(state, None), game.draw(state, A)):
        assert "player_0 attacked player_1" in telling
        assert "hits 2 to 0, took cargo worth 3" in telling
    assert game.explain(state, A, game.Actions.HOME) == "go home and sell for up to 4"
