"""`astrozoo benchmark`, which scores an agent, and `astrozoo tune`, which fits a bot's weights."""

import json
import sys
from typing import Annotated

import typer

from .. import arena
from .app import Game, Seed, app, count, seed_of
from .arena import Cluster, Json, Workers, output_to_stderr, progress_bar, show


@app.command()
def benchmark(
    game: Game,
    agent: Annotated[str, typer.Argument(help="Any agent that `astrozoo match` takes.")],
    quick: Annotated[bool, typer.Option("--quick", help="Play only the first few games.")] = False,
    seed: Seed = "0",
    workers: Workers = None,
    cluster: Cluster = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="Save the plot, the JSON and the games; resume from them."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Score an agent among frozen rivals, and see how far exploiters can prey on it."""
    with output_to_stderr(), progress_bar(out) as progress:
        card = arena.benchmark(
            game,
            agent,
            quick,
            seed_of(seed),
            workers=None if workers is None else count(workers, "--workers"),
            cluster=cluster,
            out=out,
            progress=progress,
        )
    if as_json:
        for note in card.faults:
            print(note, file=sys.stderr)
        print(json.dumps(card.to_dict()))
    else:
        show(card)
