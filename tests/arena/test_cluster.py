import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from astrozoo import arena
from astrozoo.envs import AstrozooError
from support import DICE

pytest.importorskip("ray")

# Ray runs in a process of its own, since it takes over signals and logging.
SCRIPT = """
import json, sys
import psutil
from astrozoo import arena

seen = {"addresses": set(), "commands": set()}

def look(done, total):
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        try:
            seen["commands"].add(" ".join(process.cmdline()[:3]))
            for link in process.net_connections():
                seen["addresses"] |= {end.ip for end in (link.laddr, link.raddr) if end}
        except psutil.Error:
            pass

agents = {"a": sys.argv[2], "b": "scripted", "c": "random"}
report = arena.tournament(sys.argv[1], agents, 60, cluster="local", workers=2, progress=look)
print(json.dumps({"csv": report.to_pandas().to_csv()} | {key: [*seen[key]] for key in seen}))
"""


def test_ray_stays_on_loopback_and_gives_the_same_results_with_a_worker_killed(bot, tmp_path):
    command = [sys.executable, "-c", SCRIPT, DICE, bot("Mortal")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    found = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    assert (tmp_path / "died").exists()
    here = arena.tournament(DICE, {"a": bot("first"), "b": "scripted", "c": "random"}, 60)
    assert found["csv"] == here.to_pandas().to_csv()
    assert {each.removeprefix("::ffff:") for each in found["addresses"]} - {"::1"} == {"127.0.0.1"}
    assert any("raylet" in each for each in found["commands"])
    assert not any("dashboard.py" in each for each in found["commands"])


@pytest.mark.parametrize("address", ["", "locale", "127.0.0.1:port", "[::1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(AstrozooError, match="local, auto or HOST:PORT"):
        arena.match(DICE, ["random"], cluster=address)


def test_an_address_where_nothing_listens_is_refused():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(AstrozooError, match="No Ray cluster answers"):
            arena.match(DICE, ["random"], cluster=f"127.0.0.1:{ours.getsockname()[1]}")


def run_nodes(function, folder):
    recipe = {"steps": 2048, "leg_steps": 512, "envs": 32, "eval_games": 8, "threads": 1}
    recipe |= {"teacher": "bot", "tables": [{"players": 2}], "stages": [{"epochs": 1}]}
    (folder / "tiny.json").write_text(json.dumps(recipe))
    command = [sys.executable, Path(__file__).with_name("nodes.py"), function]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, timeout=1800)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_games_on_two_nodes_give_the_local_results_with_one_killed(tmp_path):
    run_nodes("games", tmp_path)
    assert (tmp_path / "killed").exists()


@pytest.mark.slow
def test_seeds_on_two_nodes_give_the_local_weights_with_one_killed(tmp_path):
    assert "the Ray cluster has no GPU" in run_nodes("seeds", tmp_path)
    assert not (tmp_path / "refused").exists()


@pytest.mark.slow
def test_each_seed_gets_a_gpu_of_its_own_from_ray(tmp_path):
    run_nodes("gpus", tmp_path)
    assert sorted(mark.read_text() for mark in tmp_path.glob("*.gpu")) == ["0", "1"]
