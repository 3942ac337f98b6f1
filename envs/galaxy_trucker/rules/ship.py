"""A ship: its tiles, its pieces and its strengths (GT-6 to GT-10, GT-25 to GT-29)."""

import numpy as np

from ...core import Array, count_bits, has, lowest_bit, rule, table
from ..boards import NEIGHBOUR
from ..cards import Measure
from ..components import (
    ALIENS,
    CAPACITY,
    DIRECTIONS,
    KIND,
    NONE,
    TILES,
    Alien,
    Direction,
    Kind,
    Occupant,
    opposite,
)
from ..connectors import BEST_FIT, CONNECTORS, DIGIT, EDGES, JOINS, NOZZLE, SIDES, Edge
from ..state import FIGURES, Figure, Ship

CABINS = 1 << Kind.CABIN | 1 << Kind.START_CABIN
BATTERIES = 1 << Kind.BATTERY
HOLD_KINDS = 1 << Kind.HOLD | 1 << Kind.SPECIAL_HOLD
_ALIEN_HALVES = 4


def _effect(tile: int, rotation: int) -> list[int]:
    ahead, capacity = rotation == Direction.FRONT, CAPACITY[tile]
    effects: dict[int, dict[int, int]] = {
        Kind.ENGINE: {Figure.ENGINES: 1},
        Kind.DOUBLE_ENGINE: {Figure.DOUBLE_ENGINES: 1},
        Kind.CANNON: {Figure.CANNON_HALVES: 1 + ahead},
        Kind.DOUBLE_CANNON: {Figure.FRONT_DOUBLES if ahead else Figure.SIDE_DOUBLES: 1},
        Kind.HOLD: {Figure.PLAIN_ROOM: capacity},
        Kind.SPECIAL_HOLD: {Figure.SPECIAL_ROOM: capacity},
        Kind.SHIELD: {Figure.SHIELDS + (rotation + turn) % DIRECTIONS: 1 for turn in (0, 1)},
    }
    effect = effects.get(KIND[tile], {})
    return [effect.get(figure, 0) for figure in range(FIGURES)]


# What a tile adds to each Figure, by tile and rotation.
EFFECT = table([[_effect(tile, way) for way in Direction] for tile in range(TILES)], np.int8)


@rule
def kind_at(ship: Ship, square: int) -> int:
    return KIND[ship.tiles[square]]


@rule
def edge_shown(ship: Ship, square: int, direction: int) -> int:
    """The Edge that a square shows to its neighbour in a direction."""
    if has(ship.filled, square):
        return int(SIDES[ship.tiles[square], ship.rotations[square], direction])
    return Edge.FREE.value if has(ship.free, square) else Edge.SPACE.value


@rule
def show_to_neighbours(ship: Ship, square: int) -> None:
    """Bring the surrounds and the frontier up to date with a change on one square."""
    ship.frontier &= ship.free
    for direction in range(DIRECTIONS):
        beside, back = NEIGHBOUR[square, direction], opposite(direction)
        if beside != NONE:
            surround = ship.surrounds[beside]
            surround += (edge_shown(ship, square, direction) - int(EDGES[surround, back])) * DIGIT[
                back
            ]
            ship.surrounds[beside] = surround
            ship.frontier &= ~(1 << beside)
            if JOINS[surround]:
                ship.frontier |= ship.free & (1 << beside)


@rule
def _count_tile(ship: Ship, square: int, sign: int) -> None:
    tile, rotation = ship.tiles[square], ship.rotations[square]
    for figure in range(FIGURES):
        ship.figures[figure] += sign * int(EFFECT[tile, rotation, figure])
    ship.exposed += sign * (CONNECTORS[tile] - 2 * count_bits(JOINS[ship.surrounds[square]]))
    show_to_neighbours(ship, square)


@rule
def add_load(ship: Ship, square: int, amount: int) -> None:
    """Change the crew, the charges or the number of goods on a square."""
    ship.loads[square] += amount
    if has(CABINS, kind_at(ship, square)):
        ship.crew += amount
        for alien in range(ALIENS):
            if ship.aliens[alien] == square and not ship.loads[square]:
                ship.aliens[alien] = NONE
    elif kind_at(ship, square) == Kind.BATTERY:
        ship.charges += amount


@rule
def occupant(ship: Ship, square: int) -> int:
    """The Occupant of a cabin or a battery."""
    if kind_at(ship, square) == Kind.BATTERY:
        return Occupant.CHARGE.value
    for alien in range(ALIENS):
        if ship.aliens[alien] == square:
            return Occupant.PURPLE_ALIEN + alien
    return Occupant.HUMAN.value


