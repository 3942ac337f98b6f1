"""The two sites. A request names a move or a step, and never an agent or a path."""

from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from .. import envs
from ..arena import Replay
from .replay_viewer import Screening
from .server import command, make_app, page
from .session import Table


def play_app(table: Table) -> Starlette:
    """The table, and at /replay its game once that is over."""
    rules = envs.spec(table.company.game).rules
    return make_app(
        [
            page("/", "play.html"),
            Route("/rules", lambda request: PlainTextResponse(rules)),
            command("scene", lambda: table.scene),
            command("move", table.move),
            command("advance", table.advance),
            command("hint", table.hint),
            command("resume", table.resume),
            command("new", table.new_game),
            command("save", table.save),
            *_replay_routes("/replay", Screening(table.replay, table.company.seat)),
        ]
    )


def replay_app(replay: Replay, viewer: int | None = None) -> Starlette:
    return make_app(_replay_routes("/", Screening(lambda: replay, viewer)))


def _replay_routes(path: str, screening: Screening) -> list[Route]:
    return [
        page(path, "replay.html"),
        command("outline", screening.outline),
        command("events", screening.events),
        command("frame", screening.frame),
    ]
