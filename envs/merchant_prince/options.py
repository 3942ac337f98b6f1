"""The options, as users give them and as the state holds them."""

from typing import Self

from pydantic import Field, model_validator

from ..core import GameOptions, Record, field
from .components import SEATS

MAX_TARGET, MAX_TURNS, MAX_RUIN_DEBT = 90, 200, 50
_TARGET, _SHARED_TARGETS = 50, 72


class Options(GameOptions):
    players: int = Field(default=2, ge=2, le=SEATS, description="ships in the game (MP-1)")
    shared_profit_deck: bool = Field(
        default=False, description="one profit deck serves everyone (MP-4)"
    )
    recycle_discards: bool = Field(
        default=False, description="discards refill an empty ship deck (MP-15)"
    )
    local_trade_home_only: bool = Field(
        default=False, description="staying earns a point only at home (MP-22)"
    )
    target: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TARGET,
        description="wealth that ends the game: 50, or 72 // players with a shared deck (MP-34)",
    )
    max_turns: int = Field(
        default=40, ge=1, le=MAX_TURNS, description="the richest wins after this turn (MP-34)"
    )
    ruin_debt: int = Field(
        default=10, ge=1, le=MAX_RUIN_DEBT, description="debt that ruins a player (MP-33)"
    )

    @model_validator(mode="after")
    def _settle(self) -> Self:
        if self.target is None:
            target = _SHARED_TARGETS // self.players if self.shared_profit_deck else _TARGET
            object.__setattr__(self, "target", target)
        return self


class StoredOptions(Record):
    shared_profit_deck: bool = field("one profit deck serves everyone")
    recycle_discards: bool = field("discards refill an empty ship deck")
    local_trade_home_only: bool = field("staying earns a point only at home")
    target: int = field("wealth that ends the game", 1, MAX_TARGET)
    max_turns: int = field("the last turn", 1, MAX_TURNS)
    ruin_debt: int = field("debt that ruins a player", 1, MAX_RUIN_DEBT)
