"""After `astrozoo warm`, no command has anything left to compile."""

import subprocess
import sys

import pytest

from support import every_game

AFTER_WARM = """
import sys
from astrozoo import agents, arena, envs, training
from astrozoo.cli.games import _warm
from astrozoo.envs.core.compiler import Kernel

game, load, loaded = sys.argv[1], Kernel.run.func, {}
Kernel.run.func = lambda self: (loaded.update({self.digest: self._notice}), load(self))[1]
_warm(game)
warmed, short = set(loaded), envs.spec(game).short_game

arena.benchmark(game, "scripted", quick=True, workers=1)
config = {"eval_games": 2, "head_start": 2, "tables": [{}], "threads": 2}
training.train(game, "run", config=config, steps=200, progress=False, **short)
arena.match(game, ["run", "expert:2"], games=2, workers=1, **short).history()
env = envs.make(game, **short)
env.reset(seed=0)
env.resample("player_0")
agents.make("expert:2", game).advantages(env.decisions())
batch = envs.make_batch(game, 4, threads=2, narrow=True, observation="full")
step = batch.reset(seed=0)
batch.step(step.action_mask.argmax(axis=1), out=step)
batch.load(batch.game_state.copy())
print([loaded[each] for each in loaded.keys() - warmed])
"""


@pytest.mark.long
@every_game
def test_warm_leaves_nothing_to_compile(game, tmp_path):
    command = [sys.executable, "-c", AFTER_WARM, game]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1:] == ["[]"], done.stdout + done.stderr
