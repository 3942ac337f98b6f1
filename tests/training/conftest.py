import pytest

from astrozoo import training
from support import DICE


@pytest.fixture(scope="session")
def tiny():
    """A recipe with both kinds of stage, a league and four segments, that runs in seconds."""
    return {
        "steps": 2048,
        "leg_steps": 512,
        "envs": 32,
        "head_start": 4,
        "eval_games": 8,
        "snapshots": 2,
        "optimizer": "muon",
        "teacher": "bot",
        "threads": 1,
        "tables": [{"players": 3}],
        "options": {"target_wins": 1},
        "network": {
            "width": 16,
            "depth": 1,
            "levels": [],
            "groups": [{"fields": ["faces"], "blocks": ["KEEP"], "width": 4, "pooled": 2}],
        },
        "stages": [
            {"kind": "imitation", "teacher_plays": [1, 0], "opponents": {"bot": 1}, "epochs": 1},
            {"share": 3, "imitation": [0.1, 0], "shaping": [0.1, 0], "epochs": 1},
        ],
    }


@pytest.fixture(scope="session")
def run(tiny, tmp_path_factory):
    """A finished run, which no test may change."""
    out = tmp_path_factory.mktemp("runs") / "première course"
    return training.train(DICE, out, config=tiny, progress=False)
