"""The tiles, the goods and the round table (GT-2, GT-3, GT-5)."""

import json
from enum import IntEnum
from importlib import resources

from ..core import has, rule, table

DATA = json.loads(resources.files(__package__).joinpath("components.json").read_text("utf-8"))

SEATS = 4
ROUNDS = 3
SLOTS = 2
PILES = 4
OPEN_PILES = 3
TRACK: int = DATA["track_length"]
NONE = -1


class Direction(IntEnum):
    """Also a rotation: the way that a cannon points after so many clockwise turns (GT-7)."""

    FRONT = 0
    RIGHT = 1
    REAR = 2
    LEFT = 3


class Kind(IntEnum):
    CABIN = 0
    BATTERY = 1
    HOLD = 2
    SPECIAL_HOLD = 3
    ENGINE = 4
    DOUBLE_ENGINE = 5
    CANNON = 6
    DOUBLE_CANNON = 7
    SHIELD = 8
    SUPPORT_PURPLE = 9
    SUPPORT_BROWN = 10
    STRUCTURE = 11
    START_CABIN = 12


class Alien(IntEnum):
    """In the order of the life supports among the kinds."""

    PURPLE = 0
    BROWN = 1


class Occupant(IntEnum):
    """What a battery or a cabin holds."""

    CHARGE = 0
    HUMAN = 1
    PURPLE_ALIEN = 2
    BROWN_ALIEN = 3


class Good(IntEnum):
    """From the most valuable down."""

    RED = 0
    YELLOW = 1
    GREEN = 2
    BLUE = 3


DIRECTIONS, KINDS, ALIENS, COLOURS = len(Direction), len(Kind), len(Alien), len(Good)
DIRECTION_NAMES = tuple(direction.name.lower() for direction in Direction)
ALIEN_NAMES = tuple(alien.name.lower() for alien in Alien)
OCCUPANT_NAMES = tuple(occupant.name.lower().replace("_", " ") for occupant in Occupant)
GOOD_NAMES = tuple(good.name.lower() for good in Good)
KIND_NAMES = tuple(
    f"{kind.name.partition('_')[2].lower()} life support"
    if kind.name.startswith("SUPPORT")
    else kind.name.lower().replace("_", " ")
    for kind in Kind
)

_KINDS = [Kind[tile["kind"].upper()] for tile in DATA["tiles"]]
TILES = len(_KINDS)
WAREHOUSE = _KINDS.index(Kind.START_CABIN)  # the start cabins follow the warehouse tiles
KIND = table(_KINDS)
CAPACITY = table([tile["cap"] for tile in DATA["tiles"]])
MAX_CAPACITY = int(max(CAPACITY))

_HOLDS = [tile for tile, kind in enumerate(_KINDS) if kind in (Kind.HOLD, Kind.SPECIAL_HOLD)]
HOLDS = len(_HOLDS)
HOLD_NUMBER = table([_HOLDS.index(tile) if tile in _HOLDS else NONE for tile in range(TILES)])

# A set of warehouse tiles is too large for one integer, so it is an array of several.
TILE_WORDS = 4
WORD_TILES = WAREHOUSE // TILE_WORDS

PRICE = table([good["price"] for good in DATA["goods"]])
BANK = table([good["bank"] for good in DATA["goods"]])
MAX_GOODS = int(max(BANK))

# These four are indexed by the round's number less one.
PILE_LEVELS = table([row["pile"] for row in DATA["rounds"]])
START_GAP = table([row["start_gap"] for row in DATA["rounds"]])
ARRIVAL = table([row["arrival"] for row in DATA["rounds"]])
PRETTIEST = table([row["prettiest"] for row in DATA["rounds"]])


@rule
def opposite(direction: int) -> int:
    return direction ^ Direction.REAR


def members_of(members: int) -> list[int]:
    """The members of a bit set, for uncompiled code."""
    return [member for member in range(int(members).bit_length()) if has(members, member)]


def tile_name(tile: int) -> str:
    """Name a tile by its kind and its place in the data file, as "battery 16"."""
    return f"{KIND_NAMES[KIND[tile]]} {tile}"
