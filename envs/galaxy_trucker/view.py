"""What a seat sees. Figures beyond their bounds are clamped."""

from ..core import Array, ViewRecord, field
from .actions import PIECES
from .boards import CELLS, MAX_ROLL, MAX_TILES, Board
from .cards import ADVENTURES, CARDS, MEASURES, MISSILES, PLANETS
from .components import (
    ALIENS,
    COLOURS,
    DIRECTIONS,
    KINDS,
    MAX_CAPACITY,
    MAX_GOODS,
    OPEN_PILES,
    ROUNDS,
    SEATS,
    SLOTS,
    TRACK,
    WAREHOUSE,
    Kind,
)
from .connectors import BEST_GRADE, Edge
from .options import MAX_TIMER
from .state import DOUBLES, Phase

# Useful ranges: of one sort of tile, of crew or charges or room, of twice a strength, and so on.
FEW, MANY, HALVES, WORTH, MAX_CREDITS, TICKS, FORECAST = 6, 20, 40, 60, 200, 200, 60
_PHASES, _BOARDS, _EDGE = len(Phase), len(Board), int(max(Edge))
_WAREHOUSE_KINDS = int(Kind.START_CABIN)


class SquareView(ViewRecord):
    kind: int = field("the tile's Kind plus 1; 0 for no tile", 0, KINDS)
    rotation: int = field("the tile's rotation", 0, DIRECTIONS - 1)
    load: int = field("its crew, charges or number of goods", 0, MAX_CAPACITY)
    alien: int = field(
        "the Alien, plus 1, that lives here or that the held tile would house if placed here",
        0,
        ALIENS,
    )
    edges: Array[int] = field(
        "by Direction, an Edge: a tile's own side, or what a free square borders",
        0,
        _EDGE,
        DIRECTIONS,
    )
    fit: Array[int] = field(
        "by rotation, how neatly the held tile fits here; 0 if illegal", 0, BEST_GRADE, DIRECTIONS
    )


class TileView(ViewRecord):
    tile: int = field("the tile's number plus 1; 0 for no tile", 0, WAREHOUSE)
    kind: Array[int] = field("its Kind, one-hot", shape=_WAREHOUSE_KINDS)
    capacity: int = field("the crew, charges or goods that it holds", 0, MAX_CAPACITY)
    sides: Array[int] = field("the Edge of each side, unturned", 0, _EDGE, DIRECTIONS)
    fit: int = field("the grade of its neatest placement; 0 for none", 0, BEST_GRADE)


class SeatView(ViewRecord):
    to_act: int = field("has the pending decision")
    credits: int = field("cosmic credits", 0, MAX_CREDITS)
    lead: int = field("credits and goods, less the viewer's", -WORTH, WORTH)
    ticks_left: int = field("until the deadline, while building", 0, TICKS)
    number: int = field("the number tile; 0 while building", 0, SEATS)
    piles_seen: int = field("piles inspected", 0, OPEN_PILES)
    flying: int = field("has launched and not given up")
    place: int = field("in flight order, from 1; 0 if not flying", 0, SEATS)
    gap: int = field("spaces ahead of the viewer, if both fly", -TRACK, TRACK)
    waiting: int = field("is still to be visited by this line of the card")
    marked: int = field("has landed, was defeated, or is the weakest so far")
    tiles: int = field("tiles on the ship", 0, MAX_TILES)
    lost: int = field("tiles lost or set aside", 0, MANY)
    exposed: int = field("exposed connectors", 0, MANY)
    crew: int = field("humans and aliens", 0, MANY)
    charges: int = field("charges", 0, MANY)
    engines: int = field("twice the engine strength, with nothing powered", 0, HALVES)
    most_engines: int = field("the same, with all that the charges can power", 0, HALVES)
    cannons: int = field("twice the cannon strength, with nothing powered", 0, HALVES)
    most_cannons: int = field("the same, with all that the charges can power", 0, HALVES)
    shielded: int = field("directions that shields cover", 0, DIRECTIONS)
    room: int = field("the capacity of all holds", 0, MANY)
    special_room: int = field("that of the special holds", 0, FEW)
    worth: int = field("the price of the goods aboard", 0, WORTH)


