"""The whole state of a game."""

from enum import IntEnum

from ..core import Array, GameState, Record, Stream, bit_set, field
from .board import BASES, DOCKS, FACES, PLANETS, POINTS, SITES, SYSTEMS
from .components import (
    CARDS,
    CARDS_EACH,
    FAME_RINGS,
    MAX_OWED_SHIPS,
    MAX_SPEED,
    MAX_TRADE_CARDS,
    NOBODY,
    RESOURCES,
    SEATS,
    TRANSPORTS,
    UPGRADES,
)
from .options import MAX_OFFERS, MAX_TURNS, StoredOptions
from .programs import BRANCHES, ENCOUNTERS, NODES

PLACEMENT_ROUNDS = 3
MAX_CANNONS, MAX_RINGS = 6, 5


class Phase(IntEnum):
    """The pending decision (SF-66)."""

    PLACE = 0
    FIRST_SHIP = 1
    LAUNCH = 2
    DISCARD = 3
    THEFT = 4
    RELIEF = 5
    MAIN = 6
    AID = 7
    OFFER = 8
    REPLY = 9
    COUNTER = 10
    CLOSE = 11
    GIFT = 12
    QUESTION = 13
    PAY = 14
    TAKE = 15
    COLLECT = 16
    UPGRADE = 17
    SCRAP = 18
    JUMP = 19
    AIM = 20
    NEXT_SHIP = 21
    FLY = 22
    BEFRIEND = 23
    OVER = 24


class Next(IntEnum):
    """What a rule leaves to be done. Rules cannot recurse, so `play.py` does it for them."""

    ASK = 0  # a decision is pending
    RESUME = 1  # go on with the set-up, the encounter, the flights or the trading
    TURN = 2
    TRIBUTE = 3
    EARTH = 4
    SHAKE = 5


class Luck(Record):
    setup: Stream = field("the starting seat and the chits")
    reserve: Stream = field("chits that replace hazards")
    dice: Stream = field("production rolls")
    supply: Array[Stream] = field("each seat's draws from the supply deck", shape=SEATS)
    theft: Array[Stream] = field("the cards that each seat steals", shape=SEATS)
    speed: Array[Stream] = field("each seat's shakes for flight", shape=SEATS)
    contest: Array[Stream] = field("the shakes in each seat's encounters", shape=SEATS)
    encounter: Array[Stream] = field("each seat's encounter cards", shape=SEATS)


class Ship(Record):
    """A transport. While it flies, `point` stays where the flight began."""

    launched: bool = field("is on the board")
    kind: int = field("an Item: colony ship or trade ship")
    point: int = field("where it stands", 0, POINTS - 1)


class Player(Record):
    hand: Array[int] = field("cards of each resource", 0, CARDS_EACH, RESOURCES)
    known: Array[int] = field("how many of them the table can be sure of", 0, CARDS_EACH, RESOURCES)
    income: Array[int] = field("its settlements' pips for each resource", 0, 60, RESOURCES)
    upgrades: Array[int] = field("drives, cannons and cargo rings", 0, 6, UPGRADES)
    fame: int = field("fame rings", 0, FAME_RINGS)
    owed_ships: int = field("free trade ships yet to be placed", 0, MAX_OWED_SHIPS)
    ships: Array[Ship] = field("by transport", shape=TRANSPORTS)
    sites: int = bit_set("its settlements", SITES)
    docks: int = bit_set("its outposts", DOCKS)
    chips: int = bit_set("its friendship chips", BASES)
    cards: int = bit_set("its friendship cards", CARDS)
    hazards: int = bit_set("the faces of the hazard chits that it keeps", FACES)
    seen: int = bit_set("planets that its ships have touched", PLANETS)


class Deal(Record):
    """A deal from the side of the player who names it or accepts it."""

    gives: Array[int] = field("cards handed over", 0, MAX_TRADE_CARDS, RESOURCES)
    gets: Array[int] = field("cards received", 0, MAX_TRADE_CARDS, RESOURCES)


