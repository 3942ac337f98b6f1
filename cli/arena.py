"""`astrozoo match` and `astrozoo tournament`."""

import json
from typing import Annotated

import typer

from .. import arena
from .app import Game, Options, Seed, app, count, game_options, seed_of


@app.command()
def match(
    game: Game,
    agents: list[str],
    games: str = "1000",
    seed: Seed = "0",
    options: Options = None,
    workers: str | None = None,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Play agents at one table; the last one named fills the remaining seats."""
    settings = game_options(options)
    report = arena.match(game, agents, count(games, "--games"), seed_of(seed), **settings)
    print(json.dumps(report.to_dict(), indent=None if as_json else 2))
