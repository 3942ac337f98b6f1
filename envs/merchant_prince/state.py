"""The whole state of a game.

Planning writes only to the planner's own `Secrets`. Everything else stands still until the last
plan is sealed, so whatever is made from it cannot betray a plan.
"""

from enum import IntEnum

from ..core import Array, GameState, Record, Stream, field
from .components import (
    CATEGORIES,
    COPIES,
    HAND,
    MAX_HITS,
    PROFIT_CARDS,
    SEATS,
    SHIP_CARDS,
    VALUES,
    WORLDS,
    ZONES,
)
from .options import MAX_RUIN_DEBT, MAX_TURNS, StoredOptions

WORST_BILL = MAX_HITS + ZONES - 1
ALL_OF_A_VALUE = SEATS * int(max(PROFIT_CARDS))
BEST_HOLD = COPIES * VALUES
BEST_INCOME = BEST_HOLD + COPIES * (ZONES + 1)


class Phase(IntEnum):
    """Where one seat stands. Each has its own, and none sees another's."""

    PLANNING = 0
    DISCARDING = 1
    WAITING = 2
    OVER = 3


class Order(IntEnum):
    """What closes a plan (MP-19)."""

    NONE = 0
    STAY = 1
    HOME = 2
    TRADE = 3
    RAID = 4


class Luck(Record):
    dock: Stream = field("the dock order")
    ship_cards: Array[Stream] = field("each seat's draws from its ship deck", shape=SEATS)
    charters: Array[Stream] = field("each seat's charters", shape=SEATS)
    cargo: Array[Stream] = field("each seat's loading", shape=SEATS)


class ProfitDeck(Record):
    cards: Array[int] = field("cards worth 1, 2 and 3", 0, ALL_OF_A_VALUE, VALUES)


class Report(Record):
    """A player's part in the last turn to be revealed."""

    order: int = field("an Order; none before the first turn and after ruin", 0, max(Order))
    zone: int = field("where the ship spent the turn; 0 is home", 0, ZONES)
    bought: Array[int] = field("cards installed, by category", 0, COPIES, CATEGORIES)
    income: int = field("points from local trade, charters or a sale", 0, BEST_INCOME)
    fought: bool = field("was in a battle")
    enemy: int = field("the other seat in that battle", 0, SEATS - 1)
    hits: int = field("hits scored in it", 0, MAX_HITS)
    loot: int = field("points of cargo plundered in it", 0, BEST_HOLD)
    bill: int = field("wear and damage, before engineers (MP-21)", 0, WORST_BILL)


class Player(Record):
    """What everyone knows of a player."""

    ship: Array[int] = field("installed cards, by category", 0, COPIES, CATEGORIES)
    pile: Array[int] = field("cash, in cards worth 1, 2 and 3", 0, ALL_OF_A_VALUE, VALUES)
    hold: Array[int] = field("cargo, in cards worth 1, 2 and 3", 0, COPIES, VALUES)
    debt: int = field("points owed", 0, MAX_RUIN_DEBT - 1 + WORST_BILL)
    zone: int = field("where the ship is; 0 is home", 0, ZONES)
    raider: bool = field("is in that zone as a raider")
    ruined_on: int = field("the turn of ruin; 0 while in the game", 0, MAX_TURNS)
    hand_size: int = field("cards in hand before planning", 0, HAND)
    deck_size: int = field("cards in the ship deck before planning", 0, SHIP_CARDS)
    discarded: int = field("cards in the discard pile before planning", 0, SHIP_CARDS)
    voyages: int = field("TRADE orders so far", 0, MAX_TURNS)
    raids: int = field("RAID orders so far", 0, MAX_TURNS)
    report: Report = field("the last turn")


class Plan(Record):
    """This turn's choices so far."""

    ship: Array[int] = field("installed cards with the purchases", 0, COPIES, CATEGORIES)
    spent: int = field("cards bought", 0, SHIP_CARDS)
    swapped: bool = field("has drawn a card to swap")
    discarding: bool = field("has yet to discard for it")
    order: int = field("an Order; any but none seals the plan", 0, max(Order))
    zone: int = field("where a TRADE or RAID is bound", 0, ZONES)


class Secrets(Record):
    """What only its owner knows."""

    deck: Array[int] = field("the ship deck, by category", 0, COPIES, CATEGORIES)
    hand: Array[int] = field("the hand, by category", 0, COPIES, CATEGORIES)
    discards: Array[int] = field("the discard pile, by category", 0, COPIES, CATEGORIES)
    charters: Array[int] = field("this turn's charters, by zone", 0, int(max(WORLDS)), ZONES)
    plan: Plan = field("the sealed plan")


class State(GameState):
    options: StoredOptions = field("the options")
    luck: Luck = field("the generators")
    turn: int = field("counted from 1", 1, MAX_TURNS)
    ended: bool = field("the game has ended")
    current: int = field("the seat to ask next, which no seat is shown", 0, SEATS - 1)
    docked: int = field("players in this turn's dock order", 2, SEATS)
    dock: Array[int] = field("their seats, in that order", 0, SEATS - 1, SEATS)
    profit_decks: Array[ProfitDeck] = field("by seat; a shared one is the first", shape=SEATS)
    players: Array[Player] = field("by seat", shape=SEATS)
    secrets: Array[Secrets] = field("by seat", shape=SEATS)
