"""How search spends its simulations. Only a change of clock needs a compile."""

from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import ArrayLike
from pydantic import Field

from ...envs.core import rule
from ...envs.utils.settings import Settings
from ..kit import kit_of
from .halving import MAX_BUDGET

Clock = Callable[[Any], int]


@rule
def _stopped(state: Any) -> int:
    return 0


def _full_effort(views: Any) -> float:
    return 1.0


class SearchSettings(Settings):
    """The settings that `search_agent` can change.

    The defaults suit a game of which nothing is known: play to the end, and count wins.
    """

    budget: int = Field(
        default=1000, ge=1, le=MAX_BUDGET, description="the most simulations for one decision"
    )
    least: int = Field(
        default=0, ge=0, le=MAX_BUDGET, description="with fewer than this, the bot decides"
    )
    advisers: int = Field(
        default=0, ge=0, le=1000, description="bots with shaken weights, whose moves are tried"
    )
    advice_margin: float = Field(
        default=0.5, ge=0, description="standard errors by which those must beat the bot's move"
    )
    breadth: float = Field(
        default=1.0, ge=0, le=1e6, description="random moves tried, per root of the budget"
    )
    margin: float = Field(
        default=1.0, ge=0, description="standard errors by which those must beat the bot's move"
    )
    clock: Clock = Field(default=_stopped, description="a rule that tells the time in a state")
    horizon: int = Field(default=1, ge=1, le=10**9, description="the time that a rollout may take")
    spread: float = Field(
        default=1.0, ge=0.001, description="the lead that multiplies the odds of winning by e"
    )
    prize: float = Field(default=1e9, ge=0, le=1e9, description="score added to a winner's")
    effort: Callable[[Any], ArrayLike] = Field(
        default=_full_effort, description="from an array of views, each one's share of the budget"
    )


def settings_of(game: str, changes: Mapping[str, Any]) -> SearchSettings:
    """The search settings of a game's kit, with these changes."""
    return SearchSettings.parse({**kit_of(game).search, **changes}, "search setting")
