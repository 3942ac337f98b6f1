"""Each game's `SearchSettings`, where they differ from the defaults."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...envs.core import rule
from ...envs.core.registry import find_game


@rule
def _round(state: Any) -> int:
    return int(state.round_number)


@rule
def _joint_turn(state: Any) -> int:
    return int(state.turn)


@rule
def _player_turn(state: Any) -> int:
    return int(state.turns)


def _is_in(game: str, views: Any, *phases: str) -> Any:
    return views["phase"][:, [find_game(game).Phase[name] for name in phases]].any(axis=1)


def _trucking_effort(views: Any) -> ArrayLike:
    """Until a ship is nearly built, the luck of later tiles drowns what one move is worth."""
    building = _is_in("galaxy_trucker", views, "REACH", "WELD")
    nearly_built = views["own"]["free"] <= 7
    return np.where(building, nearly_built & (views["rounds_left"] == 0), 0.3)


def _starfaring_effort(views: Any) -> ArrayLike:
    """Haggling and single cards are most of the decisions, and worth too little to measure."""
    weighty = _is_in("starfarers", views, "PLACE", "FIRST_SHIP", "LAUNCH", "NEXT_SHIP", "FLY")
    return 1.0 * weighty + 0.3 * _is_in("starfarers", views, "MAIN")


SEARCH: dict[str, dict[str, Any]] = {
    "empire_admiral_fleet": {
        "budget": 1000,
        "margin": 0.5,
        "clock": _round,
        "spread": 2,
        "prize": 1,
    },
    "merchant_prince": {
        "budget": 200,
        "clock": _joint_turn,
        "horizon": 8,
        "spread": 15,
        "prize": 5,
    },
    "galaxy_trucker": {
        "budget": 500,
        "clock": _round,
        "spread": 20,
        "prize": 5,
        "effort": _trucking_effort,
    },
    "starfarers": {
        "budget": 100,
        "clock": _player_turn,
        "horizon": 16,
        "spread": 3,
        "prize": 1,
        "effort": _starfaring_effort,
    },
}
