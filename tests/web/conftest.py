"""Sites served on loopback, a plain client for them, and a browser."""

import contextlib
import http.client
import itertools
import json
import secrets
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from astrozoo.web.server import serving

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(autouse=True)
def seeded_deals(monkeypatch):
    """A table draws each new game's seed from the system. Here they count up instead."""
    seeds = itertools.count(10**14)
    monkeypatch.setattr(secrets, "randbelow", lambda limit: next(seeds))


@pytest.fixture
def serve():
    """Serves an app until the test ends, and gives its address."""
    with contextlib.ExitStack() as stack:
        yield lambda app: stack.enter_context(serving(app))


@pytest.fixture
def post():
    """Sends a command as the page does, and gives the status and the answer."""

    def send(address, command, body=None, headers=None):
        text = body if isinstance(body, str) else json.dumps(body or {})
        with contextlib.closing(http.client.HTTPConnection(urlsplit(address).netloc)) as link:
            link.request("POST", f"/api/{command}?{urlsplit(address).query}", text, headers or {})
            response = link.getresponse()
            return response.status, json.load(response)

    return send


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("There is no chromium on PATH; see `make chromium`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_OFFLINE)


@pytest.fixture
def visit(browser, serve):
    """Opens an app or its address at laptop size. A script error, or a request elsewhere, fails."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    errors, requests, addresses = [], [], []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: requests.append(request.url))

    def open_page(app, ready="#picture svg"):
        addresses.append(app if isinstance(app, str) else serve(app))
        page = context.new_page()
        page.goto(addresses[-1])
        page.wait_for_selector(ready)
        return page

    yield open_page
    context.close()
    assert errors == []
    assert {urlsplit(url).netloc for url in requests} <= {
        urlsplit(each).netloc for each in addresses
    }
