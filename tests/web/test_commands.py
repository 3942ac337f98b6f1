"""`astrozoo play` and `astrozoo replay`, run with no terminal and no display."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from astrozoo import agents, cli, envs
from astrozoo.cli.commands import app
from astrozoo.web import server
from support import DICE, play_on

# A test run in the background of a script would pass on its deafness to Ctrl-C.
MAIN = """
import signal
from astrozoo.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)
main()
"""
DREAMER = """
import time

def act(observation, action_mask):
    print("thinking", flush=True)
    time.sleep(600)
"""


@contextlib.contextmanager
def running(folder, *arguments):
    """Yields the process and its address, then stops it by Ctrl-C, which must be clean."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    with subprocess.Popen(
        [sys.executable, "-c", MAIN, *arguments],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if name not in screens},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield (
                process,
                re.search(r"http://127\.0\.0\.1:\d+/\?token=\w+", process.stdout.readline())[0],
            )
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_ctrl_c_stops_a_table_even_while_an_opponent_thinks(tmp_path, post):
    (tmp_path / "dreamer.py").write_text(DREAMER)
    command = ("play", "Merchant-Prince", "dreamer:act", "--seat", "1", "-o", "players=3")
    with ThreadPoolExecutor() as pool, running(tmp_path, *command) as (process, address):
        pool.submit(post, address, "advance", {"hurry": False})
        assert process.stdout.readline() == "thinking\n"
        holders = [seat["holder"] for seat in post(address, "scene")[1]["seats"]]
        assert holders == ["dreamer:act", "you", "dreamer:act"]


def test_replay_serves_a_file(tmp_path, post):
    env = envs.make(DICE)
    env.reset(seed=0)
    play_on(env, agents.make("scripted", DICE), 5)
    env.save_replay(tmp_path / "my game.replay")
    with running(tmp_path, "replay", "my game.replay", "--seat", "player_1") as (_, address):
        assert post(address, "outline")[1]["viewer"] == 1
        assert post(address, "frame", {"step": 5, "viewer": 1})[1]["description"] == env.describe(1)
        assert post(address, "frame", {"step": 6, "viewer": 1})[0] == 409
        assert post(address, "frame", {"step": 0, "viewer": 9})[0] == 409


@pytest.mark.parametrize(("folder", "flags"), [("my games", []), ("-games", ["--json"])])
def test_a_recorded_match_prints_the_command_that_lists_it(
    folder, flags, tmp_path, post, monkeypatch, capfd
):
    monkeypatch.chdir(tmp_path)
    match = ["match", DICE, "random", "--games=2", "--workers=1", f"--record={folder}", *flags]
    app(match, standalone_mode=False)
    out, err = capfd.readouterr()
    command = shlex.split((err if flags else out).rpartition(": astrozoo ")[2])
    with running(tmp_path, *command) as (_, address):
        while (listed := post(address, "games")[1])["unread"]:
            pass
        games = listed["games"]
        assert len(games) == 2
        # Ctrl-C must also end the expert, who is now at work.
        assert post(address, "review", {"seat": 0, "game": games[1]["game"]})[0] == 200


@pytest.mark.parametrize(
    ("arguments", "missing", "cause"),
    [
        (["play", DICE], "uvicorn", "astrozoo play needs the [web] extra"),
        (["replay", "a.replay"], "starlette", "astrozoo replay needs the [web] extra"),
        (["play", DICE, "--port", "70000"], None, "--port must be an integer from 0 to 65535"),
        (["play", DICE, "--seat", "first"], None, "Choose from: player_0"),
        (["play", DICE, "--seed", "-1"], None, "--seed must be"),
        (["replay", "absent.replay"], None, "there is no such file"),
        (["replay", str(Path(__file__).parent)], None, "holds no .replay files"),
        (["replay", ".", "--seat", "0"], None, "--seat is for one replay"),
    ],
)
def test_a_mistake_gets_one_message(arguments, missing, cause, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["astrozoo", *arguments])
    if missing:
        monkeypatch.setitem(sys.modules, missing, None)
    with pytest.raises(SystemExit, match="2"):
        cli.main()
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_a_browser_is_opened_only_where_there_is_a_display(monkeypatch):
    opened = []
    monkeypatch.setattr(server.webbrowser, "open", opened.append)
    monkeypatch.setattr(server.threading.Thread, "start", server.threading.Thread.run)
    monkeypatch.setattr(os, "environ", {})
    with server.browser_at("http://127.0.0.1/?token=without"):
        assert opened == []
    os.environ["DISPLAY"] = ":0"
    with server.browser_at("http://127.0.0.1/?token=secret"):
        # Other users can read the browser's command line, but not the file that it names.
        (page,) = (Path(each.removeprefix("file://")) for each in opened)
        assert ("secret" in opened[0], "secret" in page.read_text()) == (False, True)
        assert page.parent.stat().st_mode & 0o077 == 0
