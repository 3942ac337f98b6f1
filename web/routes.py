"""The routes of the play and replay sites. No request can name an agent or a path."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from starlette.applications import Starlette
from starlette.responses import HTMLResponse
from starlette.routing import Route

from ..arena import Replay
from .replay_list import ReplayList
from .replay_viewer import ReplayViewer
from .server import STATIC, command, make_app, page
from .session import Session


def play_app(session: Session) -> Starlette:
    """The site on which a person plays. Once a game is over, /replay shows it."""
    # Any markup in the rule book's text stays text.
    book = MarkdownIt("commonmark", {"html": False}).enable("table").render(session.spec.rulebook)
    template = Template((STATIC / "rules.html").read_text("utf-8"))
    rules = template.substitute(title=escape(session.spec.title), book=book)
    return _with_viewer(
        "play.html",
        ReplayViewer(lambda *_: session.replay(), session.opponents.seat),
        [
            Route("/rules", lambda request: HTMLResponse(rules)),
            command("scene", lambda: session.scene),
            command("move", session.move),
            command("draft", session.draft),
            command("send", session.send),
            command("moment", session.moment),
            command("pulse", session.pulse),
            command("advance", session.advance),
            command("hint", session.hint),
            command("resume", session.resume),
            command("new", session.new_game),
            command("save", session.save),
        ],
        session.opponents.close,
    )


def replay_app(replay: Replay, viewer: int | None = None) -> Starlette:
    """The site that steps through a recorded game, as `viewer` or as a spectator."""
    return _with_viewer("replay.html", ReplayViewer(lambda *_: replay, viewer))


def folder_app(folder: Path) -> Starlette:
    """The site that lists a folder's recorded games. /game shows one."""
    replays = ReplayList(folder)
    routes = [command("games", replays.games)]
    return _with_viewer("games.html", ReplayViewer(replays.find), routes)


def _with_viewer(
    home: str, viewer: ReplayViewer, others: Sequence[Route] = (), *closers: Callable[[], None]
) -> Starlette:
    """A site with a home page. A game's address works on every site, however that serves it."""
    routes = [
        Route("/", lambda request: page("replay.html" if "game" in request.query_params else home)),
        *(Route(path, lambda request: page("replay.html")) for path in ("/game", "/replay")),
        command("home", lambda: {"page": home}),
        command("outline", viewer.outline),
        command("absence", viewer.absence),
        command("events", viewer.events),
        command("frame", viewer.frame),
        command("review", viewer.review),
    ]
    return make_app([*others, *routes], viewer.close, *closers)
