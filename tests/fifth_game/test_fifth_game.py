"""A game from outside the package gets everything that docs/adding_a_game.md promises.

It runs in processes of its own, so that it never enters the other tests' registry.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture
def python(tmp_path):
    """Runs Python in a copy of the author's folder, and returns what it printed."""
    folder = shutil.copytree(HERE / "outside", tmp_path / "outside")

    def run(*arguments):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.long
def test_it_is_played_searched_matched_and_trained(python):
    assert python("tour.py").split() == [
        "aec_and_batch",
        "search",
        "expert",
        "matches",
        "a_training_run",
    ]


def test_it_passes_the_conformance_suite(python):
    suite = HERE.parent / "conformance"
    printed = python("-m", "pytest", suite, "-p", "claim_jump", "-k", "claim_jump", "-v")
    passed_in = set(re.findall(r"test_(\w+)\.py::.*PASSED", printed))
    assert passed_in >= {"agreement", "checkers", "checks", "faults", "golden", "log"}


def test_the_command_sees_it_once_it_is_imported(python):
    start = "import claim_jump, astrozoo.cli; astrozoo.cli.main()"
    printed = python("-c", start, "match", "Claim-Jump", "scripted", "random", "--json")
    assert json.loads(printed)["game"] == "claim_jump"


EDIT = """
import importlib, pathlib, pytest, claim_jump
from astrozoo import arena, envs

def score(**settings):
    return arena.match("claim_jump", ["random"], 8, **settings)[0].mean_score

before = score(out="out")
with pytest.raises(envs.AstrozooError, match="the game claim_jump is your own code"):
    score(out="out")
assert score(out="out", resume=True) == before
file, end = pathlib.Path(claim_jump.__file__), "envs.register("
more = "usual = score\\n@rule\\ndef score(state, seat): return usual(state, seat) + 1\\n"
file.write_text(file.read_text().replace(end, more + end))
importlib.reload(claim_jump)
with pytest.raises(envs.AstrozooError, match="the code of claim_jump has changed"):
    score(out="out", resume=True)
print(score() - before)
"""


def test_a_game_that_is_edited_and_registered_again_has_its_new_rules(python):
    assert float(python("-c", EDIT)) == 1
