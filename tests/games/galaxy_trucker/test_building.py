"""Components, placement and the building race (GT-1 to GT-21)."""

from collections import Counter

import pytest

from astrozoo import envs
from astrozoo.envs.galaxy_trucker import Phase, check
from astrozoo.envs.galaxy_trucker.boards import BOARD_SQUARES, COLUMN, LOSS_CAP, ROW, Board
from astrozoo.envs.galaxy_trucker.cards import LEVEL_CARDS
from astrozoo.envs.galaxy_trucker.components import BANK, KIND, PRICE
from astrozoo.envs.galaxy_trucker.connectors import SIDES, Edge
from astrozoo.envs.galaxy_trucker.render.text import pool
from astrozoo.envs.galaxy_trucker.rules.building import count_tiles, flip
from astrozoo.envs.galaxy_trucker.rules.deck import foreseen
from games.galaxy_trucker.dock import BARE, ENGINE, GAME, do, each, holding, moves, names, yard
from support import new_state


def placements(state):
    return {move.removeprefix("place at ") for move in moves(state) if move.startswith("place")}


def test_the_box():
    """GT-2, GT-3."""
    kinds = Counter(KIND)
    assert [kinds[kind] for kind in range(13)] == [16, 15, 15, 9, 19, 7, 23, 8, 8, 6, 6, 8, 4]
    assert [int(cards).bit_count() for cards in LEVEL_CARDS] == [20, 20, 20]
    assert (list(PRICE), list(BANK)) == ([4, 3, 2, 1], [12, 17, 13, 14])


def test_the_boards_have_their_front_up():
    """GT-4, GT-5."""
    assert [len(names(squares)) for squares in BOARD_SQUARES] == [18, 27, 36, 36]
    assert names(ROW[Board.ONE, 5]) == {"C7"}
    assert names(ROW[Board.THREE_A, 11]) == {"A6", "A7", "A8"}
    assert names(COLUMN[Board.THREE, 3]) == {"D3", "E3", "F3", "G3"}
    assert list(LOSS_CAP)[:3] == [5, 8, 11]
    assert LOSS_CAP[Board.THREE_A] > 38


@pytest.mark.parametrize(("number", "pile"), [(1, [2, 0, 0]), (2, [1, 2, 0]), (3, [1, 1, 2])])
def test_set_up(number, pile):
    """GT-5, GT-12."""
    state = new_state(GAME, first_round=number)
    check(state)
    for cards in state.piles:
        assert [int(cards & level).bit_count() for level in LEVEL_CARDS] == pile
    assert count_tiles(state.face_down) == 140
    assert [names(filled) for filled in each(state, "filled")] == [{"E7"}] * 4
    assert each(state, "credits") == each(state, "clock") == [0] * 4


def test_rotation_turns_the_sides_clockwise():
    """GT-7."""
    assert [SIDES[3, 0, way] - Edge.SMOOTH for way in range(4)] == [0, 1, 2, 3]
    assert [SIDES[3, 1, way] - Edge.SMOOTH for way in range(4)] == [3, 0, 1, 2]


def test_example_1_placement():
    """GT-6, GT-8, GT-9, GT-11."""
    cannon = {"D7": (83, 0)}
    assert placements(holding(61, cannon)) == {"F7 facing front"}
    assert not any(each.startswith("D6") for each in placements(holding(31, cannon)))
    expected = {"D7 facing front", "E8 facing right", "F7 facing rear", "E6 facing left"}
    assert placements(holding(83)) == expected


def test_simple_and_double_connectors_never_meet():
    """GT-6."""
    ship = {"E8": (1, 0)}  # a simple connector to the right
    assert "E9 facing front" in placements(holding(40, ship))
    assert not any(each.startswith("E9") for each in placements(holding(41, ship)))


def test_barrels_keep_one_square_clear_both_ways():
    """GT-9."""
    ship = {"E8": (139, 1), "E6": (100, 0), "D7": (136, 0)}  # the cannon points at D6
    assert not any(each.startswith("D6") for each in placements(holding(31, ship)))
    ship = {"D7": (136, 0), "D8": (40, 0)}  # a cannon at E8 could only point at D8
    assert "E8 facing front" not in placements(holding(81, ship))
    assert "E8 facing front" in placements(holding(81))


