"""RLlib: self-play PPO over the AEC env, on one round of the dice game."""

from collections.abc import Callable
from typing import Any

import ray
import torch
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core import Columns
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.core.rl_module.torch import TorchRLModule
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.tune import register_env
from torch import nn

from astrozoo import arena, envs

GAME = "empire_admiral_fleet"
OPTIONS: dict[str, Any] = {"max_rounds": 1}
STEPS = 12_000


class Masked(TorchRLModule, ValueFunctionAPI):  # type: ignore[misc]
    """RLlib's stock modules ignore masks."""

    def setup(self) -> None:
        size = self.observation_space["observation"].shape[0]
        self.actor, self.critic = (
            nn.Sequential(nn.Linear(size, 64), nn.Tanh(), nn.Linear(64, outputs))
            for outputs in (int(self.action_space.n), 1)
        )

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, torch.Tensor]:
        seen = batch[Columns.OBS]
        logits = self.actor(seen["observation"]).masked_fill(seen["action_mask"] == 0, -1e9)
        return {Columns.ACTION_DIST_INPUTS: logits}

    def compute_values(self, batch: dict[str, Any], embeddings: Any = None) -> Any:
        return self.critic(batch[Columns.OBS]["observation"]).squeeze(-1)


def train(steps: int, seed: int = 0) -> Callable[[Any, Any], int]:
    arena.start_local_ray(cpus=2)  # or ray.init(...), on a cluster of your own
    register_env(GAME, lambda options: PettingZooEnv(envs.make(GAME, **options)))
    ppo = (
        PPOConfig()
        # RLlib's check of the env takes a step that ignores the mask.
        .environment(GAME, env_config=OPTIONS, disable_env_checking=True)
        # With a seed, batch_mode="complete_episodes" would deal the same game every time.
        .env_runners(num_env_runners=1, batch_mode="truncate_episodes")
        .multi_agent(policies={"all"}, policy_mapping_fn=lambda *_, **__: "all")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=Masked))
        .training(train_batch_size_per_learner=1000, minibatch_size=250, num_epochs=4)
        .training(lr=3e-3, gamma=1.0, lambda_=0.9, use_kl_loss=False)
        .debugging(seed=seed)
        .build_algo()
    )
    for _ in range(steps // 1000):
        ppo.train()
    module = ppo.get_module("all")
    ppo.stop()
    ray.shutdown()

    def act(observation: Any, action_mask: Any) -> int:
        seen = {"observation": torch.tensor(observation), "action_mask": torch.tensor(action_mask)}
        logits = module.forward_inference({Columns.OBS: seen})[Columns.ACTION_DIST_INPUTS]
        return int(logits.argmax())

    return act


if __name__ == "__main__":
    print(arena.match(GAME, {"PPO": train(STEPS), "random": "random"}, **OPTIONS))
