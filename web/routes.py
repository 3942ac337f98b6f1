"""The routes of the play and replay sites. No request can name an agent or a path."""

from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from .. import envs
from ..arena import Replay
from .replay_viewer import ReplayViewer
from .server import command, make_app, page
from .session import Session


def play_app(session: Session) -> Starlette:
    """The site on which a person plays. Once a game is over, /replay shows it."""
    rules = envs.spec(session.opponents.game).rules
    return make_app(
        [
            page("/", "play.html"),
            Route("/rules", lambda request: PlainTextResponse(rules)),
            command("scene", lambda: session.scene),
            command("move", session.move),
            command("advance", session.advance),
            command("hint", session.hint),
            command("resume", session.resume),
            command("new", session.new_game),
            command("save", session.save),
            *_replay_routes("/replay", ReplayViewer(session.replay, session.opponents.seat)),
        ]
    )


def replay_app(replay: Replay, viewer: int | None = None) -> Starlette:
    """The site that steps through a recorded game, as `viewer` or as a spectator."""
    return make_app(_replay_routes("/", ReplayViewer(lambda: replay, viewer)))


def _replay_routes(path: str, replay_viewer: ReplayViewer) -> list[Route]:
    return [
        page(path, "replay.html"),
        command("outline", replay_viewer.outline),
        command("events", replay_viewer.events),
        command("frame", replay_viewer.frame),
    ]