class OwnView(ViewRecord):
    free: int = field("squares that can still be built on", 0, MAX_TILES)
    frontier: int = field("those of them that a connector faces", 0, MANY)
    humans: int = field("humans aboard", 0, MANY)
    aliens: Array[int] = field("each Alien is aboard, or before launch has a cabin", shape=ALIENS)
    supports: Array[int] = field("has a life support of each colour", shape=ALIENS)
    doubles: Array[int] = field("double engines, front and side double cannons", 0, FEW, DOUBLES)
    shields: Array[int] = field("by Direction, whether a shield covers it", shape=DIRECTIONS)
    goods: Array[int] = field("goods aboard, by colour", 0, FEW, COLOURS)
    peeked: Array[int] = field("the piles inspected", shape=OPEN_PILES)


class PlanetView(ViewRecord):
    free: int = field("is on the card, and nobody has landed there")
    worth: int = field("the price of its goods", 0, MANY)
    gain: int = field("the most that they could add to the viewer's cargo", 0, MANY)


class PieceView(ViewRecord):
    tiles: int = field("tiles in the piece", 0, MAX_TILES)
    humans: int = field("its humans", 0, MANY)
    engines: int = field("its engines, simple or double", 0, MANY)
    cannons: int = field("its cannons, simple or double", 0, MANY)
    charges: int = field("its charges", 0, MANY)
    worth: int = field("the price of its goods", 0, WORTH)


class CardView(ViewRecord):
    adventure: Array[int] = field("the card's Adventure, one-hot", shape=ADVENTURES)
    days: int = field("days that its reward costs", 0, 5)
    credits: int = field("credits that it pays", 0, 12)
    gain: int = field("the most that its goods could add to the viewer's cargo", 0, MANY)
    crew_lost: int = field("crew that it takes, or that this comparison does", 0, 7)
    goods_lost: int = field("goods that it takes, or that this comparison does", 0, 4)
    days_lost: int = field("days that this comparison takes", 0, 4)
    hits_left: int = field("projectiles to come in this volley", 0, 7)
    measure: Array[int] = field("the Measure being counted, one-hot", shape=MEASURES)
    strength: int = field("twice what the acting seat has powered so far", 0, HALVES)
    bar: int = field("twice the enemy's strength, or the weakest value so far", 0, HALVES)
    margin: int = field("`strength` less `bar`, if there is a bar", -MANY, MANY)
    missile: Array[int] = field("the Missile to be stopped, one-hot", shape=MISSILES)
    origin: Array[int] = field("the Direction that it comes from, one-hot", shape=DIRECTIONS)
    roll: int = field("its row or column", 0, MAX_ROLL)
    owed: int = field("goods, charges or crew still to be lost", 0, 7)
    tray: Array[int] = field("goods to stow, by colour; the dearest is next", 0, FEW, COLOURS)


class View(ViewRecord):
    phase: Array[int] = field("the Phase, one-hot", shape=_PHASES)
    ship: Array[SquareView] = field(
        "the own ship: a 9 by 9 grid, row by row, front up", shape=CELLS
    )
    hand: TileView = field("the tile held")
    aside: Array[TileView] = field("the tile in each slot", shape=SLOTS)
    pool: Array[int] = field(
        "by tile: 0 unless face up, or else 1 plus its best fit", 0, BEST_GRADE + 1, WAREHOUSE
    )
    face_down: int = field("tiles face down", 0, WAREHOUSE)
    clock: int = field("the viewer's clock", 0, TICKS)
    deadline_set: int = field("someone has finished, so the deadline can no longer fall")
    own: OwnView = field("more about the own ship")
    seats: Array[SeatView] = field("the viewer, then leftwards; zeros if absent", shape=SEATS)
    foreseen: Array[int] = field("by card: was peeked at and is still to come", shape=CARDS)
    forecast: Array[int] = field(
        "by Adventure, ten times the cards expected", 0, FORECAST, ADVENTURES
    )
    cards_left: int = field("cards still to come", 0, 16)
    card: CardView = field("the card on the table, and the pending decision")
    planets: Array[PlanetView] = field("the card's planets", shape=PLANETS)
    pieces: Array[PieceView] = field(
        "the acting seat's pieces, or those that the projectile would leave", shape=PIECES
    )
    bank: Array[int] = field("goods in the bank, by colour", 0, MAX_GOODS, COLOURS)
    board: Array[int] = field("I, II, III or IIIA, one-hot", shape=_BOARDS)
    round_number: int = field("counted from 1", 1, ROUNDS)
    rounds_left: int = field("rounds that follow this one", 0, ROUNDS - 1)
    players: int = field("the option", 2, SEATS)
    rounds: int = field("the option", 1, ROUNDS)
    first_round: int = field("the option", 1, ROUNDS)
    board_iiia: int = field("the option")
    timer_ticks: int = field("the option", 1, MAX_TIMER)
