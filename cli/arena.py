"""The arena's commands: `astrozoo match`, `tournament`, `benchmark`, `aggregate` and `tune`."""

import contextlib
import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

from .. import arena
from ..arena.config import parse_env_config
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
Games = Annotated[int, integer("In all; rounded up to whole deals.")]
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


def _add_command(contest: Callable[..., arena.Report], summary: str) -> None:
    @app.command(contest.__name__, help=summary)
    def command(
        context: typer.Context,
        game: Game,
        agents: Agents,
        games: Games = 1000,
        seed: Seed = 0,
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
        own = "agents", "options", "allow_pickle", "stats", "as_json"
        settings = passed_on(context.params, *own) | _match_options(game, options)
        with output_to_stderr(), _progress_bar(out) as progress:
            entrants = [_unpickled(each, game) for each in agents] if allow_pickle else agents
            report = contest(agents=entrants, progress=progress, **settings)
        means = report.mean_stats() if stats else None
        if as_json:
            for note in fault_notes(report):
                print(note, file=sys.stderr)
            extra = {} if means is None else {"stats": means.to_dict()}
            print(json.dumps(report.to_dict() | extra))
        else:
            show(report)
            if means is not None:
                show("\n" + means.to_string(float_format="{:.2f}".format))
        if record is not None:
            advice = f"To review the games: astrozoo replay {as_argument(record)}"
            if as_json:
                print(advice, file=sys.stderr)
            else:
                show("\n" + advice)


_add_command(arena.match, "Play agents at one table; the last one named fills the other seats.")
_add_command(arena.tournament, "Rate any number of agents against each other.")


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
    with output_to_stderr(), _progress_bar(out) as progress:
        entrant = _unpickled(agent, game) if allow_pickle else agent
        card = arena.benchmark(agent=entrant, progress=progress, **settings)
    if as_json:
        for note in card.faults:
            print(note, file=sys.stderr)
        print(json.dumps(card.to_dict()))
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
    settings = passed_on(context.params, "options") | _match_options(game, options)
    with output_to_stderr(), _progress_bar(None) as progress:
        arena.tune(progress=progress, **settings)
    print(f"Done. To measure the result: astrozoo match {game} scripted:{out} scripted")


def _match_options(game: str, pairs: list[str] | None) -> dict[str, Any]:
    """The `-o` flags, checked so that `-o seed=1` is not taken for an argument of the call."""
    options = game_options(pairs)
    parse_env_config(game, options)
    return options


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


def show(result: object) -> None:
    """Print a result's tables, in whatever the terminal can encode."""
    encoding = sys.stdout.encoding or "utf-8"
    text = result if isinstance(result, str) else repr(result)
    print(text.encode(encoding, "backslashreplace").decode(encoding))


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
def _progress_bar(out: str | None) -> Iterator[Progress]:
    from rich import progress

    terminal = console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(
        *columns, console=terminal, transient=True, disable=not terminal.is_terminal
    )
    task = bar.add_task("games", total=None)
    try:
        with bar:
            yield lambda done, total: bar.update(task, completed=done, total=total)
    except KeyboardInterrupt:
        advice = f"Add --resume to carry on from {out}." if out else "With --out, a run can resume."
        print(f"astrozoo: interrupted. {advice}", file=sys.stderr)
        raise
