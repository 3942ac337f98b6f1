"""The whole state of a game."""

from enum import IntEnum

from ..core import Array, GameState, Grid, Record, Stream, bit_set, field
from .boards import MAX_ROLL, MAX_TILES, SQUARES, Board
from .cards import BETWEEN_CARDS, CARDS, PLANETS, SCRIPT_LINES
from .components import (
    ALIENS,
    COLOURS,
    DIRECTIONS,
    HOLDS,
    MAX_CAPACITY,
    MAX_GOODS,
    NONE,
    OPEN_PILES,
    PILES,
    ROUNDS,
    SEATS,
    SLOTS,
    TILE_WORDS,
    TILES,
    WAREHOUSE,
    WORD_TILES,
)
from .connectors import SURROUNDS
from .options import MAX_TIMER, StoredOptions

MAX_TICKS = 6 * MAX_TIMER + 4
MAX_HALVES = 100


class Phase(IntEnum):
    """The pending decision."""

    REACH = 0  # building, with an empty hand
    WELD = 1  # building, with a tile in hand
    PURPLE_ALIEN = 2
    BROWN_ALIEN = 3
    FLY_ON = 4
    POWER = 5  # whether to power one more double engine or cannon
    PAY = 6  # which battery pays for it
    LAND = 7
    OFFER = 8  # an abandoned ship or station, or a beaten enemy's reward
    STOW = 9
    LOSE_GOOD = 10
    LOSE_CHARGE = 11
    LOSE_CREW = 12
    DEFEND = 13
    KEEP_PIECE = 14
    OVER = 15


class Figure(IntEnum):
    """What a ship's tiles add up to. The first three are the things that a charge can power."""

    DOUBLE_ENGINES = 0
    FRONT_DOUBLES = 1
    SIDE_DOUBLES = 2
    ENGINES = 3
    CANNON_HALVES = 4  # of the simple cannons
    PLAIN_ROOM = 5
    SPECIAL_ROOM = 6
    SHIELDS = 7  # one figure for each direction


DOUBLES = int(Figure.ENGINES)
FIGURES = Figure.SHIELDS + DIRECTIONS


class Luck(Record):
    tiles: Array[Stream] = field("each seat's blind draws", shape=SEATS)
    ties: Stream = field("who builds next among equal clocks")
    piles: Stream = field("the deal of the piles")
    deck: Stream = field("the order of the deck")
    dice: Stream = field("the rolls")


class Ship(Record):
    """The first five fields are the ship. The others follow from them, and are kept for speed."""

    filled: int = bit_set("the squares that hold a tile", SQUARES)
    tiles: Array[int] = field("the tile on each filled square", 0, TILES - 1, SQUARES)
    rotations: Array[int] = field("its rotation", 0, DIRECTIONS - 1, SQUARES)
    loads: Array[int] = field("its crew, charges or number of goods", 0, MAX_CAPACITY, SQUARES)
    aliens: Array[int] = field("the square of each Alien, or -1", NONE, SQUARES - 1, ALIENS)
    free: int = bit_set("the squares that could still be built on", SQUARES)
    frontier: int = bit_set("the free squares that a connector faces", SQUARES)
    surrounds: Array[int] = field("what lies around each square", 0, SURROUNDS - 1, SQUARES)
    figures: Array[int] = field("by Figure", 0, MAX_HALVES, FIGURES)
    exposed: int = field("exposed connectors", 0, 127)
    crew: int = field("humans and aliens", 0, 2 * MAX_TILES)
    charges: int = field("charges in all batteries", 0, 2 * MAX_TILES)
    goods: Array[int] = field("goods in all holds, by colour", 0, MAX_GOODS, COLOURS)


class Player(Record):
    credits: int = field("cosmic credits", 0, 999)
    clock: int = field("ticks spent on building this round", 0, MAX_TICKS)
    hand: int = field("the tile held, or -1", NONE, WAREHOUSE - 1)
    committed: bool = field("the tile held came from a slot, and must be placed")
    aside: Array[int] = field("the tile in each slot, or -1", NONE, WAREHOUSE - 1, SLOTS)
    peeked: int = bit_set("the piles inspected this round", OPEN_PILES)
    number: int = field("the number tile; 0 while building", 0, SEATS)
    flying: bool = field("has launched and not given up")
    stalled: bool = field("had no engine strength in this Open Space (GT-33)")
    position: int = field("on the track, without wrapping", -2000, 2000)
    lost: int = field("tiles in the lost pile", 0, MAX_TILES + SLOTS)
    ship: Ship = field("the ship")


class Encounter(Record):
    """How far the present script has run."""

    script: int = field("the card, or LAUNCH, or BETWEEN_CARDS", 0, BETWEEN_CARDS)
    line: int = field("the script's present line", 0, SCRIPT_LINES - 1)
    ranks: Array[int] = field("each flyer's place in the order of acting", 0, SEATS - 1, SEATS)
    waiting: int = bit_set("the seats that this line has yet to visit", SEATS)
    marked: int = bit_set("the seats that later lines visit", SEATS)
    landed: Array[int] = field("each marked seat's planet", 0, PLANETS - 1, SEATS)
    powered: Array[int] = field("doubles powered for this count, by Figure", 0, 8, DOUBLES)
    weakest: int = field("twice the lowest value in this comparison so far", 0, MAX_HALVES)
    roll: int = field("the projectile's row or column", 0, MAX_ROLL)
    owed: int = field("goods, charges or crew still to be lost", 0, 7)
    tray: Array[int] = field("goods waiting to be stowed, by colour", 0, MAX_GOODS, COLOURS)


class State(GameState):
    options: StoredOptions = field("the options")
    luck: Luck = field("the generators")
    phase: int = field("a Phase", 0, max(Phase))
    current: int = field("the seat to act", 0, SEATS - 1)
    round_number: int = field("counted from 1", 1, ROUNDS)
    board: int = field("a Board", 0, max(Board))
    deadline: int = field("the tick at which building ends, as things stand", 0, MAX_TICKS)
    face_down: Array[int] = bit_set("the tiles face down", WORD_TILES, TILE_WORDS)
    face_up: Array[int] = bit_set("the tiles face up", WORD_TILES, TILE_WORDS)
    piles: Array[int] = bit_set("the cards dealt to each pile this round", CARDS, PILES)
    revealed: int = bit_set("the cards turned over this round", CARDS)
    used: int = bit_set("the cards of earlier rounds", CARDS)
    bank: Array[int] = field("goods in the bank, by colour", 0, MAX_GOODS, COLOURS)
    cargo: Grid = field("goods by hold tile and colour", 0, MAX_CAPACITY, (HOLDS, COLOURS))
    encounter: Encounter = field("the flight's present business")
    players: Array[Player] = field("by seat", shape=SEATS)
