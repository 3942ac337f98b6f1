"""The learner's speed on one core: `python -m benchmarks.learner [GAME ...]`.

For each game it fine-tunes `pretrained:v0` with PPO, and times `learn` alone, with the games and
without the evaluations. A second run counts the operations in its matrix products, which are
compared with the rate of one large product on the same core.
"""

import contextlib
import sys
import tempfile
import time
from typing import Any
from unittest import mock

import torch
from sb3_contrib import MaskablePPO
from torch.utils.flop_counter import FlopCounterMode

from astrozoo import training
from astrozoo.agents.neural.weights import pretrained_weights

GAMES = ("galaxy_trucker", "starfarers")
STEPS = 40_960
_PEAK_SIZE, _PEAK_TRIES = 1536, 5


def fine_tune(game: str, steps: int, **changes: Any) -> None:
    """Train in the last stage of `pretrained:v0`'s recipe, which has one thread and no search."""
    keys = pretrained_weights(game, "v0").label.config | changes
    keys |= {"stages": keys["stages"][-1:], "eval_games": 2}
    with tempfile.TemporaryDirectory() as out:
        training.train(game, out, steps, config=keys, start="pretrained:v0", progress=False)


def learning_seconds(game: str, during: Any = None) -> float:
    """The CPU time of `learn` in a short run, with the context manager `during` around it."""
    seconds, learn = [], MaskablePPO.learn

    def timed(*arguments: Any, **settings: Any) -> None:
        began = time.process_time()
        with during or contextlib.nullcontext():
            learn(*arguments, **settings)
        seconds.append(time.process_time() - began)

    with mock.patch.object(MaskablePPO, "learn", timed):
        fine_tune(game, STEPS, bfloat16=False)
    return sum(seconds)


def product_operations(game: str) -> int:
    """The floating-point operations in the matrix products of the same run."""

    def in_place(_: Any, left: Any, right: Any, **__: Any) -> int:
        return int(2 * left[0] * left[1] * right[1])

    counter = FlopCounterMode(display=False, custom_mapping={torch.ops.aten.addmm_: in_place})
    learning_seconds(game, counter)
    return counter.get_total_flops()


def peak_rate() -> float:
    """Operations a CPU second in a large float32 product, at best."""
    matrix, seconds = torch.randn(_PEAK_SIZE, _PEAK_SIZE), []
    for _ in range(_PEAK_TRIES):
        began = time.process_time()
        matrix @ matrix
        seconds.append(time.process_time() - began)
    return 2 * _PEAK_SIZE**3 / min(seconds)


def main() -> None:
    torch.set_num_threads(1)
    for game in sys.argv[1:] or GAMES:
        operations, seconds, peak = product_operations(game), learning_seconds(game), peak_rate()
        print(
            f"{game}: {STEPS / seconds:,.0f} steps a CPU second, {operations / STEPS / 1e6:.2f} "
            f"MFLOP a step, {operations / seconds / peak:.0%} of a peak of {peak / 1e9:.0f} GFLOP/s"
        )


if __name__ == "__main__":
    main()
