"""What each extension of Numba buys: `python -m benchmarks.speed.compiler`.

Each variant does without one of them. It compiles a game's `Batch` in a process of its own with an
empty cache, and then plays bursts in turn with the others. This rewrites its table.
"""

import contextlib
import os
import sys
import tempfile
from typing import Any
from unittest import mock

import numpy as np
from numba.core.codegen import JITCodeLibrary

from astrozoo import envs
from astrozoo.envs.core.compiler import linking, pipeline, rules

from ..pages import fill_in, markdown_table
from .driver import Figures, medians, worker
from .report import BATCH, PAGE
from .worker import Burst, serve

GAMES = ("merchant_prince", "starfarers")
_BURN_IN, _ROUNDS = 500, 15
WITHOUT: dict[str, tuple[Any, str, Any]] = {
    "rules that are only translated": (rules, "RuleLibrary", JITCodeLibrary),
    "unsigned indices": (pipeline.UnsignedIndices, "run_pass", lambda *_: False),
    "one round of optimisation, with vectors": (
        linking.KernelLibrary,
        "_optimize_final_module",
        JITCodeLibrary._optimize_final_module,
    ),
}


def play(game: str, without: str | None) -> Burst:
    if without:
        mock.patch.object(*WITHOUT[without]).start()
    batch, rng = envs.make_batch(game, BATCH), np.random.default_rng(0)
    step = batch.reset(seed=0)

    def burst() -> int:
        batch.step(envs.sample_actions(step.action_mask, rng), out=step)
        return BATCH

    for _ in range(_BURN_IN):
        burst()
    return burst


def ratios(game: str) -> Figures:
    """Each variant's time to compile, and its rate, over those with every extension."""
    with contextlib.ExitStack() as stack:
        workers = {}
        for name in (None, *WITHOUT):
            cache = stack.enter_context(tempfile.TemporaryDirectory())
            process = worker(sys.executable, "compiler", ASTROZOO_CACHE_DIR=cache, MEASURING="1")
            workers[name] = stack.enter_context(process)

        def ratio(name: str, clock: str) -> float:
            ours, theirs = (workers[n].rate("play", game, n, clock=clock) for n in (None, name))
            return theirs / ours

        figures = {(name, "setup"): ratio(name, "setup") for name in WITHOUT}
        rounds = [{(name, "cpu"): ratio(name, "cpu") for name in WITHOUT} for _ in range(_ROUNDS)]
        return figures | medians(rounds)


def main() -> None:
    measures = {"setup": "time to compile", "cpu": "rate"}
    found = [ratios(game) for game in GAMES]
    header = [f"{envs.spec(game).title}, {title}" for title in measures.values() for game in GAMES]
    rows = [
        (name, *(f"{each[name, clock]:.2f}" for clock in measures for each in found))
        for name in WITHOUT
    ]
    table = markdown_table(("without", *header), rows)
    PAGE.write_text(fill_in(PAGE.read_text("utf-8"), {"compiler": table}.get), "utf-8")
    print(table)


if __name__ == "__main__":
    serve({"play": play}) if "MEASURING" in os.environ else main()
