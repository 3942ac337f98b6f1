"""The whole state of a match."""

from enum import IntEnum

from ..core import Array, GameState, Record, Stream, bit_set, field
from .components import COLONY_DICE, DICE, NOBODY, ROLES, SEATS, SYMBOL
from .options import StoredOptions

ALL_CREDITS = SEATS * 100
ALL_POINTS = 3000


class Phase(IntEnum):
    ROLLING = 0
    LIIR = 1
    HIVER = 2
    OVER = 3


class Luck(Record):
    starter: Stream = field("who starts each round")
    dice: Array[Stream] = field("each seat's rolls", shape=SEATS)


class Turn(Record):
    """The dice on the table."""

    faces: Array[int] = field("what each die shows", 1, SYMBOL, DICE)
    roles: Array[int] = field("the die in each filled role", 0, DICE - 1, ROLES)
    kept: int = field("roles filled", 0, ROLES)
    rolls: int = field("rolls used", 1, 4)
    bonus: bool = field("a roll was made with SolForce in force (EAF-15)")


class Result(Record):
    """A player's part in the present round."""

    playing: bool = field("has not had to sit the round out")
    finished: bool = field("has had a turn")
    qualified: bool = field("filled all three roles")
    powers: int = bit_set("the powers that apply, after Tarka and Zuul", DICE)
    colonies: Array[int] = field("each colony die's worth; 0 once stolen", 0, 5, COLONY_DICE)
    gained: int = field("points stolen from others", 0, 10)
    lost: int = field("points stolen by others", 0, 15)
    claim: int = field("the seat on which a Hiver claim waits", NOBODY, SEATS - 1)


class Player(Record):
    total: int = field("round wins, credits, or points in solitaire", 0, ALL_POINTS)
    has_acted: bool = field("has made a decision in this match")
    result: Result = field("this round so far")


class State(GameState):
    options: StoredOptions = field("the options")
    luck: Luck = field("the generators")
    phase: int = field("a Phase", 0, max(Phase))
    round_number: int = field("counted from 1", 1, 100)
    starter: int = field("the seat that began this round", 0, SEATS - 1)
    current: int = field("the seat whose turn it is", 0, SEATS - 1)
    pot: int = field("credits in the pot", 0, ALL_CREDITS)
    turn: Turn = field("the current player's dice")
    players: Array[Player] = field("by seat", shape=SEATS)
