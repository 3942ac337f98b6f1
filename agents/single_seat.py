"""The entry points of the Gymnasium ids, which turn agents' names into opponents."""

from collections.abc import Iterable
from typing import Any

from ..envs.adapters.gym import SingleSeatEnv, VectorGame
from ..envs.adapters.single_seat import SingleSeatGames
from ..envs.engine import EnvConfig
from .base import Agent
from .registry import make
from .scripted import script_of


def make_opponents(opponents: Any, game: str) -> list[Agent]:
    """One agent or a list of them; for None, the scripted bot if the game has one."""
    if opponents is None:
        opponents = "scripted" if script_of(game) else "random"
    given = opponents if isinstance(opponents, list | tuple) else [opponents]
    return [make(each, game) for each in given]


def make_single_seat_games(
    game: str,
    count: int,
    *,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    skip_forced: bool = False,
    on_illegal: str = "forfeit",
    **settings: Any,
) -> SingleSeatGames:
    """Games with one seat left to a learner. `phases` without `autopilot` uses the scripted bot."""
    config = EnvConfig.parse(game, on_illegal=on_illegal, **settings)
    game = config.compiled.game.NAME
    pilot = None if phases is None and autopilot is None else make_opponents(autopilot, game)[0]
    return SingleSeatGames(
        config, count, make_opponents(opponents, game), seat, phases, pilot, skip_forced
    )


def make_env(game: str, render_mode: str | None = None, **settings: Any) -> SingleSeatEnv:
    return SingleSeatEnv(make_single_seat_games(game, 1, **settings), render_mode)


def make_vector_env(
    game: str,
    num_envs: int = 1,
    autoreset_mode: Any = "next_step",
    render_mode: str | None = None,
    **settings: Any,
) -> VectorGame:
    return VectorGame(
        make_single_seat_games(game, num_envs, **settings), autoreset_mode, render_mode
    )
