"""Building: weld any tile whose merit clears a bar, which falls as ticks and tiles run out."""

import numpy as np

from .....envs.core import Array, Mask, lowest_bit, rule, scratch
from .....envs.galaxy_trucker import Actions, View
from .....envs.galaxy_trucker.boards import CELL, SQUARES
from .....envs.galaxy_trucker.components import DIRECTIONS, NONE, OPEN_PILES, SLOTS, WAREHOUSE
from .....envs.galaxy_trucker.connectors import JOINS, ROTATIONS
from .....envs.galaxy_trucker.rules.building import DRAW_TICKS, TAKE_TICKS
from .layout import EASE, rotation_merit, square_merit, surround_of
from .needs import price_needs, usefulness
from .weights import NEEDS, Weights

_HOPELESS = -1e9
_SHORTLIST = 4  # face-up tiles whose placements are priced in full
_AMPLE = 6.0  # ticks or tiles for each free square, beyond which more make no difference


@rule
def _frontier(view: View) -> int:
    squares = 0
    for square in range(SQUARES):
        is_empty = view.ship[CELL[square]].kind == 0
        squares |= (is_empty & (JOINS[surround_of(view, square)] != 0)) << square
    return squares


@rule
def _best_placement(
    view: View, weights: Weights, prices: Array[float], tile: int, squares: int
) -> tuple[float, int]:
    """The merit and the action of a tile's best placement on a set of frontier squares."""
    best, action, fitting = _HOPELESS, NONE, 0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        fitting |= (ROTATIONS[surround_of(view, square), tile] != 0) << square
    while fitting:
        square = lowest_bit(fitting)
        fitting &= fitting - 1
        base = square_merit(view, weights, prices, tile, square)
        rotations = int(ROTATIONS[surround_of(view, square), tile])
        while rotations:
            rotation = lowest_bit(rotations)
            rotations &= rotations - 1
            merit = base + rotation_merit(view, weights, prices, tile, square, rotation)
            if action == NONE or merit > best:
                best, action = merit, Actions.PLACE + square * DIRECTIONS + rotation
    return best + usefulness(view, weights, prices, tile), action


@rule
def _spare_ticks(view: View) -> float:
    """Ticks for each free square."""
    return min(view.seats[0].ticks_left / max(view.own.free, 1), _AMPLE)


@rule
def merit_bar(view: View, weights: Weights) -> float:
    """The merit that a held tile needs to be worth its square."""
    tiles = min(view.face_down / (view.players * max(view.own.free, 1)), _AMPLE)
    bar = weights.picky[view.round_number - 1] + weights.leisure * _spare_ticks(view)
    bar += weights.early * view.own.free / (view.own.free + view.seats[0].tiles)
    return bar + weights.plenty * tiles - weights.hurry * _pressure(view, weights)


@rule
def _pressure(view: View, weights: Weights) -> float:
    """About how many rivals could be beaten to a number tile, or could beat us, by a few ticks."""
    pressure = 0.0
    for offset in range(1, view.players):
        if view.seats[offset].ticks_left:
            pressure += 1 / (
                1 + abs(weights.apart * (view.seats[offset].tiles - view.seats[0].tiles))
            )
    return pressure


@rule
def weld(view: View, mask: Mask, weights: Weights) -> int:
    prices, tile = scratch(NEEDS, np.float64), view.hand.tile - 1
    price_needs(view, weights, prices)
    merit, action = _best_placement(view, weights, prices, tile, _frontier(view))
    if action != NONE and (merit > merit_bar(view, weights) or not mask[Actions.RETURN]):
        return action
    if (
        mask[Actions.SET_ASIDE]
        and min(view.own.free, view.seats[0].ticks_left / 3) > weights.keep_while
    ):
        keep = usefulness(view, weights, prices, tile) > weights.keep_above
        return Actions.SET_ASIDE if keep else Actions.RETURN
    return Actions.RETURN


@rule
def reach(view: View, mask: Mask, weights: Weights) -> int:
    prices, frontier, bar = scratch(NEEDS, np.float64), _frontier(view), merit_bar(view, weights)
    price_needs(view, weights, prices)
    ticks = view.seats[0].ticks_left
    drawing = mask[Actions.DRAW] and ticks > DRAW_TICKS and _worth_going_on(view, weights, frontier)
    for slot in range(SLOTS):
        if mask[Actions.PICK_ASIDE + slot]:
            merit = _best_placement(view, weights, prices, view.aside[slot].tile - 1, frontier)[0]
            if merit > bar - weights.unslot or not drawing or view.own.frontier <= 2:
                return Actions.PICK_ASIDE + slot
    peek, pressure = _next_peek(view, mask), _pressure(view, weights)
    unhurried = pressure < weights.calm[0] and ticks > weights.peek_spare * view.own.free
    if peek != NONE and drawing and unhurried:
        return peek
    if drawing:
        bar += max(
            weights.take_above[view.round_number - 1] + weights.take_late * view.own.frontier, 0.0
        )
    if ticks > TAKE_TICKS and frontier:
        tile = _best_of_pool(view, weights, prices, frontier, bar)
        if tile != NONE:
            return Actions.TAKE + tile
    if drawing:
        return Actions.DRAW
    if peek != NONE and pressure < weights.calm[1]:
        return peek
    number = 0
    while not mask[Actions.FINISH + number]:
        number += 1
    return Actions.FINISH + number


@rule
def _next_peek(view: View, mask: Mask) -> int:
    """A peek that leaves time to finish, or NONE."""
    for pile in range(OPEN_PILES):
        if mask[Actions.PEEK + pile] and view.seats[0].ticks_left > view.round_number + 1:
            return Actions.PEEK + pile
    return NONE


@rule
def _worth_going_on(view: View, weights: Weights, frontier: int) -> bool:
    """Whether what is left to fill outweighs a better number tile."""
    if not frontier:
        return False
    left = (view.own.free - view.own.frontier) / 2
    while frontier:
        left += EASE[surround_of(view, lowest_bit(frontier))] / 100
        frontier &= frontier - 1
    return left > weights.leave[view.round_number - 1] + weights.race * _pressure(view, weights)


@rule
def _best_of_pool(
    view: View, weights: Weights, prices: Array[float], frontier: int, bar: float
) -> int:
    """The best face-up tile that clears the bar, among the few that look best at a glance."""
    tiles, glances = scratch(_SHORTLIST), scratch(_SHORTLIST, np.float64)
    count = 0
    for tile in range(WAREHOUSE):
        if view.pool[tile] > 1:
            glance = usefulness(view, weights, prices, tile) + weights.glance * view.pool[tile]
            rank = count
            while rank and glances[rank - 1] < glance:
                if rank < _SHORTLIST:
                    tiles[rank], glances[rank] = tiles[rank - 1], glances[rank - 1]
                rank -= 1
            if rank < _SHORTLIST:
                tiles[rank], glances[rank] = tile, glance
            count = min(count + 1, _SHORTLIST)
    best = NONE
    for rank in range(count):
        merit = _best_placement(view, weights, prices, tiles[rank], frontier)[0]
        if merit > bar:
            best, bar = tiles[rank], merit
    return best
