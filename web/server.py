"""Serves pages to whoever has the printed address, and to no other site in their browser."""

import errno
import os
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from pydantic import ConfigDict, ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..envs.utils.errors import AstrozooError
from .payloads import Json

STATIC = Path(__file__).parent / "static"
# Python would ask the system, and the Windows registry may call a script plain text.
_MEDIA_TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript"}
_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST = 1024  # bytes
_CLOSING_SECONDS = 1
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def make_app(routes: Sequence[BaseRoute], *closers: Callable[[], None]) -> Starlette:
    """An app with these routes and the static files, which refuses strangers and other sites.

    `serving` calls the `closers` at its end, since a lifespan would wait for every request.
    """
    static = Mount("/static", StaticFiles(directory=STATIC))
    app = Starlette(routes=[*routes, static], middleware=[Middleware(BaseHTTPMiddleware, _guard)])
    app.state.closers, app.state.token = closers, secrets.token_hex(24)
    return app


def page(name: str) -> Response:
    """One of the static pages."""
    return FileResponse(STATIC / name, media_type="text/html")


def command(name: str, function: Callable[..., Json]) -> Route:
    """`POST /api/NAME`, whose JSON object holds exactly the function's arguments."""
    checked = validate_call(config=ConfigDict(strict=True))(function)

    async def answer(request: Request) -> Response:
        try:
            arguments = await request.json()
        except (ValueError, RecursionError):
            arguments = None
        if not isinstance(arguments, dict):
            return _refusal(400, "A request must be a JSON object.")
        try:
            return JSONResponse(await run_in_threadpool(lambda: checked(**arguments)))
        except ValidationError as error:
            fault = error.errors()[0]
            return _refusal(400, f"Bad request: {fault['loc']}: {fault['msg']}.")
        except (AstrozooError, OSError) as error:
            return _refusal(409, str(error))

    return Route(f"/api/{name}", answer, methods=["POST"])


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"message": message}, status)


async def _guard(request: Request, handle: Callable[[Request], Awaitable[Response]]) -> Response:
    """Refuse strangers, other sites and DNS rebinding. Any port will do, for SSH tunnels."""
    host, length = request.headers.get("host", ""), request.headers.get("content-length", "")
    if host.partition(":")[0] not in (_LOOPBACK, "localhost"):
        response = _refusal(403, f"This page is served only as {_LOOPBACK} or localhost.")
    elif request.headers.get("origin", f"http://{host}") != f"http://{host}":
        response = _refusal(403, "Requests from other sites are refused.")
    elif not _has_token(request):
        response = _refusal(403, "Open the address that the terminal printed, with its token.")
    elif request.method == "POST" and not (length.isdecimal() and int(length) <= _LARGEST_REQUEST):
        response = _refusal(413, f"A request must state a length of {_LARGEST_REQUEST} or less.")
    else:
        response = await handle(request)
        if response.status_code < 300 and (kind := _MEDIA_TYPES.get(Path(request.url.path).suffix)):
            response.headers["Content-Type"] = f"{kind}; charset=utf-8"
        if "token" in request.query_params:
            response.set_cookie(
                _cookie_name(request), request.app.state.token, httponly=True, samesite="lax"
            )
    response.headers.update(_HEADERS)
    return response


def _has_token(request: Request) -> bool:
    """Whether a request has the token, in its address or in the cookie that keeps it."""
    given = request.query_params.get("token"), request.cookies.get(_cookie_name(request))
    token = request.app.state.token.encode()
    return any(secrets.compare_digest(each.encode(), token) for each in given if each)


def _cookie_name(request: Request) -> str:
    """Name the cookie by the port, since a browser shares a host's cookies among its ports."""
    return f"astrozoo-{request.scope['server'][1]}"


@contextmanager
def serving(app: Starlette, port: int = 0) -> Iterator[str]:
    """Serve on loopback, on a free port for 0, and yield the address with its token.

    The server has a daemon thread, so that Ctrl-C need not wait for an agent that is thinking.
    """
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = (
            "it is in use" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        )
        raise AstrozooError(
            f"Cannot listen on port {port}: {reason}. Leave out --port to get a free one."
        ) from None
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off", ws="none"))
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?token={app.state.token}"
    thread.start()
    try:
        yield address
    finally:
        server.should_exit = True
        thread.join(_CLOSING_SECONDS)
        for close in app.state.closers:
            close()


@contextmanager
def browser_at(address: str) -> Iterator[None]:
    """Open the address in the user's browser, if there is a display.

    Other users can read a browser's command line, so that names a private file which leads there.
    """
    with tempfile.TemporaryDirectory() as folder:
        # With no display, `webbrowser` would start a text browser that takes over the terminal.
        wanted = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
        if wanted or sys.platform in ("darwin", "win32"):
            page = Path(folder, "astrozoo.html")
            page.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', "utf-8")
            threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
