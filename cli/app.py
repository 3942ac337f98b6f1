"""The command's root, and the arguments that its subcommands share."""

from typing import Annotated, Any

import typer
from rich.console import Console

from ..envs import __version__
from ..envs.utils.errors import AstrozooError
from ..envs.utils.text import plain
from ..envs.utils.validation import MAX_SEED, read_number, whole_number

app = typer.Typer(
    help="Space tabletop games as reinforcement-learning environments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Game = Annotated[str, typer.Argument(help="A game's name; `astrozoo games` lists them.")]
Seed = Annotated[str, typer.Option(metavar="S", help="The same seed repeats the result.")]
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
    """A console on which users' text stays text. Progress belongs on standard error."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def count(text: str | int, flag: str, low: int = 1, high: int | None = None) -> int:
    """A whole number as people type it: 1000000, 1_000_000 or 1e6."""
    return whole_number(read_number(text) if isinstance(text, str) else text, flag, low, high)


def optional_count(text: str | None, flag: str) -> int | None:
    """`count` for a flag that may be left out."""
    return None if text is None else count(text, flag)


def seed_of(text: str | int) -> int:
    """The value of `--seed`."""
    return count(text, "--seed", 0, MAX_SEED)


def game_options(pairs: list[str] | None) -> dict[str, Any]:
    """The `-o KEY=VALUE` flags. The game reads the values."""
    options: dict[str, Any] = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise AstrozooError(f"-o takes KEY=VALUE, as in -o players=3, not {pair!r}.")
        if plain(key) in options:
            raise AstrozooError(f"The option {plain(key)} is given twice.")
        options[plain(key)] = read_number(value) if plain(key) == "max_steps" else value.strip()
    return options
