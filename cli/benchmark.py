"""`astrozoo benchmark`, which scores an agent, and `astrozoo tune`, which fits a bot's weights."""

import json
import sys
from typing import Annotated

import typer

from .. import arena
from .app import Game, Options, Seed, TaskName, app, integer
from .arena import (
    AllowPickle,
    Cluster,
    Json,
    MoveSeconds,
    OnError,
    Overwrite,
    Resume,
    Workers,
    match_options,
    output_to_stderr,
    progress_bar,
    show,
    unpickled,
)


@app.command()
def benchmark(
    game: Game,
    agent: Annotated[str, typer.Argument(help="Any agent that `astrozoo match` takes.")],
    quick: Annotated[bool, typer.Option("--quick", help="Play only the first few games.")] = False,
    task: TaskName = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    out: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="Save the plot, the JSON and the games, to resume from."),
    ] = None,
    move_seconds: MoveSeconds = None,
    on_error: OnError = "stop",
    resume: Resume = False,
    overwrite: Overwrite = False,
    observation: Annotated[
        str, typer.Option(metavar="default|full", help="What the agent is shown.")
    ] = "default",
    allow_pickle: AllowPickle = False,
    as_json: Json = False,
) -> None:
    """Score an agent among frozen rivals, and see how far exploiters can prey on it.

    With --task it plays that task against `scripted` instead, for a normalized score.
    """
    with output_to_stderr(), progress_bar(out) as progress:
        card = arena.benchmark(
            game,
            unpickled(agent, game) if allow_pickle else agent,
            quick,
            seed,
            task=task,
            workers=workers,
            cluster=cluster,
            out=out,
            progress=progress,
            move_seconds=move_seconds,
            on_error=on_error,
            observation=observation,
            resume=resume,
            overwrite=overwrite,
        )
    if as_json:
        for note in card.faults:
            print(note, file=sys.stderr)
        print(json.dumps(card.to_dict()))
    else:
        show(card)


@app.command()
def tune(
    game: Game,
    out: Annotated[str, typer.Option(metavar="FILE", help="A .json file for the weights.")],
    against: Annotated[
        str, typer.Option(metavar="AGENT", help="What holds the other seats, or `self`.")
    ] = "scripted",
    games: Annotated[int, integer("The budget of the search.")] = 20000,
    seed: Seed = 0,
    start: Annotated[
        str, typer.Option(metavar="AGENT", help="scripted:STYLE, or scripted:FILE.json.")
    ] = "scripted",
    habits: Annotated[bool, typer.Option("--habits", help="Search the open habits too.")] = False,
    options: Options = None,
    on_error: OnError = "stop",
    overwrite: Overwrite = False,
) -> None:
    """Tune the scripted bot's weights by CMA-ES, and save them as an agent."""
    settings = match_options(game, options)
    with output_to_stderr(), progress_bar(None) as progress:
        arena.tune(
            game,
            against,
            games,
            seed,
            start=start,
            habits=habits,
            out=out,
            progress=progress,
            on_error=on_error,
            overwrite=overwrite,
            **settings,
        )
    print(f"Done. To measure the result: astrozoo match {game} scripted:{out} scripted")
