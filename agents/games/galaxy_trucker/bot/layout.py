"""The merit of putting a tile on one square, at one rotation."""

import numpy as np

from .....envs.core import Array, as_word, count_bits, has, lowest_bit, multiply_add, rule, table
from .....envs.galaxy_trucker import View
from .....envs.galaxy_trucker.boards import CELL, NEIGHBOUR, PLACES, SIDE
from .....envs.galaxy_trucker.cards import Adventure
from .....envs.galaxy_trucker.components import DIRECTIONS, KIND, NONE, Direction, Kind, opposite
from .....envs.galaxy_trucker.connectors import (
    BEST_FIT,
    DIGIT,
    EDGES,
    JOINS,
    NOZZLE,
    PLAIN_FIT,
    SIDES,
    Edge,
)
from .needs import expected
from .weights import Need, Weights


def _ease() -> "np.typing.NDArray[np.int64]":
    edges, fits = np.asarray(EDGES), np.asarray(BEST_FIT)
    flaws = PLAIN_FIT + (edges > Edge.SMOOTH).sum(axis=1, keepdims=True) - fits
    share = np.where(fits > 0, 0.5 ** (flaws / 2), 0).mean(axis=1)
    reachable = ((edges > Edge.SMOOTH) | (edges == Edge.FREE)).any(axis=1)
    return np.asarray(np.rint(100 * np.sqrt(share) * reachable), np.int64)


# By surround, from 0 to 100: the root of the share of tiles that fit, with flawed fits discounted.
EASE = table(_ease(), np.int16)
# By square and direction: the ways in 36 for two dice to name its column or row, as the case is.
LINE_ODDS = table(
    [[6 - abs(line - SIDE // 2) for line in (column, row, column, row)] for row, column in PLACES]
)
# Multiplying a square's four 16-bit edges by this sums their digits in the top field.
_TOP_FIELD = 16 * (DIRECTIONS - 1)
_DIGITS = sum(int(DIGIT[way]) << _TOP_FIELD - 16 * way for way in Direction)
_SERVES = {
    Kind.CABIN: Need.CREW,
    Kind.BATTERY: Need.CHARGES,
    Kind.HOLD: Need.ROOM,
    Kind.SPECIAL_HOLD: Need.RED_ROOM,
    Kind.ENGINE: Need.ENGINES,
    Kind.DOUBLE_ENGINE: Need.ENGINES,
    Kind.CANNON: Need.CANNONS,
    Kind.DOUBLE_CANNON: Need.CANNONS,
    Kind.SHIELD: Need.SHIELDS,
    Kind.SUPPORT_PURPLE: Need.ALIENS,
    Kind.SUPPORT_BROWN: Need.ALIENS,
}
_NEED = table([_SERVES.get(kind, NONE) for kind in Kind])


@rule
def surround_of(view: View, square: int) -> int:
    """The surround of a free square."""
    return multiply_add(as_word(view.ship[CELL[square]].edges), _DIGITS, 0) >> _TOP_FIELD


@rule
def square_merit(
    view: View, weights: Weights, prices: Array[float], tile: int, square: int
) -> float:
    """The part of a placement's merit that is the same at every rotation."""
    surround, kind = surround_of(view, square), KIND[tile]
    joins, need = int(JOINS[surround]), _NEED[kind]
    merit = weights.join * count_bits(joins) + weights.awkward * (1 - EASE[surround] / 100)
    if need != Need.ENGINES and EDGES[surround, Direction.REAR] == Edge.SPACE:
        merit -= weights.spots[0] * prices[Need.ENGINES]
    if need != Need.CANNONS and EDGES[surround, Direction.FRONT] == Edge.SPACE:
        merit -= weights.spots[1] * prices[Need.CANNONS]
    for direction in range(DIRECTIONS):
        if need != NONE and EDGES[surround, direction] == Edge.SPACE:
            merit -= weights.shelter[need] * LINE_ODDS[square, direction] / 6
    housing = 0.0
    while joins and need in (Need.CREW, Need.ALIENS):
        other = view.ship[CELL[NEIGHBOUR[square, lowest_bit(joins)]]].kind - 1
        joins &= joins - 1
        if kind == Kind.CABIN and other in (Kind.CABIN, Kind.START_CABIN):
            merit -= weights.contagion * expected(view, Adventure.EPIDEMIC)
        elif Kind.CABIN in (kind, other) and _NEED[kind + other - Kind.CABIN] == Need.ALIENS:
            alien = kind + other - Kind.CABIN - Kind.SUPPORT_PURPLE
            if not view.own.aliens[alien]:
                housing = prices[Need.ALIENS]
    return merit + housing


@rule
def rotation_merit(
    view: View, weights: Weights, prices: Array[float], tile: int, square: int, rotation: int
) -> float:
    """The part of a placement's merit that comes from what its sides face, and which way."""
    shown, merit = view.ship[CELL[square]], 0.0
    exposure = weights.exposure[view.round_number - 1]
    for direction in range(DIRECTIONS):
        side, edge = int(SIDES[tile, rotation, direction]), shown.edges[direction]
        if edge == Edge.SPACE and side != Edge.SMOOTH:
            merit -= exposure + weights.in_line * LINE_ODDS[square, direction] / 36
        elif edge == Edge.FREE:
            before = surround_of(view, NEIGHBOUR[square, direction])
            if direction == NOZZLE[tile, rotation]:
                merit -= weights.blocking[0] * EASE[before] / 100 + weights.blocking[1]
                merit -= exposure * count_bits(JOINS[before])
                continue
            after = before + (side - Edge.FREE) * DIGIT[opposite(direction)]
            merit += weights.ease * (EASE[after] - EASE[before]) / 100
            if side == Edge.SMOOTH:
                merit -= weights.shutting
            else:
                merit += weights.opening[0] + weights.opening[1] * view.own.free / view.own.frontier
                merit -= weights.opening[2] * (view.face_down == 0)
    return merit + _bearing_merit(view, weights, prices, tile, square, rotation)


@rule
def _bearing_merit(
    view: View, weights: Weights, prices: Array[float], tile: int, square: int, rotation: int
) -> float:
    need = _NEED[KIND[tile]]
    if need == Need.SHIELDS:
        covers = 1 << rotation | 1 << (rotation + 1) % DIRECTIONS
        wasted = min(DIRECTIONS - view.seats[0].shielded, 2)
        for direction in range(DIRECTIONS):
            wasted -= has(covers, direction) and not view.own.shields[direction]
        return -wasted * prices[Need.SHIELDS]
    if need != Need.CANNONS:
        return 0.0
    swarms = expected(view, Adventure.METEORS) * LINE_ODDS[square, rotation] / 36
    if rotation == Direction.FRONT:
        return weights.guard[0] * swarms
    flank = rotation != Direction.REAR and view.round_number > 1
    return flank * weights.guard[1] * swarms - (1 - weights.askew) * prices[Need.CANNONS]
