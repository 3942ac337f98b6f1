"""Resources, pieces, costs, beads and friendship cards (SF-3, SF-4, SF-28, SF-34, SF-48)."""

from enum import IntEnum

from ..core import table

SEATS = 4
NOBODY = -1
CARDS_EACH = 20
FAME_RINGS = 40
COLONIES, OUTPOSTS, SPACEPORTS, TRANSPORTS = 9, 7, 3, 3
MAX_OWED_SHIPS = 3
MAX_TRADE_CARDS = 3
MAX_SPEED = 16


class Resource(IntEnum):
    ORE = 0
    FUEL = 1
    CARBON = 2
    FOOD = 3
    GOODS = 4


RESOURCE_NAMES = tuple(resource.name.lower() for resource in Resource)
RESOURCES = len(Resource)


class Item(IntEnum):
    """What can be built. A ship's kind is one of the first two."""

    COLONY_SHIP = 0
    TRADE_SHIP = 1
    SPACEPORT = 2
    DRIVE = 3
    CANNON = 4
    CARGO_RING = 5


ITEM_NAMES = tuple(item.name.lower().replace("_", " ") for item in Item)
ITEMS = len(Item)
COST = table(
    [
        (1, 1, 1, 1, 0),
        (1, 1, 0, 0, 2),
        (0, 0, 3, 2, 0),
        (0, 2, 0, 0, 0),
        (0, 0, 2, 0, 0),
        (2, 0, 0, 0, 0),
    ]
)


class Upgrade(IntEnum):
    """Upgrade `u` is the item `Item.DRIVE + u`."""

    DRIVE = 0
    CANNON = 1
    CARGO_RING = 2


UPGRADE_NAMES = ITEM_NAMES[Item.DRIVE :]
UPGRADES = len(Upgrade)
UPGRADE_LIMIT = table([6, 6, 5])

BEAD_NAMES = ("black", "blue", "yellow", "red")
BLACK = 0
# A bead's worth is also its colour. The fifth is in play only with `beads=5`.
BEADS = table([0, 1, 2, 3, 2])


class Card(IntEnum):
    """Friendship cards. Harvest and Rate are each the first of five, one for each resource."""

    HARVEST = 0
    RATE = 5
    LOW_TRIBUTE = 10
    BUY_FAME = 11
    BUY_FAME_TOO = 12
    AID = 13
    RELIEF = 14
    DRIVES = 15
    CANNONS = 16
    BOTH = 17


RACE_NAMES = ("Green Folk", "Merchants", "Diplomats", "Scientists")
CARDS_PER_RACE = 5
CARD_NAMES = (
    *(f"Harvest {resource}" for resource in RESOURCE_NAMES),
    *(f"Rate {resource}" for resource in RESOURCE_NAMES),
    *("Low tribute", "Buy fame A", "Buy fame B", "Aid", "Relief"),
    *("Drives", "Cannons", "Both A", "Both B", "Both C"),
)
CARDS = len(CARD_NAMES)
