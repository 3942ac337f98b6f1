"""The arena's commands: `astrozoo match`, `tournament`, `benchmark`, `aggregate` and `tune`."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from .. import arena
from ..arena.play.matches import Progress
from ..arena.report import fault_notes
from ..envs.utils.validation import passed_on, read_number
from .app import Game, Options, Seed, TaskName, app, console, game_options, integer

Agents = Annotated[
    list[str],
    typer.Argument(
        help="random, scripted, search, search:BUDGET, expert, optimal, pretrained, the path of a "
        "run or of weights, module:attribute or file.py:attribute."
    ),
]
AllowPickle = Annotated[
    bool,
    typer.Option("--allow-pickle", help="Load runs of your own policy, and zips. They run code."),
]
Workers = Annotated[int | None, integer("Processes; by default all cores.")]
Record = Annotated[str | None, typer.Option(metavar="DIR", help="Keep a replay of each game.")]
Out = Annotated[
    str | None, typer.Option(metavar="DIR", help="Save results as they come, to resume from.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Reuse the games in --out although a bot is your own code.")
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that are there.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on Ray: local, auto or HOST:PORT.")
]
Chunk = Annotated[int | None, integer("Deals played at once; by default it adapts.")]
FreshDeals = Annotated[
    bool | None,
    typer.Option(
        "--fresh-deals/--paired-deals",
        help="A deal for each game, or for all rotations. By default only built-ins share one.",
    ),
]
MoveSeconds = Annotated[
    float | None,
    typer.Option(
        parser=read_number, metavar="S", help="To take longer over a move is a bot's error."
    ),
]
OnError = Annotated[
    str,
    typer.Option(
        metavar="stop|forfeit", help="If a bot raises, overruns or dies. A stopped run can resume."
    ),
]
Stats = Annotated[
    bool, typer.Option("--stats", help="Also give each agent's means of the game's own figures.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object in place of tables.")]


class _WithoutTask(TyperCommand):
    """A command that lacks the flag `--task` of the function that it shares."""

    def __init__(self, params: list[Any], **settings: Any) -> None:
        super().__init__(params=[each for each in params if each.name != "task"], **settings)


@app.command("tournament", cls=_WithoutTask, help="Rate any number of agents against each other.")
@app.command()
def match(
    context: typer.Context,
    game: Game,
    agents: Agents,
    games: Annotated[int, integer("In all; rounded up to whole deals.")] = 1000,
    seed: Seed = 0,
    task: TaskName = None,
    options: Options = None,
    workers: Workers = None,
    allow_pickle: AllowPickle = False,
    record: Record = None,
    out: Out = None,
    cluster: Cluster = None,
    chunk: Chunk = None,
    fresh_deals: FreshDeals = None,
    move_seconds: MoveSeconds = None,
    on_error: OnError = "stop",
    resume: Resume = False,
    overwrite: Overwrite = False,
    stats: Stats = False,
    as_json: Json = False,
) -> None:
    """Play agents at one table; the last one named fills the other seats."""
    contest = arena.match if context.command.name == "match" else arena.tournament
    own = "agents", "options", "allow_pickle", "stats", "as_json"
    settings = passed_on(context.params, *own) | game_options(game, options)
    with resumable(out), _progress_bar() as progress:
        entrants = [_unpickled(each, game) for each in agents] if allow_pickle else agents
        report = contest(agents=entrants, progress=progress, **settings)
    advice = [f"To review the games: astrozoo replay {as_argument(record)}"] if record else []
    if as_json:
        means = {"stats": report.mean_stats().to_dict()} if stats else {}
        _show_json(report.to_dict() | means, fault_notes(report) + advice)
    else:
        table = [report.mean_stats().to_string(float_format="{:.2f}".format)] if stats else []
        show(report, *table, *advice)


@app.command()
def benchmark(
    context: typer.Context,
    game: Game,
    agent: Annotated[str, typer.Argument(help="Any agent that `astrozoo match` takes.")],
    quick: Annotated[bool, typer.Option("--quick", help="Play only the first few games.")] = False,
    task: TaskName = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="The method's name, for `astrozoo aggregate`."),
    ] = None,
    seed: Seed = 0,
    workers: Workers = None,
    cluster: Cluster = None,
    chunk: Chunk = None,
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
    settings = passed_on(context.params, "agent", "allow_pickle", "as_json")
    with resumable(out), _progress_bar() as progress:
        entrant = _unpickled(agent, game) if allow_pickle else agent
        card = arena.benchmark(agent=entrant, progress=progress, **settings)
    if as_json:
        _show_json(card.to_dict(), card.faults)
    else:
        show(card)


@app.command()
def aggregate(
    folders: Annotated[
        list[str], typer.Argument(help="Folders with a benchmark.json at any depth, or such files.")
    ],
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Save the LaTeX and CSV tables and the plot.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare methods over games, tasks and seeds. Scorecards of one name are one method's runs."""
    result = arena.aggregate(folders)
    if out is not None:
        result.save(out, overwrite=overwrite)
    show(result)


@app.command()
def tune(
    context: typer.Context,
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
    settings = passed_on(context.params, "options") | game_options(game, options)
    with _progress_bar() as progress:
        arena.tune(progress=progress, **settings)
    tuned = as_argument(f"scripted:{out}")
    show(f"Done. To measure the result: astrozoo match {as_argument(game)} {tuned} scripted")


def _unpickled(agent: str, game: str) -> Any:
    """The model of a zip or of a run with a user's own policy. Other agents stay as named."""
    from ..training.ppo.loading import load, needs_pickle

    if not needs_pickle(agent):
        return agent
    model: Any = load(agent, game, allow_pickle=True)
    model.__name__ = agent  # its name in the report
    return model


def as_argument(path: str) -> str:
    """A path as it is typed in a shell, where it cannot be taken for a flag."""
    path = f"./{path}" if path.startswith("-") else path
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(path)


def show(*parts: object) -> None:
    """Print results and texts as paragraphs, in whatever the terminal can encode."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n\n".join(map(str, parts)).encode(encoding, "backslashreplace").decode(encoding))


def _show_json(figures: dict[str, Any], notes: list[str]) -> None:
    """Print one JSON object, and on standard error what has no place in it."""
    for note in notes:
        print(note, file=sys.stderr)
    print(json.dumps(figures))


@contextlib.contextmanager
def output_to_stderr() -> Iterator[None]:
    """Keep what bots print, here or in a worker, out of the results."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


@contextlib.contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Show a bar of the games on standard error, where the bots' output goes too."""
    from rich import progress

    terminal = console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(
        *columns, console=terminal, transient=True, disable=not terminal.is_terminal
    )
    task = bar.add_task("games", total=None)
    with output_to_stderr(), bar:
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextlib.contextmanager
def resumable(out: str | None) -> Iterator[None]:
    """At Ctrl-C, say how the run can carry on."""
    try:
        yield
    except KeyboardInterrupt:
        advice = f"Add --resume to carry on from {out}." if out else "With --out, a run can resume."
        print(f"astrozoo: interrupted. {advice}", file=sys.stderr)
        raise
