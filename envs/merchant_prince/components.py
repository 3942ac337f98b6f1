"""The ship, planet and profit decks (MP-1 to MP-7)."""

from enum import IntEnum

from ..core import table


class Card(IntEnum):
    """The categories of a ship deck: six of crew, then seven of equipment (MP-2)."""

    PILOT = 0
    NAVIGATOR = 1
    GUNNER = 2
    ENGINEER = 3
    BROKER = 4
    DECKHAND = 5
    MANEUVER = 6
    JUMP = 7
    CARGO_SPACE = 8
    ARMOR = 9
    LASER = 10
    MISSILE = 11
    SAND = 12


CARD_NAMES = tuple(card.name.lower().replace("_", " ") for card in Card)

SEATS = 6
NOBODY = -1
CATEGORIES = len(Card)
COPIES = 4
SHIP_CARDS = CATEGORIES * COPIES
HAND = 7
MAX_HITS = 16

# Zones count from 1, so arrays with an entry for each are indexed by `zone - 1`.
HOMEWORLD = 0
ZONES = 3
WORLDS = table([4, 3, 2])

# Profit cards are held as counts, indexed by `value - 1`.
VALUES = 3
PROFIT_CARDS = table([27, 18, 9])