class Talks(Record):
    """The negotiation under way."""

    deals: Array[Deal] = field("the offer, and each rival's reply; empty to decline", shape=SEATS)


class Encounter(Record):
    card: int = field("the card being read, from 0; secret", 0, ENCOUNTERS - 1)
    node: int = field("what has been read of it; 0 if there is none", 0, NODES - 1)
    branch: int = field("the answer or the result at that node", 0, BRANCHES - 1)
    paid: Array[int] = field("cards paid in this encounter", 0, 3, RESOURCES)
    taken: Array[int] = field("cards chosen from the bank in it", 0, 2, RESOURCES)


class Flight(Record):
    """The ship that is flying, or whose jump is being aimed."""

    transport: int = field("which ship", 0, TRANSPORTS - 1)
    point: int = field("where it has got to", 0, POINTS - 1)
    steps: int = field("steps left", 0, MAX_SPEED)


class Turn(Record):
    roll: int = field("the dice; 0 in the set-up", 0, 12)
    offers: int = field("negotiations opened", 0, MAX_OFFERS)
    refused: Array[int] = field("fruitless offers for each resource", 0, MAX_OFFERS, RESOURCES)
    bought_fame: bool = field("Buy fame is used")
    used_goods_rate: bool = field("the 1-card goods rate is used")
    aided: int = bit_set("seats that Aid has taken from", SEATS)
    launching: int = field("the kind of ship that awaits a port point")
    base_speed: int = field("from the shake; 0 before it", 0, 5)
    flown: int = bit_set("transports that have flown or are grounded", TRANSPORTS)


class State(GameState):
    options: StoredOptions = field("the options")
    luck: Luck = field("the generators")
    phase: int = field("a Phase", 0, max(Phase))
    active: int = field("the seat whose turn it is", 0, SEATS - 1)
    current: int = field("the seat that decides", 0, SEATS - 1)
    starter: int = field("the seat that plays first", 0, SEATS - 1)
    winner: int = field("the seat that has won", NOBODY, SEATS - 1)
    turns: int = field("player turns completed", 0, MAX_TURNS)
    placements: int = field("set-up placements yet to finish", 0, PLACEMENT_ROUNDS * SEATS)
    waiting: int = bit_set("seats yet to discard, reply, give or scrap", SEATS)
    owed: int = field("cards that the deciding seat has yet to pay or take", 0, 50)
    bank: Array[int] = field("the open piles", 0, CARDS_EACH, RESOURCES)
    supply: Array[int] = field("the supply deck; secret", 0, 12, RESOURCES)
    shuffled: Array[int] = field("the supply deck as it was last made up", 0, 12, RESOURCES)
    chits: Array[int] = field("the face on each planet", 0, FACES - 1, PLANETS)
    reserve: Array[int] = field("reserve chits left, by face", 0, 2, FACES)
    face_up: int = bit_set("planets whose chit is public", PLANETS)
    cleared: int = bit_set("planets whose hazard was replaced", PLANETS)
    withstood_cannons: Array[int] = field(
        "the most cannons that each system's C chit has outlasted", 0, MAX_CANNONS, SYSTEMS
    )
    withstood_rings: Array[int] = field("the same for cargo rings", 0, MAX_RINGS, SYSTEMS)
    settled: int = bit_set("occupied sites, neutral ones too", SITES)
    spaceports: int = bit_set("sites with a player's spaceport", SITES)
    docked: Array[int] = field("outposts at each base", 0, 5, BASES)
    discards: int = bit_set("encounter cards used since the last shuffle", ENCOUNTERS)
    turn: Turn = field("the active player's turn so far")
    talks: Talks = field("the negotiation under way")
    encounter: Encounter = field("the encounter under way")
    flight: Flight = field("the flight under way")
    players: Array[Player] = field("by seat", shape=SEATS)
