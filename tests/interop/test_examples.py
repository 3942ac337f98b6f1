"""docs/examples against the real libraries. `make test-interop` installs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "docs" / "examples"
# The examples that learn a task, and need no other library, are in tests/training.
TRAINERS = sorted(file.stem for file in EXAMPLES.glob("*.py") if "\nOPTIONS" in file.read_text())

pytestmark = pytest.mark.interop


@pytest.mark.parametrize("example", TRAINERS)
def test_it_learns_by_legal_moves_and_stays_on_loopback(example, tmp_path):
    """Every example's env raises at an illegal action, so a run that ends has sent none."""
    # The libraries are installed without bytecode, so let Python keep what it compiles.
    settings = {"PYTHONPATH": str(EXAMPLES), "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    done = subprocess.run(
        [sys.executable, HERE / "trial.py", example],
        cwd=tmp_path,
        env=os.environ | settings,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(next(line for line in done.stdout.splitlines() if line.startswith('{"')))
    before, after = (found[stage]["agents"][0] for stage in ("before", "after"))
    print(example, before["win_share"], "->", after["win_share"], after["win_interval"])
    assert (after["illegal"], after["errors"]) == (0, 0)
    assert after["win_interval"][0] > before["win_interval"][1]
    # Training on one repeated deal of the dice game gains up to 12 points, so ask for more.
    assert after["win_interval"][0] > 1 / found["after"]["options"]["players"] + 0.12

    hosts = {address.removeprefix("::ffff:") for address in found["addresses"]}
    assert hosts <= {"127.0.0.1", "::1", "localhost"}
    assert any("raylet" in command for command in found["commands"]) == (example == "rllib_ppo")
    assert not any("dashboard.py" in command for command in found["commands"])
