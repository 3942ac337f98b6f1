"""One seat against agents: the Gymnasium environments, and the entry points of their ids."""

from collections.abc import Iterable
from typing import Any

import gymnasium

from ...envs.engine import EnvConfig, find_task
from ...envs.utils.errors import AstrozooError
from ...envs.utils.validation import passed_on
from .games import SingleSeatGames, training_opponents
from .gym import SingleSeatEnv, VectorGame, split_render_mode


def make_single_seat_games(
    game: str,
    count: int,
    games_class: type[SingleSeatGames] = SingleSeatGames,
    *,
    task: str | None = None,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    assist: float = 0.0,
    skip_forced: bool = False,
    narrow: bool = False,
    reward: str | None = None,
    on_illegal: str | None = None,
    **settings: Any,
) -> SingleSeatGames:
    """Make games that have one seat left to a learner."""
    if task is not None:
        found = find_task(game, task)
        if found.phases and phases is not None:
            raise AstrozooError(f"The task {found.name} sets phases. Give one or the other.")
        phases, settings = found.phases or phases, found.settings(settings)
    if autopilot is not None and phases is None and not assist:
        raise AstrozooError("The autopilot would have nothing to play. Give phases or assist too.")
    if reward is None:
        reward = "win" if task is None else "progress"
    config = EnvConfig.parse(game, reward=reward, on_illegal=on_illegal, **settings)
    game = config.compiled.game.NAME
    pilot = None if autopilot is None else training_opponents(autopilot, game)[0]
    rivals = training_opponents(opponents, game)
    return games_class(
        config.narrowed(narrow), count, rivals, seat, phases, pilot, skip_forced, assist
    )


def make_env(
    game: str,
    render_mode: str | None = None,
    *,
    task: str | None = None,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    assist: float = 0.0,
    skip_forced: bool = False,
    reward: str | None = None,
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
        task: One of `envs.spec(game).tasks`, which a task's id supplies.
        opponents: Anything that `agents.make` takes, or a list that sits leftwards from the
            learner, whose last fills the table. The default is the scripted bot.
        seat: The learner's seat. By default it is drawn for each game.
        phases: The phases in which the learner decides. By default it decides in all.
        autopilot: The agent that plays the learner's other phases, by default the scripted bot.
        assist: The share of the learner's decisions, picked at random, that the autopilot makes.
        skip_forced: Whether to play for the learner where only one action is legal.
        reward: As for `envs.make`. The default is "progress" in a task, and otherwise "win".
        on_illegal: "raise", "forfeit" or "substitute". By default an illegal action forfeits, which
            Gymnasium's checker needs, but a long row of forfeits raises.
        max_steps, checked, **options: As for `envs.make`.
    """
    settings = passed_on(locals(), "render_mode", "options")
    games = make_single_seat_games(count=1, **settings, **options)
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
    task: str | None = None,
    opponents: Any = None,
    seat: int | str | None = None,
    phases: Iterable[Any] | None = None,
    autopilot: Any = None,
    assist: float = 0.0,
    skip_forced: bool = False,
    reward: str | None = None,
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
        game, render_mode, task, opponents, seat, phases, autopilot, assist: As for `make_env`.
        skip_forced, reward, on_illegal: As for `make_env`.
        max_steps, checked, **options: As for `envs.make`.
    """
    settings = passed_on(
        locals(), "num_envs", "autoreset_mode", "render_mode", "max_episode_steps", "options"
    )
    games = make_single_seat_games(count=num_envs, **settings, **options)
    return VectorGame(games, autoreset_mode, render_mode, max_episode_steps)
