from pathlib import Path

import pytest


@pytest.fixture
def bot(tmp_path, monkeypatch):
    """The agent name of something in bots.py. Those that leave marks leave them in tmp_path."""
    monkeypatch.setenv("ARENA_TEST", str(tmp_path))
    return lambda name: f"{Path(__file__).with_name('bots.py')}:{name}"


@pytest.fixture
def kept():
    """Files of earlier releases, which must go on opening. Never write them again."""
    return Path(__file__).parents[1] / "stored" / "arena"
