"""The text bot needs no other library, so it runs with the rest of the tests."""

import runpy
from pathlib import Path

import pytest

from astrozoo import arena, envs

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "text_bot.py"


@pytest.fixture
def bot():
    return runpy.run_path(EXAMPLE)["TextBot"]()


def test_it_beats_a_homebody_and_drops_its_notes(bot):
    text = arena.match("merchant_prince", [bot, "scripted:homebody"], games=40)[0]
    assert (text.illegal, text.errors) == (0, 0), text.first_error
    assert text.win_interval[0] > 0.5
    assert not bot.notes


def test_it_counts_each_raid_of_the_log_once(bot):
    env = envs.make("merchant_prince")
    env.reset(seed=0)
    for _ in range(150):
        raids = [action for action, words in env.legal_moves().items() if words.startswith("raid")]
        action = bot.act(env.decisions())[0]
        env.step(raids[0] if raids and env.agent_selection == "player_1" else action)
        if env.terminations["player_0"]:
            break
    notes = bot.notes[0, 0]
    told = env.log()[: notes.lines_read]
    assert notes.raids_seen == sum(line.startswith("player_1 raids") for line in told) > 0
