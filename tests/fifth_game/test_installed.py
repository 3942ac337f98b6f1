"""A game that a package offers, or that is added to a copy of astrozoo, works like the others."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT, OUTSIDE = Path(__file__).parents[2], Path(__file__).parent / "outside"
SOURCE = (OUTSIDE / "claim_jump.py").read_text("utf-8")
REGISTERS = "envs.register(sys.modules[__name__])"
MATCH = "-m", "astrozoo.cli", "match", "claim_jump", "--games", "40", "--json"
# A bot that notes each process in which it plays.
BOT = """
import os, pathlib
def act(observation, action_mask):
    pathlib.Path(f"pid-{os.getpid()}").touch()
    return action_mask.argmax()
"""


def python(folder, *arguments, status=0):
    """Run Python in `folder`, with its `site` on the path, and return what it printed."""
    env = os.environ | {"PYTHONPATH": str(folder / "site")}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def install(folder, *entry_points, source=SOURCE):
    info = folder / "site" / "claim_jump-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: claim-jump\nVersion: 1.0\n")
    lines = entry_points or ["claim_jump-v0 = claim_jump"]
    (info / "entry_points.txt").write_text("\n".join(["[astrozoo.games]", *lines]))
    (folder / "site" / "claim_jump.py").write_text(source, "utf-8")


def test_it_has_its_ids_and_is_imported_at_its_first_use(tmp_path):
    install(tmp_path, source=SOURCE.replace(REGISTERS, ""))
    program = """
import sys, gymnasium, pettingzoo
from astrozoo import envs
assert envs.games()[-1] == "claim_jump" and "claim_jump" not in sys.modules
gymnasium.make("astrozoo/claim_jump-v0").reset(seed=0)
pettingzoo.make("parallel", "astrozoo/claim_jump-v0").reset(seed=0)
"""
    python(tmp_path, "-c", program)
    assert "Claim Jump" in python(tmp_path, "-m", "astrozoo.cli", "games")


def test_its_tasks_get_their_ids_at_its_first_use(tmp_path):
    tasks = 'TASKS = {"drill": envs.Task("a drill", version=2)}'
    install(tmp_path, source=SOURCE.replace(REGISTERS, tasks))
    program = """
import gymnasium
from astrozoo import agents
agents.make("random", "claim_jump")
assert gymnasium.spec("astrozoo/claim_jump-drill-v2").kwargs["task"] == "drill"
"""
    python(tmp_path, "-c", program)


@pytest.mark.parametrize("where", ["workers=2", "workers=2, cluster='local'"])
def test_its_matches_are_played_in_other_processes(where, tmp_path):
    if "cluster" in where:
        pytest.importorskip("ray")
    install(tmp_path)
    (tmp_path / "bot.py").write_text(BOT)
    program = f"""
import os, pathlib
from astrozoo import arena
from astrozoo.envs.engine import is_installed
def play(**where):
    return arena.match("claim_jump", ["bot.py:act", "scripted"], 40, chunk=10, **where).to_pandas()
assert play({where}).equals(play(workers=1)) and is_installed("claim_jump")
assert any(pathlib.Path().glob("pid-*")) and not pathlib.Path(f"pid-{{os.getpid()}}").exists()
"""
    python(tmp_path, "-c", program)


def test_a_changed_game_of_its_name_stays_in_this_process(tmp_path):
    install(tmp_path)
    program = """
import claim_jump
from astrozoo import envs
from astrozoo.envs.engine import is_installed
assert is_installed("claim_jump")
claim_jump.TITLE = "Changed"
envs.register(claim_jump)
assert envs.spec("claim_jump").title == "Changed" and not is_installed("claim_jump")
"""
    python(tmp_path, "-c", program)


def test_faulty_entry_points_are_named_and_harm_no_other_game(tmp_path):
    faulty = "claim_jump-v1 = claim_jump", "lost-v0 = gone", "starfarers-v0 = ours", "Odd = odd"
    install(tmp_path, *faulty)
    program = """
import pytest
with pytest.warns(UserWarning) as warned:
    from astrozoo import envs
told = " ".join(str(each.message) for each in warned)
assert "starfarers-v0 of ours is left out" in told and "Odd of odd is left out" in told
assert envs.spec("starfarers").title == "Starfarers of Catan"
with pytest.raises(envs.AstrozooError, match="Cannot import gone, the game lost"):
    envs.make("lost")
with pytest.raises(envs.AstrozooError, match="listed as claim_jump-v1, but .* claim_jump-v0"):
    envs.make("claim_jump")
"""
    python(tmp_path, "-c", program)


def test_a_built_in_game_takes_three_folders_and_one_line(tmp_path):
    copy, skipped = tmp_path / "site" / "astrozoo", shutil.ignore_patterns("__pycache__", "stored")
    for folder in ("agents", "arena", "cli", "conformance", "docs", "envs", "training", "web"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=skipped)
    shutil.copytree(ROOT / "tests", copy / "tests", ignore=skipped)
    shutil.copy(ROOT / "pyproject.toml", copy)

    rules, bot = SOURCE.replace("from astrozoo import envs\n", "").split("class Weights")
    files = {
        "envs/claim_jump/__init__.py": rules,
        "agents/games/claim_jump/bot.py": "from astrozoo.envs.claim_jump import *\n"
        f"class Weights{bot.partition('BOT =')[0]}STYLES = {{'rash': {{'thrift': -4.0}}}}",
        "agents/games/claim_jump/__init__.py": "from ...kit import Kit\nfrom . import bot\n"
        "KIT = Kit(bot=bot)",
    }
    for name, text in files.items():
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text, "utf-8")
    shutil.copytree(OUTSIDE / "games" / "claim_jump", copy / "tests" / "games" / "claim_jump")
    registry, head = copy / "envs" / "engine" / "registry.py", "\nGAMES = {\n"
    line = '    "claim_jump": Listing("astrozoo.envs.claim_jump", simultaneous=True),\n'
    registry.write_text(registry.read_text("utf-8").replace(head, head + line), "utf-8")

    report = python(tmp_path, *MATCH, "search:8", "scripted:rash", "--workers", "2")
    assert json.loads(report)["game"] == "claim_jump"
    tests = [copy / "tests" / "conformance" / f"test_{name}.py" for name in ("golden", "pages")]
    assert "2 passed" in python(tmp_path, "-m", "pytest", *tests, "-k", "claim_jump")

    with (copy / "envs" / "claim_jump" / "__init__.py").open("a") as file:
        file.write("from ..engine import GamePool\n")
    lint = "from importlinter.cli import lint_imports_command as lint; lint()"
    broken = python(
        tmp_path, "-c", lint, "--config", copy / "pyproject.toml", "--no-cache", status=1
    )
    assert "astrozoo.envs.claim_jump -> astrozoo.envs.engine" in broken
