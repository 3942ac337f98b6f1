"""The options, as users give them and as the state holds them (SF-2)."""

from enum import IntEnum
from typing import Literal

from pydantic import Field

from ..core import GameOptions, Record, field
from .components import MAX_TRADE_CARDS, SEATS

MAX_OFFERS = 10
MAX_TURNS = 10_000
FULL_GAME = 15


class Setup(IntEnum):
    BEGINNER = 0
    EXPERIENCED = 1


class Options(GameOptions):
    players: int = Field(default=4, ge=3, le=SEATS, description="seats at the table")
    setup: Literal["beginner", "experienced"] = Field(
        default="beginner", description="fixed or chosen starting places (SF-11, SF-12)"
    )
    fast: bool = Field(default=False, description="Earth sends 2 cards up to 6 points (SF-20)")
    beads: int = Field(default=4, ge=4, le=5, description="5 adds a second yellow bead (SF-34)")
    max_offers: int = Field(
        default=3, ge=0, le=MAX_OFFERS, description="offers a turn; 0 forbids deals (SF-27)"
    )
    max_trade_cards: int = Field(
        default=3, ge=1, le=MAX_TRADE_CARDS, description="cards on each side of a deal (SF-25)"
    )
    max_turns: int = Field(
        default=1000, ge=1, le=MAX_TURNS, description="player turns before a cut-off (SF-63)"
    )
    target_points: int = Field(
        default=FULL_GAME, ge=5, le=FULL_GAME, description="points that win (SF-62)"
    )


class StoredOptions(Record):
    setup: int = field("a Setup")
    fast: bool = field("Earth sends 2 cards up to 6 points")
    beads: int = field("beads in a mothership", 4, 5)
    max_offers: int = field("negotiations a turn", 0, MAX_OFFERS)
    max_trade_cards: int = field("cards on each side of a deal", 1, MAX_TRADE_CARDS)
    max_turns: int = field("player turns before a cut-off", 1, MAX_TURNS)
    target_points: int = field("points that win", 5, FULL_GAME)
