import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from astrozoo.training.run import seeds
from support import DICE

COMMAND = [sys.executable, "-m", "astrozoo.cli"]


@pytest.fixture
def recipe(tiny, tmp_path):
    path = tmp_path / "recipe.json"
    path.write_text(json.dumps(tiny))
    return path


def weights(run):
    return (run / "weights.safetensors").read_bytes()


def test_train_shows_progress_and_leaves_an_agent(astrozoo, recipe, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    flags = "--config", recipe, "--steps", "1e2", "--seed", "7", "-o", "Players=2"
    status, out, err = astrozoo("train", "Empire-Admiral-Fleet", "--out", "~/é [b] $x$", *flags)
    assert status == 0
    assert str(tmp_path / "é [b] $x$") in out
    assert re.search(r"of 100 steps .* ppo .* of wins", err)
    status, out, _ = astrozoo("match", DICE, "~/é [b] $x$", "random", "--games", "4", "--json")
    assert (status, json.loads(out)["agents"][0]["illegal"]) == (0, 0)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--steps", "many"], "--steps must be an integer"),
        (["--steps", "1.5"], "--steps must be an integer"),
        (["--seeds", "0"], "--seeds must be an integer"),
        (["-o", "seed=1"], f"Unknown {DICE} option 'seed'"),
        (["-o", "observation=fuller"], "Unknown observation 'fuller'"),
        (["--config", "missing.toml"], "missing.toml. No such file"),
        (["--resume"], "no run to resume"),
        (["--cluster", "local", "--device", "cuda:1"], "Ray chooses each run's GPU"),
        (["--cluster", "nowhere"], "cluster must be local, auto or HOST:PORT"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(astrozoo, tmp_path, flags, message):
    status, out, err = astrozoo("train", DICE, "--out", tmp_path / "run", *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not (tmp_path / "run").exists()


def test_exploit_reports_the_gain(astrozoo):
    flags = "--steps", "64", "--games", "20", "--start", "scratch", "-o", "target_wins=1"
    status, out, _ = astrozoo("exploit", DICE, "scripted", "--attacks", "ppo", *flags)
    assert status == 0
    assert re.search(r"from scratch for 64 steps .* 20 games.*\nGain over par: -\d", out)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", pytest.param("SIGKILL", marks=pytest.mark.slow)])
def test_a_run_with_no_display_survives_a_signal(astrozoo, run, recipe, tmp_path, name):
    arguments = ["train", DICE, "--out", str(tmp_path / "run"), "--config", str(recipe)]
    headless = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    with subprocess.Popen(
        COMMAND + arguments,
        stderr=subprocess.PIPE,
        text=True,
        env=headless | {"MPLBACKEND": "TkAgg"},
        # A job in the background inherits a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        next(line for line in process.stderr if "of 2,048 steps" in line)
        process.send_signal(signal.Signals[name])
        said = process.stderr.read()
    assert process.returncode == (130 if name == "SIGINT" else -9)
    assert "Traceback" not in said
    assert ("--resume" in said) == (name == "SIGINT")
    assert astrozoo(*arguments, "--resume")[0] == 0
    assert weights(tmp_path / "run") == weights(run)


def assert_two_seeds(out, run):
    assert weights(out / "seed_0") == weights(run) != weights(out / "seed_1")
    mean, *each = (pd.read_csv(out / name / "curve.csv") for name in (".", "seed_0", "seed_1"))
    assert mean["mean"].tolist() == pytest.approx(
        ((each[0]["mean"] + each[1]["mean"]) / 2), abs=1e-5
    )
    assert (mean["low"] < mean["high"]).any()
    assert (out / "curve.png").exists()


def test_seeds_are_trained_plotted_and_resumed(astrozoo, run, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("astrozoo.training.run.seeds.usable_cores", lambda: 1)
    arguments = "train", DICE, "--out", tmp_path / "runs"
    assert astrozoo(*arguments, "--config", recipe, "--seeds", "2")[0] == 0
    assert_two_seeds(tmp_path / "runs", run)
    assert astrozoo(*arguments, "--resume")[0] == 0
    assert not (tmp_path / "runs" / "checkpoint.safetensors").exists()


@pytest.mark.parametrize(("device", "expected"), [("auto", [0, 1, 0]), ("cpu", [])])
def test_seeds_take_the_gpus_in_turn(astrozoo, recipe, tmp_path, monkeypatch, device, expected):
    """No GPU is used: torch is said to have two, and the runs only note which is current."""
    chosen = []
    cuda = SimpleNamespace(
        is_available=lambda: True,
        device_count=lambda: 2,
        device=lambda index: contextlib.nullcontext(chosen.append(index)),
    )
    monkeypatch.setattr(seeds, "torch", SimpleNamespace(cuda=cuda))
    monkeypatch.setattr(seeds, "can_have_workers", lambda: False)
    for name in ("run", "mean_curve", "save_curve"):
        monkeypatch.setattr(seeds, name, lambda *_: None)
    flags = "--config", recipe, "--seeds", 3, "--seed", 7, "--device", device
    assert (astrozoo("train", DICE, "--out", tmp_path / "runs", *flags)[0], chosen) == (0, expected)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--cluster", "local"]], ids=["processes", "ray"])
def test_workers_give_the_same_weights(run, recipe, tmp_path, flags):
    arguments = ["train", DICE, "--out", "runs", "--config", str(recipe), "--seeds", "2", *flags]
    subprocess.run(COMMAND + arguments, check=True, cwd=tmp_path)
    assert_two_seeds(tmp_path / "runs", run)


@pytest.mark.slow
def test_the_demo_comes_within_two_percent_of_the_optimum(astrozoo):
    status, out, _ = astrozoo("demo")
    scores = dict(re.findall(r"^ *(\w+) +(\d\.\d{3}) ", out, re.M))
    assert (status, list(scores)) == (0, ["random", "scripted", "trained", "optimal"])
    assert float(scores["trained"]) >= 0.98 * 7.172255
