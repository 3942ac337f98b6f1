"""The options, as users give them and as the state holds them."""

from typing import Self

from pydantic import Field, model_validator

from ..core import GameOptions, Record, field
from .components import ROUNDS, SEATS

MAX_TIMER = 100


class Options(GameOptions):
    players: int = Field(default=SEATS, ge=2, le=SEATS, description="the number of ships")
    rounds: int | None = Field(
        default=None, ge=1, le=ROUNDS, description="rounds to play; by default all up to round 3"
    )
    first_round: int = Field(
        default=1, ge=1, le=ROUNDS, description="start at this round, on its larger board (GT-5)"
    )
    board_iiia: bool = Field(
        default=False, description="fly round 3 on the uninsured board IIIA (GT-4)"
    )
    timer_ticks: int = Field(
        default=25, ge=1, le=MAX_TIMER, description="one run of the sand timer, `H` (GT-19)"
    )

    @model_validator(mode="after")
    def _settle(self) -> Self:
        most = ROUNDS + 1 - self.first_round
        if self.rounds is None:
            object.__setattr__(self, "rounds", most)
        elif self.rounds > most:
            raise ValueError(
                f"with first_round={self.first_round}, rounds can be at most {most}, not "
                f"{self.rounds}, since the game ends with round {ROUNDS}"
            )
        return self


class StoredOptions(Record):
    rounds: int = field("rounds to play", 1, ROUNDS)
    first_round: int = field("the number of the first", 1, ROUNDS)
    board_iiia: bool = field("round 3 uses board IIIA")
    timer_ticks: int = field("one run of the sand timer", 1, MAX_TIMER)
