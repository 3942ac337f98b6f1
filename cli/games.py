"""`astrozoo games` and `astrozoo warm`."""

from typing import Annotated

import typer
from rich.table import Table

from .. import agents, envs
from .app import app, console


@app.command()
def games(
    game: Annotated[str | None, typer.Argument(help="List this game's options instead.")] = None,
) -> None:
    """List the games, or one game's options."""
    console().print(_all_games() if game is None else _options_of(game))


@app.command()
def warm(game: Annotated[str | None, typer.Argument(help="By default, all.")] = None) -> None:
    """Compile games and their bots now rather than at first use."""
    for name in envs.games() if game is None else [envs.spec(game).name]:
        agents.warm(name)
        console().print(f"{name} is ready")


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
