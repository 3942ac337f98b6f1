"""`astrozoo train`, `exploit` and `demo`. They import torch only when they are run."""

import json
import tempfile
from typing import Annotated

import typer
from rich.table import Table

from .. import arena
from ..arena.report.display import share
from ..envs.utils.validation import passed_on
from .app import Game, Options, Seed, TaskName, app, console, game_options, integer, seed_flag
from .arena import AllowPickle, Cluster, Json, OnError, Overwrite, output_to_stderr, resumable

Steps = Annotated[int | None, integer("Decisions to learn from, as in 1e6.")]
RunSeed = Annotated[int | None, seed_flag("On one CPU, a seed gives the same weights.")]
Resume = Annotated[bool, typer.Option("--resume", help="Continue the run in --out.")]
_DEMO_GAME, _DEMO_GAMES = "empire_admiral_fleet", 100_000


@app.command()
def train(
    context: typer.Context,
    game: Game,
    out: Annotated[str, typer.Option(metavar="DIR", help="A new folder for the run.")],
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME", help="`ppo`, the default, `scratch` or `expert`.")
    ] = None,
    task: TaskName = None,
    agent: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="Like --recipe: `policy` is `ppo`, or `expert`."),
    ] = None,
    steps: Steps = None,
    seed: RunSeed = None,
    config: Annotated[
        str | None, typer.Option(metavar="FILE", help="TOML or JSON keys to replace the recipe's.")
    ] = None,
    options: Options = None,
    start: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Fine-tune `pretrained`, a run or weights.")
    ] = None,
    resume: Resume = False,
    seeds: Annotated[int | None, integer("Train this many runs, from --seed up.")] = None,
    cluster: Cluster = None,
    device: Annotated[
        str, typer.Option(metavar="NAME", help="auto, cpu, cuda or another torch device.")
    ] = "auto",
    allow_pickle: AllowPickle = False,
) -> None:
    """Train an agent by one of the game's recipes, and leave a run folder."""
    from .. import training

    settings = passed_on(context.params, "options") | game_options(game, options)
    with resumable(out):
        path = training.train(**settings)
    print(f"Done. The run, with its learning curve and its weights, is in {path}")


@app.command()
def exploit(
    context: typer.Context,
    game: Game,
    agent: Annotated[str, typer.Argument(help="The frozen agent, which holds all other seats.")],
    steps: Steps = None,
    seed: RunSeed = None,
    games: Annotated[int, integer("Games in the final match.")] = 2000,
    options: Options = None,
    start: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="The responder's start: weights, or `scratch`."),
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep the attacks and the result here.")
    ] = None,
    resume: Resume = False,
    attacks: Annotated[
        str | None,
        typer.Option(metavar="NAMES", help="Some of ppo,exploiters,cma,lookahead; by default all."),
    ] = None,
    search_games: Annotated[int | None, integer("The budget of cma; by default --games.")] = None,
    on_error: OnError = "stop",
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Attack a frozen agent in several ways, and report the best attack's gain over par."""
    from .. import training

    settings = passed_on(context.params, "options", "as_json") | game_options(game, options)
    with resumable(out), output_to_stderr():
        found = training.exploit(**settings)
    if as_json:
        print(json.dumps(found.to_dict()))
        return
    if found.trials:
        table = Table("attack", "budget", "games", "win %", box=None, pad_edge=False)
        for each in found.trials:
            wins = share(each.win_share, each.win_interval)
            table.add_row(each.attack, each.budget, f"{each.games:,}", wins)
        console().print("On the deals that choose the attack (95% intervals)", table, "", sep="\n")
    gain, low, high = (f"{100 * each:+.1f}" for each in (found.gain, *found.gain_interval))
    forfeits = f", of which it forfeited {found.forfeits:,}" * bool(found.forfeits)
    print(
        f"The best attack is {found.attack}: {found.budget} won {found.win_share:.1%} of "
        f"{found.games:,} games against {found.agent}{forfeits}; par is {found.par:.1%}.\n"
        f"Gain over par: {gain} points (95% interval {low} to {high})."
    )


@app.command()
def demo(
    seed: Seed = 0,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Keep the run here.")] = None,
) -> None:
    """Train a dice solitaire bot from nothing, and compare it with the others."""
    from .. import training

    with tempfile.TemporaryDirectory() as scratch:
        config = training.Config()
        console(stderr=True).print(
            f"Training MaskablePPO on dice solitaire, with no teacher. Each score is of only "
            f"{config.eval_games:,} games, so luck can lift it above the optimum."
        )
        run = training.train(_DEMO_GAME, out or scratch, seed=seed, config=config, players=1)
        named = {"random": "random", "scripted": "scripted", "trained": run, "optimal": "optimal"}
        standings = {
            name: arena.match(_DEMO_GAME, [agent], _DEMO_GAMES, seed, players=1).agents[0]
            for name, agent in named.items()
        }
    table = Table("agent", "mean score", "95% interval", "of optimal", box=None)
    for name, standing in standings.items():
        low, high = standing.score_interval or (0, 0)
        part = standing.mean_score / standings["optimal"].mean_score
        table.add_row(name, f"{standing.mean_score:.3f}", f"{low:.3f} to {high:.3f}", f"{part:.1%}")
    console().print(f"Each agent played the same {_DEMO_GAMES:,} new deals.")
    console().print(table)
