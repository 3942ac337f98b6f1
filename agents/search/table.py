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
    last_tiles = np.minimum(views["own"]["free"], views["seats"]["ticks_left"][:, 0] // 2) <= 7
    return np.where(building, last_tiles * 0.125 ** views["rounds_left"], 0.25)


def _starfaring_effort(views: Any) -> ArrayLike:
    """Near the end, rollouts are short and telling. Haggling is worth too little to measure."""
    weighty = _is_in("starfarers", views, "MAIN", "LAUNCH", "NEXT_SHIP", "FLY", "JUMP", "BEFRIEND")
    to_go = views["target_points"] - views["seats"]["points"].max(axis=1)
    return np.where(weighty, 0.5 ** np.maximum(to_go - 3, 0), 0)


SEARCH: dict[str, dict[str, Any]] = {
    "empire_admiral_fleet": {
        "budget": 2000,
        "margin": 0.5,
        "clock": _round,
        "spread": 2,
        "prize": 1,
    },
    "galaxy_trucker": {
        "budget": 500,
        "effort": _trucking_effort,
        "breadth": 0.5,
        "margin": 1.2,
        "clock": _round,
        "spread": 10,
        "prize": 5,
    },
    "merchant_prince": {
        "budget": 400,
        "clock": _joint_turn,
        "horizon": 20,
        "spread": 15,
        "prize": 5,
    },
    "starfarers": {
        "budget": 400,
        "effort": _starfaring_effort,
        "breadth": 0.8,
        "margin": 1.2,
        "clock": _player_turn,
        "horizon": 25,
        "spread": 2,
        "prize": 2,
    },
}
