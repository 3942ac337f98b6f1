"""The options, as users give them and as the state holds them."""

import re
from enum import IntEnum
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ..core import GameOptions, Record, bit_set, field
from ..utils.text import find
from .components import DICE, EMPIRE_NAMES, SEATS

POWERS = tuple(name.lower() for name in EMPIRE_NAMES)


class Mode(IntEnum):
    ROUNDS = 0
    POT = 1
    SOLITAIRE = 2


_DEFAULT_ROUNDS = {Mode.ROUNDS: 50, Mode.POT: 10, Mode.SOLITAIRE: 1}


class Options(GameOptions):
    players: int = Field(default=2, ge=1, le=SEATS, description="1 is solitaire (EAF-3)")
    mode: Literal["rounds", "pot"] = Field(
        default="rounds", description="play for round wins or for credits (EAF-28, EAF-29)"
    )
    target_wins: int = Field(default=3, ge=1, le=10, description="wins that end a match (EAF-28)")
    max_rounds: int | None = Field(
        default=None, ge=1, le=100, description="by default 50, or 10 for a pot, or 1 in solitaire"
    )
    start_credits: int = Field(default=10, ge=1, le=100, description="at least the ante (EAF-29)")
    ante: int = Field(default=1, ge=1, le=10, description="paid into each round's pot (EAF-29)")
    ties: Literal["carry", "share"] = Field(
        default="carry", description="whether a tied round has no winner or several (EAF-27)"
    )
    colony_reroll: Literal["all", "any"] = Field(
        default="all", description="which colony dice may be thrown again (EAF-10)"
    )
    forced_keep: bool = Field(default=False, description="no roll while a die fits a role (EAF-7)")
    powers: tuple[str, ...] = Field(
        default=POWERS,
        description="the empires whose powers work: a list of names, `all` or `none` (EAF-14)",
    )

    @field_validator("powers", mode="before")
    @classmethod
    def _name_powers(cls, given: Any) -> Any:
        if isinstance(given, str):
            given = re.findall(r"\w+", given.lower())
            given = POWERS if given == ["all"] else () if given == ["none"] else given
        if not isinstance(given, list | tuple | set | frozenset):
            raise ValueError(f"it must be a list of names from {', '.join(POWERS)}")
        chosen = {find(name, POWERS, "empire") for name in given}
        return tuple(name for name in POWERS if name in chosen)

    @model_validator(mode="after")
    def _settle(self) -> Self:
        if self.start_credits < self.ante:
            raise ValueError(
                f"start_credits ({self.start_credits}) must be at least the ante ({self.ante})"
            )
        if self.max_rounds is None:
            object.__setattr__(self, "max_rounds", _DEFAULT_ROUNDS[self._mode])
        return self

    @property
    def _mode(self) -> Mode:
        return Mode.SOLITAIRE if self.players == 1 else Mode[self.mode.upper()]

    def stored(self) -> dict[str, int]:
        powers = sum(1 << POWERS.index(name) for name in self.powers)
        return super().stored() | {"mode": self._mode, "powers": powers}


class StoredOptions(Record):
    mode: int = field("a Mode", 0, max(Mode))
    target_wins: int = field("wins that end a match", 1, 10)
    max_rounds: int = field("rounds that end a match", 1, 100)
    start_credits: int = field("each player's first credits", 1, 100)
    ante: int = field("the price of a round", 1, 10)
    ties: int = field("1 if tied players share a round")
    colony_reroll: int = field("1 if any of the colony dice may be thrown")
    forced_keep: bool = field("no roll while a die fits a role")
    powers: int = bit_set("the empires whose powers work", DICE)
