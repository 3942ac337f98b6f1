"""The viewer's ship, and the tiles within reach."""

import numpy as np

from ...core import lowest_bit, rule, scratch
from ..boards import CELL
from ..building import count_tiles, free_numbers
from ..components import (
    ALIENS,
    CAPACITY,
    DIRECTIONS,
    KIND,
    NONE,
    SLOTS,
    TILE_WORDS,
    WAREHOUSE,
    WORD_TILES,
    Kind,
)
from ..connectors import BEST_FIT, EDGES, SIDES, fit
from ..ship import joined_to, squares_of
from ..state import Player, Ship, State
from ..view import TICKS, TileView, View


@rule
def observe_ship(ship: Ship, view: View) -> int:
    """Show the tiles. Returns the squares of the life supports, which it passes anyway."""
    squares, supports = ship.filled, 0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        shown, tile, rotation = view.ship[CELL[square]], ship.tiles[square], ship.rotations[square]
        shown.kind, shown.rotation, shown.load = KIND[tile] + 1, rotation, ship.loads[square]
        for direction in range(DIRECTIONS):
            shown.edges[direction] = SIDES[tile, rotation, direction]
        supports |= int(Kind.SUPPORT_PURPLE <= KIND[tile] <= Kind.SUPPORT_BROWN) << square
    for alien in range(ALIENS):
        if ship.aliens[alien] != NONE:
            view.ship[CELL[ship.aliens[alien]]].alien = alien + 1
    return supports


@rule
def observe_yard(state: State, player: Player, view: View) -> None:
    ship = player.ship
    view.face_down, view.clock = count_tiles(state.face_down), min(player.clock, TICKS)
    view.deadline_set = free_numbers(state) != (1 << state.seats) - 1
    squares = ship.free
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        for direction in range(DIRECTIONS):
            view.ship[CELL[square]].edges[direction] = EDGES[ship.surrounds[square], direction]
    best, squares = scratch(WAREHOUSE, np.int8), ship.frontier
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        surround = ship.surrounds[square]
        for tile in range(WAREHOUSE):
            best[tile] = max(best[tile], BEST_FIT[surround, tile])
        if player.hand != NONE and BEST_FIT[surround, player.hand]:
            _observe_placement(ship, player.hand, square, view)
    for word in range(TILE_WORDS):
        tiles = state.face_up[word]
        while tiles:
            tile = word * WORD_TILES + lowest_bit(tiles)
            tiles &= tiles - 1
            view.pool[tile] = best[tile] + 1
    if player.hand != NONE:
        _observe_tile(player.hand, best[player.hand], view.hand)
    for slot in range(SLOTS):
        if player.aside[slot] != NONE:
            _observe_tile(player.aside[slot], best[player.aside[slot]], view.aside[slot])


@rule
def _observe_placement(ship: Ship, tile: int, square: int, view: View) -> None:
    shown = view.ship[CELL[square]]
    for rotation in range(DIRECTIONS):
        shown.fit[rotation] = fit(tile, rotation, ship.surrounds[square])
    for alien in range(ALIENS):
        support = Kind.SUPPORT_PURPLE + alien
        if not view.own.aliens[alien] and (KIND[tile] == Kind.CABIN or KIND[tile] == support):
            partner = Kind.CABIN + support - KIND[tile]
            if squares_of(ship, 1 << partner, joined_to(ship, square)):
                shown.alien = alien + 1


@rule
def _observe_tile(tile: int, best: int, shown: TileView) -> None:
    shown.tile, shown.capacity, shown.fit = tile + 1, CAPACITY[tile], best
    shown.kind[KIND[tile]] = 1
    for direction in range(DIRECTIONS):
        shown.sides[direction] = SIDES[tile, 0, direction]
