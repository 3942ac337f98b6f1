"""`astrozoo games`, `astrozoo tasks` and `astrozoo warm`."""

import contextlib
from typing import Annotated

import typer
from rich.markup import escape
from rich.table import Table

from .. import agents, envs
from ..arena.pools import LocalPool, run_jobs
from ..envs.engine import is_installed
from ..envs.utils.errors import MissingExtraError
from ..envs.utils.machine import usable_cores
from .app import app, console


@app.command()
def games(
    game: Annotated[str | None, typer.Argument(help="List this game's options instead.")] = None,
) -> None:
    """List the games, or one game's options."""
    console().print(_all_games() if game is None else _options_of(game))


@app.command()
def tasks(game: Annotated[str | None, typer.Argument(help="By default, all.")] = None) -> None:
    """List the tasks on which a learner can begin: drills, a short game and the full game."""
    table = Table("game", "task", "version", "what the learner does", box=None)
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    for spec in map(envs.spec, envs.games() if game is None else [game]):
        for task in spec.tasks.values():
            table.add_row(spec.name, task.name, str(task.version), escape(task.doc))
    console().print(table, "A task's Gymnasium id is astrozoo/GAME-TASK-vVERSION.")


@app.command()
def warm(game: Annotated[str | None, typer.Argument(help="By default, all.")] = None) -> None:
    """Compile games and their bots now rather than at first use, on a core for each game."""
    names = envs.games() if game is None else [envs.spec(game).name]
    # The games with the most actions take the longest, so they go first.
    names.sort(key=lambda name: -envs.spec(name).action_space.n)
    size = min(len(names), usable_cores()) if all(map(is_installed, names)) else 1
    workers = LocalPool(_warm, size) if size > 1 else None
    explain = "while compiling {}.".format
    ready = run_jobs(workers, names, explain) if workers else map(_warm, names)
    with contextlib.closing(workers) if workers else contextlib.nullcontext():
        for name in ready:
            console().print(f"{name} is ready")


def _warm(game: str) -> str:
    agents.warm(game)
    with contextlib.suppress(MissingExtraError):
        from ..training.expert.league import warm as warm_training

        warm_training(game)
    return game


def _all_games() -> Table:
    table = Table("game", "title", "players", "view", "actions", box=None)
    table.columns[0].no_wrap = True
    for spec in map(envs.spec, envs.games()):
        players = f"{spec.player_counts[0]}-{spec.player_counts[-1]}"
        sizes = spec.observation_space.shape[0], spec.action_space.n
        table.add_row(spec.name, spec.title, players, *map(str, sizes))
    return table


def _options_of(game: str) -> Table:
    table = Table("option", "default", "values", "meaning", box=None)
    table.columns[0].no_wrap = True
    for row in envs.spec(game).options.table():
        table.add_row(*row)
    return table
