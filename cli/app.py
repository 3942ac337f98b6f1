"""The command's root, and the arguments that its subcommands share."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer
from rich.console import Console

from ..arena.config import ENV_SETTINGS, named_options
from ..envs import __version__
from ..envs.utils.errors import AstrozooError
from ..envs.utils.validation import MAX_SEED, read_number, whole_number

app = typer.Typer(
    help="Space tabletop games as reinforcement-learning environments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def integer(help_text: str, metavar: str = "N", low: int = 1, high: int | None = None) -> Any:
    """Declare a flag for a whole number as people type it: 1000000, 1_000_000 or 1e6."""

    def check(param: typer.CallbackParam, value: Any) -> int | None:
        return None if value is None else whole_number(value, param.opts[0], low, high)

    return typer.Option(parser=read_number, callback=check, metavar=metavar, help=help_text)


def seed_flag(help_text: str) -> Any:
    """Declare `--seed`."""
    return integer(help_text, "S", 0, MAX_SEED)


TaskName = Annotated[
    str | None, typer.Option("--task", metavar="NAME", help="One of `astrozoo tasks`.")
]
Game = Annotated[str, typer.Argument(help="A game's name; `astrozoo games` lists them.")]
Seed = Annotated[int, seed_flag("The same seed repeats the result.")]
Options = Annotated[
    list[str] | None,
    typer.Option("-o", "--option", metavar="KEY=VALUE", help="A game option; repeat for more."),
]


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"astrozoo {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass


def console(stderr: bool = False) -> Console:
    """Make a console on which users' text stays text. Progress belongs on standard error."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def game_options(
    game: str, flags: list[str] | None, others: Sequence[str] = ENV_SETTINGS
) -> dict[str, Any]:
    """Read the `-o KEY=VALUE` flags, so that `-o seed=1` is never taken for another argument."""
    pairs = [flag.partition("=") for flag in flags or []]
    for key, equals, value in pairs:
        if not equals or not key.strip():
            given = key + equals + value
            raise AstrozooError(f"-o takes KEY=VALUE, as in -o players=3, not {given!r}.")
    options = named_options(game, ((key, value.strip()) for key, _, value in pairs), others)
    return {key: read_number(text) if key == "max_steps" else text for key, text in options.items()}