@rule
def add_tile(ship: Ship, square: int, tile: int, rotation: int) -> None:
    """Weld a tile on. Cabins and batteries come full, as they will be at launch (GT-23, GT-24)."""
    ship.tiles[square], ship.rotations[square] = tile, rotation
    ship.filled |= 1 << square
    ship.free &= ~(1 << square)
    _count_tile(ship, square, 1)
    if not has(HOLD_KINDS, KIND[tile]):
        add_load(ship, square, CAPACITY[tile])
    blocked = square_blocked_by(ship, square)
    if blocked != NONE:
        ship.free &= ~(1 << blocked)
        show_to_neighbours(ship, blocked)


@rule
def remove_tile(ship: Ship, square: int) -> None:
    """Take a tile off, with its crew or charges. Its goods must have been unloaded."""
    add_load(ship, square, -ship.loads[square])
    ship.filled &= ~(1 << square)
    _count_tile(ship, square, -1)
    ship.tiles[square] = ship.rotations[square] = 0


@rule
def square_blocked_by(ship: Ship, square: int) -> int:
    """The square at which this tile's barrel or exhaust points, if any (GT-9)."""
    nozzle = NOZZLE[ship.tiles[square], ship.rotations[square]]
    return NONE if nozzle == NONE else NEIGHBOUR[square, nozzle]


@rule
def best_fit(ship: Ship, tile: int) -> int:
    """The grade of a tile's neatest placement, or 0 if it has none."""
    best, squares = 0, ship.frontier
    while squares:
        best = max(best, int(BEST_FIT[ship.surrounds[lowest_bit(squares)], tile]))
        squares &= squares - 1
    return best


@rule
def joined_to(ship: Ship, square: int) -> int:
    """The squares whose tiles have a connector towards this one. Legal ships join them all."""
    joined, directions = 0, int(JOINS[ship.surrounds[square]])
    while directions:
        joined |= 1 << NEIGHBOUR[square, lowest_bit(directions)]
        directions &= directions - 1
    return joined


@rule
def first_piece(ship: Ship, among: int) -> int:
    """The squares of a set that are connected, within it, to its first square (GT-45)."""
    piece = waiting = among & -among
    while waiting:
        found = joined_to(ship, lowest_bit(waiting)) & among & ~piece
        piece |= found
        waiting = waiting & (waiting - 1) | found
    return piece


@rule
def squares_of(ship: Ship, kinds: int, among: int) -> int:
    """The squares of a set whose tiles are of one of a set of kinds."""
    found = 0
    while among:
        square = lowest_bit(among)
        among &= among - 1
        found |= ((kinds >> kind_at(ship, square)) & 1) << square
    return found


@rule
def loaded(ship: Ship, kinds: int) -> int:
    """The squares of these kinds that are not empty."""
    found = squares = squares_of(ship, kinds, ship.filled)
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        if not ship.loads[square]:
            found &= ~(1 << square)
    return found


@rule
def is_supported(ship: Ship, square: int, alien: int) -> bool:
    """Whether a square is joined to a life support of this colour (GT-24, GT-25)."""
    return squares_of(ship, 1 << (Kind.SUPPORT_PURPLE + alien), joined_to(ship, square)) != 0


@rule
def berths(ship: Ship, alien: int) -> int:
    """The cabins that are joined to a life support of this colour, bar the start cabin (GT-24)."""
    beside, supports = 0, squares_of(ship, 1 << (Kind.SUPPORT_PURPLE + alien), ship.filled)
    while supports:
        beside |= joined_to(ship, lowest_bit(supports))
        supports &= supports - 1
    return squares_of(ship, 1 << Kind.CABIN, beside)


@rule
def humans(ship: Ship) -> int:
    return ship.crew - (ship.aliens[Alien.PURPLE] != NONE) - (ship.aliens[Alien.BROWN] != NONE)


@rule
def halves(ship: Ship, measure: int, engines: int, front: int, side: int) -> int:
    """Twice a Measure, with so many double engines and cannons powered (GT-28, GT-29)."""
    if measure == Measure.CREW:
        return 2 * ship.crew
    if measure == Measure.ENGINES:
        total, alien = 2 * ship.figures[Figure.ENGINES] + 4 * engines, ship.aliens[Alien.BROWN]
    else:
        total = ship.figures[Figure.CANNON_HALVES] + 4 * front + 2 * side
        alien = ship.aliens[Alien.PURPLE]
    return total + _ALIEN_HALVES if total and alien != NONE else total


@rule
def powered_halves(ship: Ship, measure: int, powered: Array[int]) -> int:
    front, side = powered[Figure.FRONT_DOUBLES], powered[Figure.SIDE_DOUBLES]
    return halves(ship, measure, powered[Figure.DOUBLE_ENGINES], front, side)


@rule
def most_halves(ship: Ship, measure: int) -> int:
    """Twice the most that a ship could announce, with the charges that it has."""
    front = min(ship.figures[Figure.FRONT_DOUBLES], ship.charges)
    side = min(ship.figures[Figure.SIDE_DOUBLES], ship.charges - front)
    return halves(
        ship, measure, min(ship.figures[Figure.DOUBLE_ENGINES], ship.charges), front, side
    )
