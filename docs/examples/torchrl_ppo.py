"""TorchRL: PPO with one policy for all seats over the Parallel env, on short Merchant Prince."""

from collections.abc import Callable
from typing import Any

import torch
from tensordict.nn import TensorDictModule
from torchrl.collectors import Collector
from torchrl.envs import PettingZooWrapper
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

from astrozoo import arena, envs

GAME = "merchant_prince"
OPTIONS: dict[str, Any] = {"players": 3, "max_turns": 5}
STEPS = 2_500
# The wrapper stacks player_0, player_1, ... into one group.
SEEN, MASK = ("player", "observation", "observation"), ("player", "action_mask")
LOGITS, ACTION, VALUE = ("player", "logits"), ("player", "action"), ("player", "value")


def train(steps: int, seed: int = 0) -> Callable[[Any, Any], int]:
    torch.manual_seed(seed)
    game = envs.make_parallel(GAME, reward="score", on_illegal="raise", **OPTIONS)
    env = PettingZooWrapper(game, use_mask=True, seed=seed)
    spec = envs.spec(GAME)
    net = MLP(spec.observation_space.shape[0], len(spec.action_names), num_cells=[64])
    actor = ProbabilisticActor(
        TensorDictModule(net, [SEEN], [LOGITS]),
        in_keys={"logits": LOGITS, "mask": MASK},
        out_keys=[ACTION],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )
    critic = TensorDictModule(MLP(net.in_features, 1, num_cells=[64]), [SEEN], [VALUE])
    ppo = ClipPPOLoss(actor, critic, entropy_coeff=0.01)
    ppo.set_keys(
        action=ACTION,
        value=VALUE,
        reward=("player", "reward"),
        done=("player", "done"),
        terminated=("player", "terminated"),
    )
    ppo.make_value_estimator(ValueEstimators.GAE, gamma=1.0, lmbda=0.8)
    optimiser = torch.optim.Adam(ppo.parameters(), lr=3e-3)

    if steps:
        for rollout in Collector(env, actor, frames_per_batch=250, total_frames=steps):
            with torch.no_grad():
                ppo.value_estimator(rollout)
            for _ in range(8):
                losses = ppo(rollout)
                optimiser.zero_grad()
                loss = losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]
                loss.backward()
                optimiser.step()

    def act(observation: Any, action_mask: Any) -> int:
        logits = net(torch.as_tensor(observation))
        return int(MaskedCategorical(logits, mask=torch.as_tensor(action_mask).bool()).sample())

    return act


if __name__ == "__main__":
    print(arena.match(GAME, {"PPO": train(STEPS), "random": "random"}, games=300, **OPTIONS))
