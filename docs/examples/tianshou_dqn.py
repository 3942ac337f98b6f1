"""Tianshou: self-play DQN over the AEC env, on one round of the dice game."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, CollectStats, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

from astrozoo import arena, envs

GAME = "empire_admiral_fleet"
OPTIONS: dict[str, Any] = {"max_rounds": 1}
STEPS = 15_000
LONGEST_GAME = 20


def make_env() -> PettingZooEnv:
    """The wrapper finds `action_mask`, and the policy keeps to it, also when it explores."""
    return PettingZooEnv(envs.make(GAME, **OPTIONS))


def train(steps: int, seed: int = 0) -> Callable[[Any, Any], int]:
    torch.manual_seed(seed)
    np.random.seed(seed)
    spec, env = envs.spec(GAME), make_env()
    net = Net(
        state_shape=spec.observation_space.shape,
        action_shape=len(spec.action_names),
        hidden_sizes=[64, 64],
    )
    dqn = DQN(
        policy=DiscreteQLearningPolicy(model=net, action_space=env.action_space, eps_training=0.15),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1.0,
        # A later observation may be the rival's, whose value is not ours. So use whole games.
        n_step_return_horizon=LONGEST_GAME,
    )
    league = MultiAgentOffPolicyAlgorithm(algorithms=[dqn] * len(env.agents), env=env)
    games = DummyVectorEnv([make_env] * 32)
    games.seed(seed)
    buffer = VectorReplayBuffer(10_000, len(games))
    if steps:
        league.run_training(
            OffPolicyTrainerParams(
                training_collector=Collector[CollectStats](
                    league, games, buffer, exploration_noise=True
                ),
                max_epochs=1,
                epoch_num_steps=steps,
                collection_step_num_env_steps=None,
                collection_step_num_episodes=64,
                update_step_num_gradient_steps_per_sample=0.02,
                batch_size=256,
                multi_agent_return_reduction=lambda returns: returns[:, 0],
                show_progress=False,
            )
        )

    def act(observation: Any, action_mask: Any) -> int:
        values = net(observation[None])[0].detach().numpy()[0]
        return int(np.where(action_mask, values, -np.inf).argmax())

    return act


if __name__ == "__main__":
    print(arena.match(GAME, {"DQN": train(STEPS), "random": "random"}, **OPTIONS))
