"""How search spends its simulations in each game. Only a change of clock needs a compile."""

from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import ArrayLike
from pydantic import Field

from ...envs.core import rule
from ...envs.core.options import Settings
from ...envs.core.registry import find_game
from .race import MOST_BUDGET

Clock = Callable[[Any], int]


@rule
def _stopped(state: Any) -> int:
    return 0


@rule
def _rounds(state: Any) -> int:
    return int(state.round_number)


@rule
def _turn(state: Any) -> int:
    return int(state.turn)


@rule
def _turns(state: Any) -> int:
    return int(state.turns)


def _full_effort(views: Any) -> float:
    return 1.0


class SearchSettings(Settings):
    """The defaults suit a game of which nothing is known: play to the end, and count wins."""

    budget: int = Field(
        default=1000, ge=1, le=MOST_BUDGET, description="the most simulations for one decision"
    )
    breadth: float = Field(
        default=1.0, ge=0, le=1e6, description="challengers, as a multiple of the budget's root"
    )
    margin: float = Field(
        default=1.0, ge=0, description="standard errors by which to beat the bot's move"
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


SEARCH: dict[str, dict[str, Any]] = {
    "empire_admiral_fleet": {"budget": 1000, "clock": _rounds, "spread": 2, "prize": 1},
    "merchant_prince": {"budget": 200, "clock": _turn, "horizon": 8, "spread": 15, "prize": 5},
    "galaxy_trucker": {"budget": 100, "clock": _rounds, "spread": 20, "prize": 5},
    "starfarers": {"budget": 100, "clock": _turns, "horizon": 16, "spread": 3, "prize": 1},
}


def settings_of(game: str, changes: Mapping[str, Any]) -> SearchSettings:
    """From a game's line of the table, or the `SEARCH` member of a game registered from outside."""
    own = getattr(find_game(game), "SEARCH", SEARCH.get(game, {}))
    return SearchSettings.parse({**own, **changes}, "search setting")
