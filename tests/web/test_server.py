"""Requests that the server must refuse, each with a message and no change to the game."""

import mimetypes
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import pytest

from astrozoo.envs import AstrozooError
from astrozoo.web.opponents import Opponents
from astrozoo.web.routes import play_app
from astrozoo.web.server import serving
from astrozoo.web.session import Session

STAY, WAIT = 0, 35


@pytest.fixture
def session():
    return Session(Opponents("merchant_prince"), seed=0)


@pytest.mark.parametrize(
    ("change", "headers", "status"),
    [
        ({}, {"Host": "elsewhere.example"}, 403),
        ({}, {"Host": "localhost.elsewhere.example"}, 403),
        ({}, {"Origin": "http://elsewhere.example"}, 403),
        ({}, {"Origin": "http://127.0.0.1:1"}, 403),
        ({}, {"Origin": "null"}, 403),
        ({"turn": "old"}, {}, 409),
        ({"action": WAIT}, {}, 409),
        ({"action": -1}, {}, 409),
        ({"action": 10**30}, {}, 409),
        ({"action": False}, {}, 400),
        ({"action": "0"}, {}, 400),
        ({"agent": "random"}, {}, 400),
        ({"turn": "x" * 2000}, {}, 413),
        ("[0]", {}, 400),
        ("{", {}, 400),
        ("[" * 1000, {}, 400),
    ],
)
def test_a_bad_move_changes_nothing(session, serve, post, change, headers, status):
    address, before = serve(play_app(session)), session.scene
    move = {"turn": before["turn"], "action": STAY}
    refusal = post(address, "move", change if isinstance(change, str) else move | change, headers)
    assert (refusal[0], list(refusal[1])) == (status, ["message"])
    assert post(address, "scene") == (200, before)
    assert post(address, "move", move, {"Origin": address.partition("/?")[0]})[0] == 200
    assert post(address, "move", move)[0] == 409


def test_nothing_is_served_without_the_token(session, serve, post):
    address, other = serve(play_app(session)), serve(play_app(session))
    bare, direct = address.partition("?")[0], urllib.request.ProxyHandler({})
    for query in ("", "?token=", "?token=%C3%A9", f"?{urlsplit(other).query}"):
        assert post(bare + query, "scene")[0] == 403
        for path in ("", "rules", "replay", "static/play.js"):
            with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
                urllib.request.build_opener(direct).open(bare + path + query)
            refusal.value.close()
    browser = urllib.request.build_opener(direct, urllib.request.HTTPCookieProcessor())
    for each in (address, other, bare + "rules"):
        with browser.open(each) as response:
            assert response.status == 200


def test_a_tunnel_may_use_another_port(session, serve, post):
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert post(serve(play_app(session)), "scene", {}, tunnel)[0] == 200


def test_a_game_in_progress_cannot_be_watched(session, serve, post):
    address = serve(play_app(session))
    asked = {"outline": {}, "events": {"viewer": 1}, "frame": {"step": 0, "viewer": 1}}
    asked["review"] = {"seat": 1}
    for command, body in asked.items():
        status, answer = post(address, command, body)
        assert (status, answer) == (
            409,
            {"message": "A game can be replayed only once it is over."},
        )


def test_a_port_in_use_is_named(session, serve):
    port = urlsplit(serve(play_app(session))).port
    with pytest.raises(AstrozooError, match=f"port {port}: it is in use"):  # noqa: SIM117
        with serving(play_app(session), port):
            pass


def test_media_types_do_not_depend_on_the_system(session, serve, monkeypatch):
    mimetypes.init()
    address, direct = serve(play_app(session)), urllib.request.ProxyHandler({})
    for path, suffix, kind in [
        ("static/play.js", ".js", "text/javascript"),
        ("static/style.css", ".css", "text/css"),
        ("", ".html", "text/html"),
    ]:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
        with urllib.request.build_opener(direct).open(address.replace("?", f"{path}?")) as response:
            assert response.headers.get_content_type() == kind
