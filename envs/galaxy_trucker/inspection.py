"""The invariants of one ship, and a recount of every figure that it keeps."""

from ..core import count_bits, has, lowest_bit, require, rule, scratch
from .actions import PIECES
from .boards import BOARD_SQUARES, NEIGHBOUR, SQUARES
from .building import is_building
from .components import (
    ALIENS,
    CAPACITY,
    COLOURS,
    DIRECTIONS,
    HOLD_NUMBER,
    NONE,
    WAREHOUSE,
    Alien,
    Good,
    Kind,
    opposite,
)
from .connectors import CONNECTORS, DIGIT, JOINS, fit
from .hits import piece
from .ship import CABINS, EFFECT, edge_shown, is_supported, kind_at, square_blocked_by
from .state import FIGURES, Phase, Ship, State


@rule
def check_ship(state: State, seat: int) -> None:
    ship = state.players[seat].ship
    _check_surrounds(ship)
    _check_layout(state, seat)
    _check_loads(state, ship)
    breaking = state.phase == Phase.KEEP_PIECE and seat == state.current
    require(not piece(ship, ship.filled, PIECES if breaking else 1), "2: a ship is one piece")
    for alien in range(ALIENS):
        square = ship.aliens[alien]
        if square != NONE:
            require(not is_building(state), "4: aliens board at launch")
            in_cabin = has(ship.filled, square) and kind_at(ship, square) == Kind.CABIN
            alone = (
                ship.loads[square] == 1 and ship.aliens[Alien.PURPLE] != ship.aliens[Alien.BROWN]
            )
            require(in_cabin and alone, "4: an alien has a cabin to itself")
            require(breaking or is_supported(ship, square, alien), "4: an alien has life support")


@rule
def _check_surrounds(ship: Ship) -> None:
    for square in range(SQUARES):
        surround = 0
        for direction in range(DIRECTIONS):
            beside = NEIGHBOUR[square, direction]
            if beside != NONE:
                surround += edge_shown(ship, beside, opposite(direction)) * DIGIT[direction]
        require(ship.surrounds[square] == surround, "the surrounds follow from the tiles")
        reachable = has(ship.free, square) and JOINS[surround] != 0
        require(has(ship.frontier, square) == reachable, "the frontier follows from the tiles")
        require(has(ship.filled, square) or not ship.loads[square], "only tiles carry anything")


@rule
def _check_layout(state: State, seat: int) -> None:
    ship, board = state.players[seat].ship, BOARD_SQUARES[state.board]
    require(not ship.filled & ~board, "2: tiles lie on building squares")
    figures, exposed, free, squares = scratch(FIGURES), 0, board & ~ship.filled, ship.filled
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        tile, rotation, surround = (
            ship.tiles[square],
            ship.rotations[square],
            ship.surrounds[square],
        )
        require(tile < WAREHOUSE or tile == WAREHOUSE + seat, "1: a start cabin is its owner's")
        require(fit(tile, rotation, surround) > 0, "2: every contact, barrel and exhaust is legal")
        exposed += CONNECTORS[tile] - count_bits(JOINS[surround])
        for figure in range(FIGURES):
            figures[figure] += EFFECT[tile, rotation, figure]
        if square_blocked_by(ship, square) != NONE:
            free &= ~(1 << square_blocked_by(ship, square))
    agree = ship.free == free if is_building(state) else not ship.free & ~free
    require(agree and ship.exposed == exposed, "free squares and exposure follow from the tiles")
    for figure in range(FIGURES):
        require(ship.figures[figure] == figures[figure], "the figures follow from the tiles")


@rule
def _check_loads(state: State, ship: Ship) -> None:
    goods, crew, charges, squares = scratch(COLOURS), 0, 0, ship.filled
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        load, kind, hold = (
            ship.loads[square],
            kind_at(ship, square),
            HOLD_NUMBER[ship.tiles[square]],
        )
        require(load <= CAPACITY[ship.tiles[square]], "3, 4: no tile exceeds its capacity")
        if hold != NONE:
            for colour in range(COLOURS):
                goods[colour] += state.cargo[hold, colour]
                load -= state.cargo[hold, colour]
            require(load == 0, "a hold's load is the number of its goods")
            require(
                kind != Kind.HOLD or not state.cargo[hold, Good.RED], "3: red needs a special hold"
            )
        elif has(CABINS, kind):
            crew += load
        else:
            charges += load
    require(ship.crew == crew and ship.charges == charges, "crew and charges follow from the loads")
    for colour in range(COLOURS):
        require(ship.goods[colour] == goods[colour], "a ship's goods are those in its holds")
