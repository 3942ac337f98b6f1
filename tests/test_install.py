"""The package as pip installs it, run from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from astrozoo import envs
from support import DICE, PUBLISHED, served_page

pytestmark = pytest.mark.long

ROOT = Path(__file__).parents[1]
EXTRAS = ("torch", "stable_baselines3", "sb3_contrib", "tensorboard", "ray", "starlette", "uvicorn")
HIDE = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name in {!r} else find(name, *rest)
"""


def files(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module", params=["wheel", pytest.param("git", marks=pytest.mark.slow)])
def site(request, tmp_path_factory):
    """A folder that holds the installed package, and that nothing may write to."""
    work = tmp_path_factory.mktemp("install")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if request.param == "git":
        source = f"git+{ROOT.as_uri()}"
    else:
        unwanted = shutil.ignore_patterns(".*", "__pycache__", "build", "runs", "*.egg-info")
        shutil.copytree(ROOT, work / "source", ignore=unwanted)
        subprocess.run([*pip, "wheel", "--no-deps", "-w", work, work / "source"], check=True)
        (source,) = work.glob("*.whl")
    subprocess.run([*pip, "install", "--no-deps", "--target", work / "site", source], check=True)
    before = files(work / "site")
    yield work / "site"
    assert files(work / "site") == before


def python(site, *arguments, without=()):
    """Starts Python with the installed package first on its path, and some modules missing."""
    elsewhere = site.parent / "-".join(["run", *without])
    elsewhere.mkdir(exist_ok=True)
    (elsewhere / "sitecustomize.py").write_text(HIDE.format(without))
    environment = os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{elsewhere}"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    command = [sys.executable, *arguments]
    return subprocess.Popen(command, cwd=elsewhere, env=environment, text=True, **pipes)


def astrozoo(site, line, without=(), status=0):
    with python(site, site / "bin" / "astrozoo", *line.split(), without=without) as process:
        out, errors = process.communicate()
    assert process.returncode == status, errors
    return out if status == 0 else errors


def test_the_data_comes_along(site):
    program = (
        "from astrozoo import agents, conformance, envs; print(envs.__file__)\n"
        f"for g in {PUBLISHED}: print(len(envs.spec(g).rules)); agents.make('pretrained', g)"
    )
    out, errors = python(site, "-c", program, without=EXTRAS).communicate()
    rules = [str(len(envs.spec(game).rules)) for game in PUBLISHED]
    assert out.splitlines() == [str(site / "astrozoo" / "envs" / "__init__.py"), *rules], errors


def test_the_command_and_the_distribution_have_one_version(site):
    assert astrozoo(site, "--version", without=EXTRAS) == f"astrozoo {envs.__version__}\n"
    assert (site / f"astrozoo-{envs.__version__}.dist-info").is_dir()


def test_a_trained_bot_plays_without_the_extras(site):
    run = site.parent / "bot"
    astrozoo(site, f"train {DICE} -o players=1 --steps 2e4 --out {run}")
    line = f"match {DICE} {run} random -o players=1 --games 50 --json"
    assert len(json.loads(astrozoo(site, line, without=EXTRAS))["agents"]) == 2
    table = astrozoo(site, f"tournament {DICE} pretrained scripted random --games 60", EXTRAS)
    assert "pretrained" in table


@pytest.mark.parametrize(("line", "extra"), [("train {} --out x", "train"), ("play {}", "web")])
def test_a_missing_extra_is_named(site, line, extra):
    errors = astrozoo(site, line.format(DICE), without=EXTRAS, status=2)
    assert f'pip install ".[{extra}]"' in errors
    assert "Traceback" not in errors


def test_the_table_is_served(site):
    with python(site, "-m", "astrozoo.cli", "play", DICE, "--no-browser") as server:
        assert b"<html" in served_page(server)
