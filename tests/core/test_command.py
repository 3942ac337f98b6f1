"""The root of the `astrozoo` command, and its lists of games and options."""

import subprocess
import sys

import pytest

from astrozoo import envs
from support import DICE


def test_games_lists_games_and_options(astrozoo):
    status, out, _ = astrozoo("games")
    assert status == 0
    assert all(game in out for game in envs.games())
    assert "colony_reroll" in astrozoo("games", "Empire-Admiral-Fleet")[1]


def test_warm_says_what_is_ready(astrozoo):
    assert astrozoo("warm", DICE)[:2] == (0, f"{DICE} is ready\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("warm starfarer", "Did you mean 'starfarers'"),
        (f"match {DICE} random -o players", "KEY=VALUE"),
        (f"match {DICE} random -o players=2 -o Players=3", "given twice"),
        (f"match {DICE} random --seed -1", "--seed must be an integer"),
        (f"match {DICE} random --games many", "--games must be an integer"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(astrozoo, line, message):
    status, out, errors = astrozoo(*line.split())
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors


INTERRUPTED = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
sys.addaudithook(
    lambda event, what: (event, *what[:1]) == ("import", {!r}) and signal.raise_signal(2)
)
from astrozoo.cli import main
main()
"""


@pytest.mark.parametrize("module", ["numpy", "numba", "typer"])
def test_ctrl_c_during_start_up_is_quiet(module):
    command = [sys.executable, "-c", INTERRUPTED.format(module), "games"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")
