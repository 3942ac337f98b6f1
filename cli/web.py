"""`astrozoo play` and `astrozoo replay`."""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .. import arena
from ..envs.utils.errors import AstrozooError, require_extra
from ..envs.utils.files import as_path
from ..envs.utils.validation import read_number, seat_number
from .app import Game, Options, app, game_options, integer, seed_flag

if TYPE_CHECKING:
    from starlette.applications import Starlette

Port = Annotated[int, integer("0 picks a free one.", low=0, high=2**16 - 1)]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def _seat_flag(help_text: str) -> Any:
    """Declare `--seat`, which also takes a name such as player_1."""
    return typer.Option(parser=read_number, metavar="N", help=help_text)


@app.command()
def play(
    game: Game,
    opponents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="The last fills the table. Default: scripted."),
    ] = None,
    seat: Annotated[int, _seat_flag("Your seat, counted from 0.")] = 0,
    hint: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who gives hints. Default: expert.")
    ] = None,
    seed: Annotated[int | None, seed_flag("Fixes the first game. Default: random.")] = None,
    options: Options = None,
    replays: Annotated[
        Path, typer.Option(metavar="DIR", help="Where finished games are saved, if you ask.")
    ] = Path("replays"),
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Play a game against agents, in your browser."""
    require_extra("web", "astrozoo play", "starlette", "uvicorn")
    from ..web.opponents import Opponents
    from ..web.routes import play_app
    from ..web.session import Session

    others = Opponents(game, opponents or [], seat, hint, game_options(game, options, ()))
    _serve(play_app(Session(others, seed, replays)), port, no_browser)


@app.command()
def replay(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE|FOLDER", help="A replay, or a folder of them, from --record or `play`."
        ),
    ],
    seat: Annotated[int | None, _seat_flag("Watch as this seat. Default: a spectator.")] = None,
    port: Port = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Step through recorded games and review them, in your browser."""
    require_extra("web", "astrozoo replay", "starlette", "uvicorn")
    from ..web.routes import folder_app, replay_app

    path = as_path(file, "A replay")
    if not path.is_dir():
        recorded = arena.load_replay(path)
        viewer = None if seat is None else seat_number(seat, recorded.players)
        site = replay_app(recorded, viewer)
    elif seat is None:
        site = folder_app(path)
    else:
        raise AstrozooError("--seat is for one replay. In a folder's list, click the seat instead.")
    _serve(site, port, no_browser)


def _serve(site: "Starlette", port: int, no_browser: bool) -> None:
    from ..web.server import browser_at, serving

    with serving(site, port) as address:
        print(f"Open {address} in your browser. Ctrl-C stops the server.", flush=True)
        with contextlib.nullcontext() if no_browser else browser_at(address):
            while True:
                time.sleep(1)
