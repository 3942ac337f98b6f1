"""What the table knows, and what `resample` may and may not change (SF-64 to SF-66)."""

import copy
from collections import Counter

import pytest

from astrozoo.envs import starfarers as game
from astrozoo.envs.core import Stream
from astrozoo.envs.starfarers import board
from astrozoo.envs.starfarers.rules import exploration, production
from astrozoo.envs.utils.errors import InvariantError
from games.starfarers.table import COLONY_SHIP, EMPTY, Table

MIXED = (2, 2, 1, 0, 0)


def worlds(table, seat, count=60):
    for key in range(count):
        state, stream = copy.copy(table.state), Stream()
        stream.key = key
        game.resample(state, seat, stream)
        yield state


def faces(table, seat, planet, count=60):
    return Counter(board.FACE_NAMES[state.chits[planet]] for state in worlds(table, seat, count))


def known(table, seat):
    return tuple(table.view(3).seats[(seat + 1) % 4].known)


def test_open_gains_and_offers_raise_the_known_cards_and_a_theft_lowers_them_all():
    table = Table().deal(MIXED, MIXED).roll(8)
    assert known(table, 0) == known(table, 1) == (0, 0, 1, 0, 0)
    table.play("offer fuel", "offer fuel", "request ore", "propose", "accept", "decline", "decline")
    assert (known(table, 0), known(table, 1)) == ((0, 2, 1, 0, 0), (1, 0, 1, 0, 0))
    table.play("confirm +1")
    assert (known(table, 0), known(table, 1)) == ((1, 0, 1, 0, 0), (0, 2, 1, 0, 0))
    table.deal((0, 0, 0, 0, 1)).roll(7).play("rob +1")
    assert (known(table, 0), known(table, 1)) == (EMPTY, (0, 1, 0, 0, 0))


def test_resampled_hands_keep_their_sizes_their_known_cards_and_the_bank():
    table = Table().deal(MIXED, MIXED, (0, 0, 0, 3, 3)).roll(8)
    hands = set()
    for state in worlds(table, 0):
        game.check(state)
        assert (tuple(state.players[0].hand), list(state.bank)) == (
            table.hand(),
            list(table.state.bank),
        )
        assert [player.hand.sum() for player in state.players] == table.hand_sizes()
        assert state.players[1].hand[2] >= 1
        hands.add(tuple(state.players[1].hand))
    assert len(hands) > 10


def test_a_resampled_supply_deck_holds_no_more_than_was_shuffled_into_it():
    table = Table().deal(EMPTY, (18, 0, 0, 0, 0), (0, 2, 0, 0, 0))
    production.make_supply(table.state, 6)
    assert {state.supply[0] for state in worlds(table, 0)} <= {0, 1, 2}


def test_a_seat_keeps_the_chits_that_it_has_seen_and_others_do_not():
    table = Table().hide(14, "P6").hide(13, "9")
    exploration.make_contact(table.state, 97)
    assert (set(faces(table, 0, 14)), set(faces(table, 0, 13))) == ({"P6"}, {"9"})
    assert "P6" not in faces(table, 0, 17)
    assert set(faces(table, 1, 14)) == {"10", "P4", "P5", "P6", "I3", "I4"}
    assert "pirate lair 6" in game.describe(table.state, 0)
    assert "lair" not in game.describe(table.state, 1) + game.draw(table.state, None)
    assert "ore ? was seen by player_0" in game.describe(table.state, 1)


def test_a_chit_that_outlasted_a_visitor_is_no_weaker_hazard_and_the_rest_is_uniform():
    table = Table().hide(14, "P6").fit(cannons=5, rings=4)
    exploration.make_contact(table.state, 97)
    drawn = faces(table, 1, 14, 240)
    assert set(drawn) == {"10", "P6"}
    assert 60 < drawn["P6"] < 100


def test_a_ship_that_must_found_where_it_started_shows_that_it_can():
    table = Table().hide(14, "10").ships((COLONY_SHIP, 97)).take_off("blue red")
    assert len(faces(table.fly(87, 77, 87), 1, 14)) > 1
    assert set(faces(table.fly(97), 1, 14)) == {"10"}


def test_the_encounter_is_redrawn_among_unused_cards_that_have_behaved_alike():
    def candidates():
        return {state.encounter.card + 1 for state in worlds(table, 0)}

    table = Table().deal(MIXED)
    table.state.discards = 1 << 2
    table.meet(2)
    assert candidates() == {1, 2, 4, 5, 6, 7, 8}
    table.play("give 2", "pay ore", "pay ore")
    assert candidates() == {1, 2, 5, 6}
    assert "card 2" not in " ".join(table.log)
    assert "That was encounter card 2" in table.play("take ore").log


def test_the_reader_tells_apart_all_that_resample_does():
    """With three players, the rivals of cards 19 and 20 are one seat under two names."""
    shakes = ("black blue", "red yellow")
    lines = [Table(players=3).meet(card, shakes=shakes).play("yes").log for card in (19, 20)]
    races = [next(line for line in log if line.startswith("A race")) for log in lines]
    assert races == [
        "A race with the second to the right: beads and drives",
        "A race with the left neighbour: beads and drives",
    ]


def test_cards_with_one_prompt_look_the_same():
    tables = [Table().deal(MIXED).meet(card) for card in range(1, 9)]
    assert len({(bytes(table.view()), *table.legal(), *table.log) for table in tables}) == 1


def test_a_lone_option_is_asked_unless_public_facts_force_it():
    assert Table().deal((8, 0, 0, 0, 0)).roll(7).legal() == ["pay ore"]
    table = Table().deal((8, 0, 0, 0, 0))
    table.me.known[0] = 8
    assert table.roll(7).asks() == (0, "MAIN")
    assert Table().resume().legal() == ["end trading"]


def test_only_the_deciding_seat_has_a_mask():
    mask = [0] * len(game.Actions.names())
    game.legal(Table().state, 1, mask)
    assert not any(mask)


def test_the_view_measures_from_the_ship_in_flight():
    view = Table().take_off().fly(44).view()
    assert (view.sites[14].distance, view.sites[2].distance, view.steps) == (5, 2, 2)
    assert view.bases[0].distance == board.distance(44, 162)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        ("state.bank[0] = 19", "20 cards"),
        ("me.known[0] = 1", "known cards"),
        ("me.fame = 38", "40 fame"),
        ("me.upgrades[2] = 6", "upgrades"),
        ("state.chits[0] = 0", "chits are conserved"),
        ("state.face_up = 2**33 - 1", "no hazard"),
        ("me.ships[0].point = 35", "two ships"),
        ("me.ships[0].point = 162", "dock"),
        ("me.income[0] = 0", "income"),
        ("state.docked[0] = 1", "docks fill"),
        ("me.chips = 1", "chip follows"),
        ("me.cards = 1", "a card for each"),
        ("state.discards = 1 << 31", "wear"),
        ("me.fame = 22", "nobody has won"),
        ("state.turn.offers = 4", "max_offers"),
        ("state.phase = game.Phase.THEFT", "legal action"),
        ("state.phase = game.Phase.PAY", "encounter"),
        ("state.current = 1", "right seat"),
    ],
)
def test_a_broken_position_is_refused(spoil, complaint):
    table = Table()
    exec(spoil, {"state": table.state, "me": table.me, "game": game})
    with pytest.raises(InvariantError, match=complaint):
        game.check(table.state)
