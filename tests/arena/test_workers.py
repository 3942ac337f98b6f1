import os
import subprocess
import sys
from concurrent.futures import Future

import pytest

from astrozoo import arena
from astrozoo.arena.play import dispatch
from astrozoo.envs import AstrozooError
from support import DICE


def test_results_are_the_same_whatever_the_workers_and_chunks(tmp_path):
    def run(name, **executor):
        agents = ["scripted", "random", "search:8", "random"]
        report = arena.tournament(DICE, agents, 36, record=tmp_path / name, players=3, **executor)
        replays = {file.name: file.read_bytes() for file in (tmp_path / name).iterdir()}
        return (
            report.to_pandas().drop(columns="replay").to_csv(),
            report[0].rating_interval,
            replays,
        )

    assert run("a", workers=1, chunk=12) == run("b", workers=1) == run("c", workers=2, chunk=1)


def test_small_jobs_and_live_objects_stay_in_this_process(bot, tmp_path):
    def live(observation, mask):
        return mask.argmax()

    arena.match(DICE, [bot("Witness"), "random"], games=10)
    arena.match(DICE, [bot("Witness"), live], games=10, workers=2)
    assert [int(file.stem) for file in tmp_path.glob("*.pid")] == [os.getpid()]


def test_a_long_job_moves_to_workers_and_survives_the_death_of_one(bot, tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(dispatch, "_WORTH_WORKERS_SECONDS", 0)
    monkeypatch.setattr(dispatch, "usable_cores", lambda: 2)
    report = arena.match(DICE, {"a": bot("Mortal"), "b": "random"}, games=60)
    assert (tmp_path / "died").exists()
    expected = arena.match(DICE, {"a": bot("first"), "b": "random"}, games=60, workers=1)
    assert report.to_pandas().equals(expected.to_pandas())


def test_a_chunk_that_always_kills_its_worker_ends_the_run(monkeypatch):
    class Graveyard:
        size, lost = 1, (ChildProcessError,)

        def submit(self, deals):
            (future := Future()).set_exception(ChildProcessError())
            return future

        def close(self):
            pass

    monkeypatch.setattr(dispatch, "LocalPool", lambda *_: Graveyard())
    with pytest.raises(AstrozooError, match="A worker died 3 times"):
        arena.match(DICE, ["random"], workers=2)


def run_script(folder, text):
    (folder / "script.py").write_text(text)
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_script_needs_no_main_guard_and_workers_find_its_modules(tmp_path):
    (tmp_path / "mine.py").write_text("def act(_, mask): return mask.argmax()")
    script = f"""
import multiprocessing
from astrozoo import arena
multiprocessing.set_start_method("spawn")
print("once")
print(arena.match("{DICE}", ["mine:act", "random"], games=8, workers=2).games)
"""
    assert run_script(tmp_path, script) == "once\n8\n"


def test_a_match_runs_inside_a_users_own_fork_and_spawn_workers(tmp_path):
    script = f"""
import multiprocessing
from astrozoo import arena

def share(workers):
    return arena.match("{DICE}", ["random", "random"], games=40, workers=workers)[0].mean_score

if __name__ == "__main__":
    here = share(1)
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(1) as pool:
            print(pool.map(share, [2]) == [here])
"""
    assert run_script(tmp_path, script) == "True\nTrue\n"
