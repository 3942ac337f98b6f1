"""The actions. Seats are counted leftwards from the actor."""

from ..core import ActionBlocks, block, table
from .board import DIRECTION_NAMES, HOME_SITES, SITES
from .components import (
    CARD_NAMES,
    ITEM_NAMES,
    RACE_NAMES,
    RESOURCE_NAMES,
    RESOURCES,
    SEATS,
    TRANSPORTS,
    UPGRADE_NAMES,
    Item,
)

_RIVALS = range(1, SEATS)
_PAIRS = [(paid, got) for paid in range(RESOURCES) for got in range(RESOURCES) if paid != got]
BANK_PAYS, BANK_GETS = (table(column) for column in zip(*_PAIRS, strict=True))
BANK_TRADES = len(_PAIRS)
PORT_SIDES = ("south", "north")


class Actions(ActionBlocks):
    COLONY = block(
        "place a starting colony on a home site",
        *(f"colony on site {n}" for n in range(HOME_SITES)),
    )
    SPACEPORT = block(
        "build a spaceport on a colony, or place the starting one",
        *(f"spaceport on site {n}" for n in range(SITES)),
    )
    SHIP = block(
        "build a ship, or pick the starting one",
        *(f"build {name}" for name in ITEM_NAMES[: Item.SPACEPORT]),
    )
    LAUNCH = block(
        "put the new ship on a port point; a player's spaceports count in site order",
        *(f"launch {side} of {nth} port" for nth in ("1st", "2nd", "3rd") for side in PORT_SIDES),
    )
    UPGRADE = block("buy an upgrade, or pick a free one", *(f"add {u}" for u in UPGRADE_NAMES))
    SCRAP = block("lose an upgrade", *(f"scrap {name}" for name in UPGRADE_NAMES))
    BANK = block(
        "trade with the bank at the best rate",
        *(f"bank {RESOURCE_NAMES[paid]} for {RESOURCE_NAMES[got]}" for paid, got in _PAIRS),
    )
    BUY_FAME = block("pay 1 goods for a fame ring (Diplomats)", "buy fame")
    AID = block("take a card from a leader (Diplomats)", *(f"aid from +{n}" for n in _RIVALS))
    END = block("end trading and building, and go on to the flights", "end trading")
    OFFER = block(
        "add a card to give; the first opens an offer or a counter-offer",
        *(f"offer {name}" for name in RESOURCE_NAMES),
    )
    REQUEST = block(
        "add a card to get, after those to give", *(f"request {name}" for name in RESOURCE_NAMES)
    )
    PROPOSE = block("put the deal to the table as it stands", "propose")
    ACCEPT = block("accept the offer", "accept")
    DECLINE = block("refuse the offer, all the replies, or a jump", "decline")
    CONFIRM = block("close the deal with a rival", *(f"confirm +{n}" for n in _RIVALS))
    ROB = block("steal a card after a seven", *(f"rob +{n}" for n in _RIVALS))
    PAY = block("discard, pay or hand over a card", *(f"pay {name}" for name in RESOURCE_NAMES))
    TAKE = block("take a card from the bank", *(f"take {name}" for name in RESOURCE_NAMES))
    GIFT = block("name the size of a gift", *(f"give {n}" for n in range(4)))
    ANSWER = block("answer an encounter's question", "yes", "no")
    FLY = block("pick the ship to fly next", *(f"fly ship {n + 1}" for n in range(TRANSPORTS)))
    STEP = block("fly one step, or move a jump's aim", *(f"step {d}" for d in DIRECTION_NAMES))
    TO_SITE = block(
        "fly a shortest path as far as is legal, or aim a jump",
        *(f"head for site {n}" for n in range(SITES)),
    )
    TO_BASE = block(
        "the same for a base's next empty dock", *(f"head for {race}" for race in RACE_NAMES)
    )
    STOP = block("end the flight", "stop")
    FOUND = block("end the flight with a colony or an outpost", "found")
    LAND = block("jump to the point aimed at", "land")
    BEFRIEND = block("pick a friendship card", *(f"pick {name}" for name in CARD_NAMES))


BLOCK = Actions.starts()
ACTION_COUNT = len(BLOCK)
