"""`astrozoo play` and `astrozoo replay`."""

import contextlib
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import arena
from ..envs.utils.errors import AstrozooError, require_extra
from ..envs.utils.files import as_path
from ..envs.utils.validation import read_number, seat_number
from .app import Game, Options, app, count, game_options, seed_of

if TYPE_CHECKING:
    from starlette.applications import Starlette

_LAST_PORT = 2**16 - 1

Port = Annotated[str, typer.Option(metavar="N", help="0 picks a free one.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


@app.command()
def play(
    game: Game,
    opponents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="The last fills the table. Default: scripted."),
    ] = None,
    seat: Annotated[str, typer.Option(metavar="N", help="Your seat, counted from 0.")] = "0",
    hint: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who gives hints. Default: expert.")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="S", help="Fixes the first game. Default: random.")
    ] = None,
    options: Options = None,
    replays: Annotated[
        Path, typer.Option(metavar="DIR", help="Where finished games are saved, if you ask.")
    ] = Path("replays"),
    port: Port = "0",
    no_browser: NoBrowser = False,
) -> None:
    """Play a game against agents, in your browser."""
    require_extra("web", "astrozoo play", "starlette", "uvicorn")
    from ..web.opponents import Opponents
    from ..web.routes import play_app
    from ..web.session import Session

    number, first_seed = _port(port), None if seed is None else seed_of(seed)
    others = Opponents(game, opponents or [], _seat(seat), hint, game_options(options))
    _serve(play_app(Session(others, first_seed, replays)), number, no_browser)


@app.command()
def replay(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE|FOLDER", help="A replay, or a folder of them, from --record or `play`."
        ),
    ],
    seat: Annotated[
        str | None, typer.Option(metavar="N", help="Watch as this seat. Default: a spectator.")
    ] = None,
    port: Port = "0",
    no_browser: NoBrowser = False,
) -> None:
    """Step through recorded games and review them, in your browser."""
    require_extra("web", "astrozoo replay", "starlette", "uvicorn")
    from ..web.routes import folder_app, replay_app

    number, path = _port(port), as_path(file, "A replay")
    if not path.is_dir():
        recorded = arena.load_replay(path)
        viewer = None if seat is None else seat_number(_seat(seat), recorded.players)
        site = replay_app(recorded, viewer)
    elif seat is None:
        site = folder_app(path)
    else:
        raise AstrozooError("--seat is for one replay. In a folder's list, click the seat instead.")
    _serve(site, number, no_browser)


def _port(text: str) -> int:
    return count(text, "--port", 0, _LAST_PORT)


def _seat(text: str) -> int | str:
    return text if isinstance(read_number(text), str) else count(text, "--seat", 0)


def _serve(site: "Starlette", port: int, no_browser: bool) -> None:
    from ..web.server import browser_at, serving

    with serving(site, port) as address:
        print(f"Open {address} in your browser. Ctrl-C stops the server.", flush=True)
        with contextlib.nullcontext() if no_browser else browser_at(address):
            while True:
                time.sleep(1)
