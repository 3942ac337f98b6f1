"""What a seat is shown, what it is not, and what `check` refuses."""

from collections import Counter
from copy import copy

import numpy as np
import pytest

from astrozoo import envs
from astrozoo.envs.core import Stream
from astrozoo.envs.galaxy_trucker import (
    Actions,
    State,
    View,
    check,
    describe,
    draw,
    observe,
    resample,
)
from astrozoo.envs.galaxy_trucker.boards import CELL
from astrozoo.envs.galaxy_trucker.cards import LEVEL_CARDS
from astrozoo.envs.galaxy_trucker.components import Kind, members_of
from astrozoo.envs.galaxy_trucker.rules.deck import reveal
from astrozoo.envs.utils.errors import InvariantError
from games.galaxy_trucker.dock import (
    BARE,
    ENGINE,
    GAME,
    SHIP_A,
    at,
    do,
    holding,
    in_flight,
    rig,
    turn_over,
    yard,
)
from support import Mixed


def view_of(state, seat=0):
    view = View()
    observe(state, seat, view)
    return view


def test_sizes():
    assert State.dtype.itemsize <= 2048
    assert View.dtype.itemsize // 2 <= 1500
    assert len(Actions.names()) <= 600


@pytest.mark.parametrize("iiia", [False, True])
def test_the_grid_has_the_front_up(iiia):
    view = view_of(yard({"D7": (83, 0), **ENGINE}, first_round=3, board_iiia=iiia))
    kinds = np.asarray(view.ship)["kind"].reshape(9, 9) - 1
    assert kinds[3:6, 4].tolist() == [Kind.CANNON, Kind.START_CABIN, Kind.ENGINE]


def test_fits_and_the_pool_match_the_mask():
    batch = envs.make_batch(GAME, 16, first_round=3)
    batch.reset(seed=0)
    player, placements = Mixed(GAME), 0
    for _ in range(300):
        decisions = batch.decisions()
        view, mask = decisions.view, decisions.action_mask
        fits = view["ship"]["fit"][:, np.asarray(CELL)].reshape(16, -1)
        assert np.array_equal(fits > 0, mask[:, Actions.PLACE.actions])
        assert np.array_equal(fits.max(axis=1), view["hand"]["fit"])
        reaching = view["phase"][:, 0] == 1
        assert np.array_equal(view["pool"][reaching] > 0, mask[reaching][:, Actions.TAKE.actions])
        placements += np.count_nonzero(fits)
        batch.step(player.act(decisions))
    assert placements > 1000


def test_the_view_tells_where_the_held_tile_would_house_an_alien():
    view = view_of(holding(126, {"E8": (1, 0)}))
    assert np.flatnonzero(np.asarray(view.ship)["alien"]).tolist() == [CELL[at("E9")]]


def test_a_defence_shows_the_pieces_that_the_hit_would_leave(monkeypatch):
    rig(monkeypatch, 2, 7)
    view = view_of(turn_over(in_flight(SHIP_A), 9))
    assert [(piece.tiles, piece.humans) for piece in view.pieces] == [
        (6, 2),
        (1, 0),
        (2, 0),
        (0, 0),
    ]


def test_a_peek_is_shown_to_the_peeker_alone():
    state = yard(ENGINE, first_round=3)
    do(state, "peek at pile 1")
    assert np.flatnonzero(view_of(state).foreseen).tolist() == members_of(state.piles[0])
    assert view_of(state, 1).foreseen.sum() == 0
    assert abs(view_of(state).forecast.sum() - 160) < 10
    for words, show in (("To come", describe), ("still to come", draw)):
        assert [words in show(state, viewer) for viewer in (0, 1, None)] == [True, False, False]


def test_resampling_keeps_what_was_seen_and_deals_the_rest_evenly():
    state, stream = yard(ENGINE), Stream()
    state.players[0].peeked = 0b001
    while not state.revealed & ~state.piles[0]:
        reveal(state)
    known, counts = state.piles[0] | state.revealed, Counter()
    for _ in range(1000):
        world = copy(state)
        resample(world, 0, stream)
        assert world.piles[0] == state.piles[0]
        assert sum(world.piles) & known == known
        counts.update(members_of(sum(world.piles) & ~known))
    assert set(counts) == set(members_of(LEVEL_CARDS[0] & ~known))
    assert max(counts.values()) < 1.4 * min(counts.values())


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("players.1.hand", 83, "two places"),
        ("players.0.hand", 83, "the phase suits the hand"),
        ("players.0.lost", 1, "every tile is somewhere"),
        ("players.0.clock", 9, "lowest clock"),
        ("players.0.ship.exposed", 0, "exposure"),
        ("players.0.ship.frontier", 1, "frontier"),
        ("players.0.ship.crew", 9, "crew and charges"),
        ("used", 2**20, "cards are used"),
        ("deadline", 3, "deadline"),
        ("board", 2, "board"),
    ],
)
def test_check_refuses_a_broken_position(path, value, complaint):
    record = state = yard(SHIP_A, BARE)
    check(state)
    *owners, field = path.split(".")
    for owner in owners:
        record = record[int(owner)] if owner.isdigit() else getattr(record, owner)
    setattr(record, field, value)
    with pytest.raises(InvariantError, match=complaint):
        check(state)
