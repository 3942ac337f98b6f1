"""Names for the things of the game, shared by the log, the text and the picture."""

from ...core import Array, Words, counted, seat_name
from ...utils.text import seats_words
from ..components import CARD_NAMES, HOMEWORLD, VALUES
from ..state import Order, Report, State

EFFECTS = (
    "dodges one missile",
    "one more charter from next turn",
    "adds a hit to a weapon that gets through",
    "takes 1 off each turn's bill",
    "adds 1 to a card's sale, and beats competition",
    "loads one more card a turn",
    "catches or escapes on the way home",
    "opens the next zone, up to 3",
    "holds one more card",
    "absorbs one hit",
    "one hit, attacking or defending",
    "two hits, attacking only",
    "blocks two lasers",
)


def ship_words(cards: Array[int]) -> str:
    """Ship cards, as "1 pilot, 2 laser"."""
    named = zip(cards, CARD_NAMES, strict=True)
    return ", ".join(f"{copies} {name}" for copies, name in named if copies) or "nothing"


def values_of(cards: Array[int]) -> list[int]:
    """The value of each profit card, highest first."""
    return [value for value in range(VALUES, 0, -1) for _ in range(cards[value - 1])]


def hold_words(hold: Array[int]) -> str:
    values = values_of(hold)
    return f"cargo worth {' + '.join(map(str, values))}" if values else "no cargo"


def profit_words(cards: Array[int]) -> str:
    return f"{counted(cards[0], 'one')}, {counted(cards[1], 'two')}, {counted(cards[2], 'three')}"


def place_words(zone: int) -> str:
    return "at home" if zone == HOMEWORLD else f"in zone {zone}"


def order_words(report: Report) -> str:
    return {
        Order.STAY: f"stays {place_words(report.zone)}",
        Order.HOME: f"heads home from zone {report.zone}",
        Order.TRADE: f"trades in zone {report.zone}",
        Order.RAID: f"raids zone {report.zone}",
    }[Order(report.order)]


def dock_words(state: State) -> str:
    return ", ".join(seat_name(state.dock[place]) for place in range(state.docked))


def zones_words(charters: Array[int]) -> str:
    """A zone for each charter, as "zone 1, zone 1, zone 3"."""
    return ", ".join(f"zone {zone}" for zone, count in enumerate(charters, 1) for _ in range(count))


WORDS: Words = {
    "points": lambda points: counted(points, "point"),
    "cards": lambda cards: counted(cards, "card"),
    "ship": ship_words,
    "hold": hold_words,
    "order": order_words,
    "dock": dock_words,
    "seats": seats_words,
    "zones": zones_words,
}
