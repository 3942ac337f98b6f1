"""The entry points of the Gymnasium ids, which turn agents' names into opponents."""

from collections.abc import Iterable
from typing import Any

import gymnasium

from ..envs.adapters.gym import SingleSeatEnv, VectorGame, split_render_mode
from ..envs.adapters.single_seat import SingleSeatGames
from ..envs.engine import EnvConfig
from .base import Agent
from .kit import default_bot
from .registry import make
from .scripted import refuse_held_out


def make_opponents(opponents: Any, game: str) -> list[Agent]:
    """Make agents of one opponent or a list of them. None stands for the game's default bot."""
    if opponents is None:
        opponents = default_bot(game)
    given = opponents if isinstance(opponents, list | tuple) else [opponents]
    return [make(each, game) for each in given]


def training_opponents(opponents: Any, game: str) -> list[Agent]:
    """`make_opponents` for a learner, which may not meet the benchmark's held-out rivals."""
    made = make_opponents(opponents, game)
    for agent in made:
        refuse_held_out(agent)
    return made


def make_single_seat_games(
    game: str,
    count: int,
    games_class: type[SingleSeatGames] = SingleSeatGames,
    *,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    skip_forced: bool = False,
    narrow: bool = False,
    on_illegal: str | None = None,
    **settings: Any,
) -> SingleSeatGames:
    """Games with one seat left to a learner. `phases` without `autopilot` uses the scripted bot."""
    config = EnvConfig.parse(game, on_illegal=on_illegal, **settings).narrowed(narrow)
    game = config.compiled.game.NAME
    pilot = None if phases is None and autopilot is None else training_opponents(autopilot, game)[0]
    return games_class(
        config, count, training_opponents(opponents, game), seat, phases, pilot, skip_forced
    )


def make_env(
    game: str,
    render_mode: str | None = None,
    *,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    skip_forced: bool = False,
    reward: str = "win",
    on_illegal: str | None = None,
    max_steps: int | None = None,
    checked: bool = False,
    **options: Any,
) -> gymnasium.Env[Any, Any]:
    """Make a Gymnasium environment of one seat. `gymnasium.make("astrozoo/GAME-v0")` calls this.

    Args:
        game: The game's name, which the id supplies.
        render_mode: "human", "ansi", "rgb_array" or "svg". With "_list" after one of the last
            three, Gymnasium's `RenderCollection` wraps the env.
        opponents: Anything that `agents.make` takes, or a list that sits leftwards from the
            learner, whose last fills the table. The default is the scripted bot.
        seat: The learner's seat. By default it is drawn for each game.
        phases: The phases in which the learner decides. By default it decides in all.
        autopilot: The agent that plays the learner's other phases, by default the scripted bot.
        skip_forced: Whether to play for the learner where only one action is legal.
        on_illegal: "raise" or "forfeit". By default an illegal action forfeits, which Gymnasium's
            checker needs, but a long row of forfeits raises.
        reward, max_steps, checked, **options: As for `envs.make`.
    """
    games = make_single_seat_games(
        game,
        1,
        opponents=opponents,
        seat=seat,
        phases=phases,
        autopilot=autopilot,
        skip_forced=skip_forced,
        reward=reward,
        on_illegal=on_illegal,
        max_steps=max_steps,
        checked=checked,
        **options,
    )
    mode, collects = split_render_mode(render_mode)
    env = SingleSeatEnv(games, mode)
    return gymnasium.wrappers.RenderCollection(env) if collects else env


def make_vector_env(
    game: str,
    num_envs: int = 1,
    autoreset_mode: Any = "next_step",
    render_mode: str | None = None,
    *,
    max_episode_steps: int | None = None,
    narrow: bool = False,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    skip_forced: bool = False,
    reward: str = "win",
    on_illegal: str | None = None,
    max_steps: int | None = None,
    checked: bool = False,
    **options: Any,
) -> VectorGame:
    """Make a natively batched Gymnasium vector environment. `gymnasium.make_vec` calls this.

    Args:
        num_envs: The number of games.
        autoreset_mode: When a finished game restarts: a `gymnasium.vector.AutoresetMode` or its
            name.
        max_episode_steps: The learner's steps after which a game is truncated, as by `TimeLimit`.
        narrow: As for `envs.make_batch`.
        game, render_mode, opponents, seat, phases, autopilot, skip_forced, on_illegal: As for
            `make_env`.
        reward, max_steps, checked, **options: As for `envs.make`.
    """
    games = make_single_seat_games(
        game,
        num_envs,
        narrow=narrow,
        opponents=opponents,
        seat=seat,
        phases=phases,
        autopilot=autopilot,
        skip_forced=skip_forced,
        reward=reward,
        on_illegal=on_illegal,
        max_steps=max_steps,
        checked=checked,
        **options,
    )
    return VectorGame(games, autoreset_mode, render_mode, max_episode_steps)
