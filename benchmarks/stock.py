"""Train Stable-Baselines3's own MaskablePPO from scratch, as the training guide's example does.

`leaderboard.py` calls this, and measures the models.
"""

import time
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

from astrozoo import training

CPU_SECONDS = 600


class _Deadline(BaseCallback):
    def _on_training_start(self) -> None:
        self._end = time.process_time() + CPU_SECONDS

    def _on_step(self) -> bool:
        return time.process_time() < self._end


def stock_model(game: str, seed: int, file: Path) -> MaskablePPO:
    """The model in `file`, which is first trained on one thread if it does not exist."""
    torch.set_num_threads(1)
    if not file.exists():
        env = training.make_vec_env(game, 256, opponents="scripted")
        model = MaskablePPO(
            "MlpPolicy",
            env,
            n_steps=16,
            batch_size=1024,
            n_epochs=2,
            gamma=1.0,
            seed=seed,
            device="cpu",
        )
        model.learn(1)  # compiles the game before the clock starts
        model.learn(10**12, _Deadline(), reset_num_timesteps=False)
        file.parent.mkdir(parents=True, exist_ok=True)
        model.save(file)
    return MaskablePPO.load(file, device="cpu")
