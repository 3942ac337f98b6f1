"""Each game's `SearchSettings`, where they differ from the defaults."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...envs.core import rule
from ...envs.engine import find_game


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
    """The more tiles are to come, the more their luck drowns what one move is worth."""
    building = _is_in("galaxy_trucker", views, "REACH", "WELD")
    to_come = np.minimum(views["own"]["free"], views["seats"]["ticks_left"][:, 0] // 2)
    return np.where(building, 0.35 ** (to_come // 8) * 0.6 ** views["rounds_left"], 0.3)


def _starfaring_effort(views: Any) -> ArrayLike:
    """Near the end, rollouts are short and telling. Haggling is worth too little to measure."""
    slight = _is_in("starfarers", views, "OFFER", "REPLY", "CLOSE", "NEXT_SHIP", "PAY", "TAKE")
    to_go = views["target_points"] - views["seats"]["points"].max(axis=1)
    return np.where(slight, 0, 0.72 ** np.clip(to_go - 3, 0, 7))


SEARCH: dict[str, dict[str, Any]] = {
    "empire_admiral_fleet": {
        "budget": 2000,
        "margin": 0.5,
        "clock": _round,
        "spread": 2,
        "prize": 1,
    },
    "galaxy_trucker": {
        "budget": 160,
        "least": 40,
        "advisers": 24,
        "effort": _trucking_effort,
        "breadth": 0.15,
        "margin": 1.5,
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
        "budget": 300,
        "least": 60,
        "advisers": 24,
        "effort": _starfaring_effort,
        "breadth": 0.2,
        "margin": 1.5,
        "clock": _player_turn,
        "horizon": 25,
        "spread": 2,
        "prize": 2,
    },
}
