"""Compiling, and a trained agent's move, beside release 0.1.0 from the clone's history."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .driver import Figures

RELEASE = "34250a8"
_ROOT, _WAITS = Path(__file__).parents[2], Path(__file__).with_name("waits.py")


def beside_release(game: str) -> Figures:
    """The two releases compile at the same time, a core each, and then play a match in turn."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        export = ["git", "archive", RELEASE, "--prefix=astrozoo/", "-o", folder / "release.tar"]
        subprocess.run(export, cwd=_ROOT, check=True)  # type: ignore[arg-type]
        shutil.unpack_archive(folder / "release.tar", folder)
        then = {"ASTROZOO_CACHE_DIR": f"{folder}/then", "PYTHONPATH": name}
        now = {"ASTROZOO_CACHE_DIR": f"{folder}/now"}
        with ThreadPoolExecutor(2) as threads:
            before = threads.submit(_seconds, then, "first_warm", game)
            after = threads.submit(_seconds, now, "same_kernels", game)
        move = _seconds(now, "move", game, "pretrained:v0")
        return {
            (game, "warm"): after.result(),
            (game, "warm gain"): before.result() / after.result(),
            (game, "move"): move,
            (game, "move gain"): _seconds(then, "move", game, "pretrained") / move,
        }


def _seconds(variables: dict[str, str], *arguments: str) -> float:
    command = [sys.executable, "-P", str(_WAITS), *arguments]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"A measuring process failed:\n{done.stderr}")
    return float(done.stdout)
