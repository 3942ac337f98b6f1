"""Stored work survives a second run, a full disk, and Windows' refusal to replace an open file."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from astrozoo import arena
from astrozoo.arena.data import store
from astrozoo.arena.play import dataset, journal
from astrozoo.envs import AstrozooError
from support import DICE, hold_open

SHORT = {"target_wins": 1, "workers": 1}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_a_second_collection_is_refused_while_the_first_runs(tmp_path):
    def intrude(done, total):
        for run in (arena.collect, arena.match):
            with pytest.raises(AstrozooError, match="Another run is writing"):
                run(DICE, "scripted", 2, out=tmp_path, **SHORT)

    data = arena.collect(DICE, "random", 8, out=tmp_path, progress=intrude, **SHORT)
    for name, array in arena.collect(DICE, "random", 8, **SHORT).items():
        assert np.array_equal(data[name], array)


def test_a_later_collection_replaces_the_files_but_not_the_arrays_in_use(tmp_path):
    first = arena.collect(DICE, "random", 4, out=tmp_path, **SHORT)
    before = np.array(first["action"])
    second = arena.collect(DICE, "scripted", 2, out=tmp_path, overwrite=True, **SHORT)
    assert np.array_equal(first["action"], before)
    assert np.array_equal(np.load(tmp_path / "action.npy"), second["action"])
    assert json.loads((tmp_path / "collection.json").read_text())["agents"] == ["scripted"]
    assert all(path.is_file() for path in tmp_path.iterdir())


def test_on_windows_a_small_collection_holds_no_file_open(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_MAPS_FROM", 2**30)
    data = arena.collect(DICE, "random", 2, out=tmp_path, **SHORT)
    assert {type(array) for array in data.values()} == {np.ndarray}


def test_a_collection_that_is_in_use_stays_whole_and_the_new_one_is_kept(tmp_path, monkeypatch):
    arena.collect(DICE, "random", 4, out=tmp_path, **SHORT)
    before = contents(tmp_path)
    hold_open(monkeypatch, tmp_path / "outcome.npy")
    with pytest.warns(UserWarning, match=r"outcome.npy.* new collection is in .*collection-2"):
        data = arena.collect(DICE, "scripted", 2, out=tmp_path, overwrite=True, **SHORT)
    assert contents(tmp_path) == before
    kept = arena.load_collection(tmp_path / "collection-2")
    for name, array in arena.collect(DICE, "scripted", 2, **SHORT).items():
        assert np.array_equal(kept[name], array)
        assert np.array_equal(data[name], array)


def test_an_open_games_csv_does_not_cost_the_report(tmp_path, monkeypatch):
    arena.match(DICE, "random", 2, out=tmp_path, **SHORT)
    with monkeypatch.context() as patch:
        hold_open(patch, tmp_path / "games.csv")
        with pytest.warns(UserWarning, match=r"games.csv.*results are saved"):
            assert arena.match(DICE, "random", 4, out=tmp_path, **SHORT).games == 4
    arena.match(DICE, "random", 4, out=tmp_path, **SHORT)
    assert len(pd.read_csv(tmp_path / "games.csv")) == 8


def test_record_added_on_resuming_gives_every_game_its_replay(tmp_path):
    out, record, agents = tmp_path / "out", tmp_path / "replays", ["scripted", "random"]
    arena.match(DICE, agents, 6, out=out, **SHORT)
    arena.match(DICE, agents, 10, out=out, record=record, **SHORT)
    min(record.iterdir()).unlink()
    arena.match(DICE, agents, 10, out=out, record=record, **SHORT)
    games = pd.read_csv(out / "games.csv")
    assert games["replay"].nunique() == 10
    for path, rows in games.groupby("replay"):
        assert arena.load_replay(path).scores == rows["score"].tolist()


def test_a_game_that_goes_otherwise_keeps_its_result_and_names_no_replay(tmp_path):
    rng = np.random.default_rng(0)

    def lucky(observation, mask):
        return rng.choice(np.flatnonzero(mask))

    first = arena.match(DICE, [lucky], 6, out=tmp_path, **SHORT).to_pandas()
    with pytest.warns(UserWarning, match="went otherwise"):
        arena.match(
            DICE, [lucky], 8, out=tmp_path, record=tmp_path / "replays", resume=True, **SHORT
        )
    games = pd.read_csv(tmp_path / "games.csv")
    assert games["moves"][:12].tolist() == first["moves"].tolist()
    assert games["replay"][:12].isna().any()
    assert all(Path(path).exists() for path in games["replay"].dropna())


def full_disk(*arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_full_disk_names_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(journal.os, "fsync", full_disk)
    with pytest.raises(AstrozooError, match=r"Cannot write .*results.journal: No space") as failure:
        arena.match(DICE, "random", 2, out=tmp_path, **SHORT)
    assert (isinstance(failure.value, OSError), failure.value.errno) == (True, errno.ENOSPC)
    monkeypatch.setattr(dataset, "_extend", full_disk)
    with pytest.raises(AstrozooError, match=r"Cannot write .*\.npy: No space"):
        arena.collect(DICE, "random", 2, out=tmp_path, **SHORT)


WORKER = """
import multiprocessing.process as process, os, time
from astrozoo.arena.pools.local import _init_worker
process._parent_process = process._ParentProcess("parent", os.getppid(), 0)
_init_worker(os.getppid())
time.sleep(100)
"""


def test_a_worker_leaves_when_its_parents_handle_closes():
    """As on Windows, the parent's id stays the same. Standard input stands for the handle."""
    worker = subprocess.run([sys.executable, "-c", WORKER], input=b"", capture_output=True)
    assert (worker.returncode, worker.stderr) == (1, b"")
