"""Each command, once. `make test-versions` runs these at both ends of the supported versions."""

import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from astrozoo.cli.commands import app
from support import DICE, served_page

pytestmark = pytest.mark.versions
COMMAND = [sys.executable, "-m", "astrozoo.cli"]
# Each line, with a word that it must print.
LINES = {
    "--help": "tournament",
    "games starfarers": "players",
    "warm": "starfarers is ready",
    "match starfarers expert:8 pretrained scripted --games 4 --out out --workers 2": "pretrained",
    f"tournament {DICE} search:8 pretrained random --games 30 --out out": "random",
    f"benchmark {DICE} scripted --quick --out out": "exploited",
    f"aggregate {Path(__file__).parents[1]}/stored/70b33cf/benchmark --out out": "IQM",
    "tasks": "navigate",
    f"tune {DICE} --games 100 --out tuned.json": "tuned.json",
}
TRAINING = {
    f"train {DICE} --steps 2e4 -o players=1 --out run": "run",
    f"train {DICE} --recipe expert --steps 2e4 --out run": "run",
    f"exploit {DICE} scripted --attacks ppo,exploiters --steps 2e3 --games 48": "gain",
    "demo": "optimal",
}
SERVERS = f"play {DICE}", "replay games"


def run(line, folder):
    done = subprocess.run([*COMMAND, *line.split()], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_no_command_is_left_out():
    tried = {line.split()[0] for line in (*LINES, *TRAINING, *SERVERS)}
    assert tried >= typer.main.get_command(app).commands.keys()


@pytest.mark.parametrize(("line", "word"), (LINES | TRAINING).items())
def test_a_command_runs(line, word, tmp_path):
    if line in TRAINING and not importlib.util.find_spec("torch"):
        pytest.skip("needs the [train] extra")
    assert word in run(line, tmp_path)


@pytest.mark.parametrize("line", SERVERS)
def test_a_page_is_served(line, tmp_path):
    run(f"match {DICE} scripted --games 2 --record games", tmp_path)
    command = [*COMMAND, *line.split(), "--no-browser"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        assert b"<html" in served_page(server)