def test_a_returned_tile_can_be_taken_by_anyone():
    """GT-13, GT-17."""
    state = holding(31)
    state.players[1].clock = 0
    do(state, "return tile")
    assert (pool(state), state.current) == ([31], 1)
    do(state, "take hold 31")
    assert (pool(state), each(state, "hand"), each(state, "clock")) == ([], [-1, 31], [1, 2])


def test_slots_hold_two_tiles_which_can_only_be_placed():
    """GT-14, GT-17."""
    state = holding(31)
    do(state, "set aside", "draw", "set aside", "draw")
    assert "set aside" not in moves(state)
    do(state, "return tile")
    state.players[1].clock = state.players[0].clock
    do(state, "pick up slot 1")
    assert (state.current, state.players[0].clock) == (0, 5)
    assert all(move.startswith("place") for move in moves(state))
    do(state, "place at E8 facing front")
    assert (state.players[0].aside[0], state.players[0].clock) == (-1, 6)


def test_a_tile_that_fits_nowhere_stays_in_its_slot_and_is_lost():
    """GT-14."""
    state = holding(62, ENGINE)
    do(state, "set aside")
    assert "pick up slot 1" not in moves(state)
    do(state, "finish as number 1", "finish as number 2")
    assert each(state, "lost") == [1, 0]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_peeking(number):
    """GT-15, GT-17."""
    assert not any("peek" in move for move in moves(yard(BARE, first_round=number)))
    state = yard(ENGINE, first_round=number)
    state.players[1].clock = 50
    do(state, "peek at pile 2")
    assert [move for move in moves(state) if "peek" in move] == ["peek at pile 1", "peek at pile 3"]
    assert (foreseen(state, 0), foreseen(state, 1)) == (state.piles[1], 0)
    assert state.players[0].clock == number + 1


def test_example_4_ties_are_drawn_afresh():
    """GT-16, GT-21."""
    actors = Counter()
    state = yard()
    for _ in range(200):
        state.face_up[:], state.face_down[0] = 0, 2**35 - 2
        flip(state.face_up, 0)
        for player, clock in zip(state.players, (4, 5), strict=False):
            player.clock, player.hand = clock, -1
        state.current, state.phase = 0, Phase.REACH
        do(state, "take cabin 0", "draw")
        assert each(state, "clock") == [6, 6]
        actors[state.current] += 1
    assert 75 < actors[0] < 125


def test_no_draw_once_the_face_down_tiles_are_gone():
    state = yard()
    state.face_down[:] = 0
    assert moves(state) == ["finish as number 1", "finish as number 2"]


def test_any_free_number_may_be_taken():
    """GT-18."""
    state = yard(BARE, BARE, BARE)
    do(state, "finish as number 2")
    assert state.current != 0
    assert moves(state) == ["draw", "finish as number 1", "finish as number 3"]


@pytest.mark.parametrize(("finish", "deadline"), [(41, 90), (77, 107), (140, 150)])
def test_example_3_deadline(finish, deadline):
    """GT-19."""
    state = yard(BARE, BARE, BARE, first_round=2)
    assert state.deadline == 150
    for player, delay in zip(state.players, (0, 5, 6), strict=False):
        player.clock = finish + delay
    do(state, "finish as number 1", "finish as number 2")
    assert state.deadline == deadline


def test_time_runs_out():
    """GT-20."""
    state = yard(BARE, BARE, BARE)
    for player, clock in zip(state.players, (119, 121, 100), strict=False):
        player.clock = clock
    state.current = 2
    do(state, "finish as number 2", "draw")
    assert state.phase == Phase.FLY_ON
    assert (each(state, "number"), each(state, "lost")) == ([1, 3, 2], [0, 0, 0])
    assert (len(pool(state)), state.players[0].hand) == (1, -1)


def test_rounds_must_fit_the_game():
    assert envs.spec(GAME).options.rounds == 3
    assert new_state(GAME, first_round=2).options.rounds == 2
    with pytest.raises(envs.AstrozooError, match="rounds can be at most 1, not 2"):
        envs.make(GAME, first_round=3, rounds=2)
