"""Each game's page follows the template and matches the code, and cited rules exist."""

import re
import runpy
from pathlib import Path

import pytest

from astrozoo import envs
from astrozoo.envs.engine import GAMES, find_game
from support import every_published_game

ROOT = Path(__file__).parents[2]
HEADINGS = [
    "The rules in brief",
    "Options",
    "Observation",
    "Actions",
    "Scores and secrets",
    "Progress",
    "The scripted bot",
    "Strong play",
    "Balance",
    "Events and stats",
    "Rulings",
]
TABLES = ["summary", "options", "view", "full", "entities", "actions"]
TABLES += ["handicaps", "habits", "luck", "events"]


@every_published_game
def test_the_page_matches_the_code(game):
    page = (ROOT / "docs" / "games" / f"{game}.md").read_text("utf-8")
    assert [title for title in re.findall("^## (.*)", page, re.M) if title in HEADINGS] == HEADINGS
    assert re.findall(r"generated: (\w+)", page) == TABLES
    refreshed = runpy.run_path(ROOT / "docs" / "generate.py")["refreshed"]
    assert page == refreshed(game), "run: python docs/generate.py"


@every_published_game
def test_cited_rules_exist(game):
    defined = set(re.findall(r"\*\*([A-Z]+-\d+)", envs.spec(game).rules))
    prefix = min(defined).split("-")[0]
    folders = [ROOT / "envs" / game, ROOT / "agents", ROOT / "tests" / "games" / game]
    text = "".join(path.read_text("utf-8") for each in folders for path in each.rglob("*.py"))
    assert set(re.findall(rf"\b{prefix}-\d+", text)) <= defined


@pytest.mark.parametrize("game", GAMES)
def test_the_registry_matches_the_game(game):
    assert GAMES[game].simultaneous == find_game(game).SIMULTANEOUS
