"""What a seat knows, with the figures that a careful player works out (SF-64, SF-65)."""

import numpy as np

from ..core import Array, ViewRecord, field
from .board import BASES, DOCKS_PER_BASE, POINT_XY, SITES
from .components import (
    CARDS,
    MAX_OWED_SHIPS,
    MAX_SPEED,
    MAX_TRADE_CARDS,
    RESOURCES,
    SEATS,
    TRANSPORTS,
    UPGRADES,
)
from .options import FULL_GAME, MAX_OFFERS, MAX_TURNS
from .programs import ENCOUNTERS, PROMPTS
from .rules.building import PORT_SLOTS
from .state import Phase

FAR = 30
MAX_CARDS, MAX_HAND, MAX_INCOME, MAX_TURNS_SHOWN = 10, 20, 24, 200
WIDTH, HEIGHT = (int(most) for most in np.asarray(POINT_XY).max(axis=0))
_PHASES = len(Phase)


class SiteView(ViewRecord):
    mine: int = field("holds the viewer's settlement")
    taken: int = field("holds another's, or a neutral piece")
    spaceport: int = field("holds a player's spaceport")
    pips: Array[int] = field("throws in 36 that each planet yields on; a guess if unseen", 0, 5, 2)
    unseen: int = field("chits here that the viewer has not seen", 0, 2)
    risky: int = field("one of them is of group C, and may be a hazard")
    cannons: int = field("further cannons that a lair seen here calls for", 0, 6)
    rings: int = field("further cargo rings that an ice planet seen here calls for", 0, 4)
    hazard: int = field("the viewer has seen a hazard here")
    open: int = field("is vacant, with room in its system")
    distance: int = field("from the ship in flight, or else the viewer's nearest spaceport", 0, FAR)
    rival: int = field("30 less the distance of the nearest rival colony ship", 0, FAR)


class BaseView(ViewRecord):
    docked: int = field("outposts here", 0, DOCKS_PER_BASE)
    mine: int = field("the viewer's outposts here", 0, DOCKS_PER_BASE)
    chip: int = field("the viewer holds the chip")
    to_win: int = field("further outposts that would win the viewer the chip; 0 if none can", 0, 3)
    rings: int = field("further cargo rings that the next dock calls for", 0, DOCKS_PER_BASE)
    distance: int = field("to the next dock, measured as for sites", 0, FAR)
    rival: int = field("30 less the distance of the nearest rival trade ship", 0, FAR)


class PlaceView(ViewRecord):
    x: int = field("the column, from the west", 0, WIDTH)
    y: int = field("the row, from home", 0, HEIGHT)


class ShipView(ViewRecord):
    kind: Array[int] = field("colony ship or trade ship, one-hot; zeros if in stock", shape=2)
    waiting: int = field("has yet to fly in the viewer's flight phase")
    place: PlaceView = field("where it stands")


class PortView(ViewRecord):
    vacant: int = field("a ship can be launched here")
    place: PlaceView = field("where it lies")


class SeatView(ViewRecord):
    active: int = field("it is this seat's turn")
    points: int = field("victory points", 0, FULL_GAME)
    odd_fame: int = field("one more fame ring makes a point")
    fame: int = field("fame rings", 0, 12)
    cards: int = field("the size of the hand", 0, MAX_HAND)
    known: Array[int] = field("cards that the table knows it holds", 0, MAX_CARDS, RESOURCES)
    income: Array[int] = field("its settlements' pips", 0, MAX_INCOME, RESOURCES)
    upgrades: Array[int] = field("drives, cannons and cargo rings, without bonuses", 0, 6, UPGRADES)
    ships: Array[int] = field("colony ships and trade ships on the board", 0, TRANSPORTS, 2)
    gives: Array[int] = field("what its offer or reply hands over", 0, MAX_TRADE_CARDS, RESOURCES)
    gets: Array[int] = field("what its offer or reply receives", 0, MAX_TRADE_CARDS, RESOURCES)


class View(ViewRecord):
    phase: Array[int] = field("the Phase, one-hot", shape=_PHASES)
    hand: Array[int] = field("the viewer's cards", 0, MAX_CARDS, RESOURCES)
    rates: Array[int] = field("what the bank asks of the viewer for a card", 1, 3, RESOURCES)
    bank: Array[int] = field("the open piles", 0, MAX_CARDS, RESOURCES)
    spare_room: int = field("cards that the viewer could add before a seven costs half", -5, 12)
    drives: int = field("the viewer's total drives", 0, 11)
    cannons: int = field("the viewer's total cannons", 0, 11)
    stock: Array[int] = field("its colonies, outposts and spaceport rings left", 0, 9, 3)
    owed_ships: int = field("free trade ships that it is owed", 0, MAX_OWED_SHIPS)
    fame_for_sale: int = field("it holds Buy fame, and has not used it in this turn")
    owed: int = field("cards yet to pay or take in this decision", 0, 8)
    offers_left: int = field("negotiations that may yet be opened in this turn", 0, MAX_OFFERS)
    refused: Array[int] = field("this turn's fruitless offers for each resource", 0, 3, RESOURCES)
    seats: Array[SeatView] = field("the viewer, then leftwards; zeros if absent", shape=SEATS)
    sites: Array[SiteView] = field("by site", shape=SITES)
    bases: Array[BaseView] = field("by base", shape=BASES)
    fleet: Array[ShipView] = field("the viewer's ships, by transport", shape=TRANSPORTS)
    ports: Array[PortView] = field("its port points, while it launches a ship", shape=PORT_SLOTS)
    ship: ShipView = field("the ship that is flying, jumping or being launched")
    steps: int = field("steps that it has left", 0, MAX_SPEED)
    base_speed: int = field("from this turn's shake", 0, 5)
    friends: Array[int] = field("the viewer's friendship cards", shape=CARDS)
    gone: Array[int] = field("friendship cards that anyone holds", shape=CARDS)
    prompt: Array[int] = field("the encounter's question, one-hot", shape=PROMPTS)
    paid: int = field("cards paid in this encounter", 0, 3)
    used: Array[int] = field("encounter cards on the discard pile", shape=ENCOUNTERS)
    supply: int = field("cards in the supply deck", 0, 60)
    turns: int = field("player turns completed", 0, MAX_TURNS_SHOWN)
    turns_left: int = field("player turns before the cut-off", 0, MAX_TURNS_SHOWN)
    players: int = field("the option", 3, SEATS)
    setup: int = field("1 for `experienced`")
    fast: int = field("the option")
    beads: int = field("the option", 4, 5)
    max_offers: int = field("the option", 0, MAX_OFFERS)
    max_trade_cards: int = field("the option", 1, MAX_TRADE_CARDS)
    max_turns: int = field("the option", 1, MAX_TURNS)
    target_points: int = field("the option", 5, FULL_GAME)
