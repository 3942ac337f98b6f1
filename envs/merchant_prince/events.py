"""What the rules announce. A plan makes no public event until all plans are sealed."""

from ..core import SEAT, SET, EventKinds, event, numbers, private_event
from .components import CARD_NAMES, CATEGORIES, SEATS, VALUES, ZONES
from .state import Order

_ORDERS = tuple(order.name.lower() for order in Order)
_SHIP_CARDS, _PROFIT_CARDS = numbers(CATEGORIES), numbers(VALUES)


class Events(EventKinds):
    TURN = event(
        "Turn {turn}; the dock order is {:dock}", turn=int, docked=int, dock=numbers(SEATS)
    )
    HAND = private_event("{seat} is dealt {cards:ship}", cards=_SHIP_CARDS)
    CHARTERS = private_event("{seat} has charters for {zones:zones}", zones=numbers(ZONES))
    DRAW = private_event("{seat} draws {card}", card=CARD_NAMES)
    SWAP = event("{seat} swaps a card")
    BUY = event("{seat} buys {cards:ship}", cards=_SHIP_CARDS)
    ORDER = event("{seat} {:order}", order=_ORDERS, zone=int)
    PAY = event("{seat} pays {points:points}", points=int, fee=int)
    LOCAL_TRADE = event("{seat} earns {points:points} by local trade", points=int)
    CHARTER_TRADE = event("{seat} earns {points:points} from charters", points=int)
    LOAD = event("{seat} loads {count:cards} and holds {hold:hold}", count=int, hold=_PROFIT_CARDS)
    NO_PREY = event("{seat} finds no ship to attack")
    ATTACK = event(
        "{seat} attacks {victim}: hits {scored} to {suffered}",
        victim=SEAT,
        scored=int,
        suffered=int,
    )
    PLUNDER = event("{seat} plunders {hold:hold}", victim=SEAT, points=int, hold=_PROFIT_CARDS)
    COMPETITION = event("{seat} meets competition from zone {zone}", zone=int)
    SALE = event("{seat} sells {count:cards} for {points:points}", count=int, points=int)
    REPAIRS = event("{seat} is billed {points:points} for repairs", points=int)
    SETTLE = event("{seat} pays {points:points} and owes {debt}", points=int, debt=int)
    RUIN = event("{seat} is ruined")
    END = event("The game is over, won by {winners:seats}", winners=SET)
