"""Self-play PPO with a central critic, over `Batch`, on short Merchant Prince.

One actor plays every seat from that seat's view. The critic sees the true state and gives a value
for each seat, so a row is one trajectory, however its seats take turns.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from astrozoo import arena, envs

GAME = "merchant_prince"
OPTIONS: dict[str, Any] = {"players": 3, "max_turns": 10}
STEPS = 250_000
ROWS, ROLLOUT, MINIBATCH, EPOCHS = 256, 32, 1024, 2
LAMBDA, CLIP, ENTROPY = 0.95, 0.2, 0.01


def network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, outputs))


def policy(actor: nn.Module, observation: Tensor, mask: Tensor) -> Any:
    return Categorical(logits=actor(observation).masked_fill(mask == 0, -1e9))


@torch.no_grad()
def play(batch: envs.Batch, actor: nn.Module, critic: nn.Module) -> dict[str, Tensor]:
    """A rollout, flat, with each move's advantage for its own seat and every seat's return."""
    step, moves = batch.observe(), []
    for _ in range(ROLLOUT):
        seen = {"observation": step.observation, "mask": step.action_mask, "seat": step.seat}
        move = {name: torch.as_tensor(array) for name, array in seen.items()}
        move["state"] = torch.as_tensor(batch.state())
        choices = policy(actor, move["observation"], move["mask"])
        move["action"] = choices.sample()
        move["log_prob"] = choices.log_prob(move["action"])
        step = batch.step(move["action"])
        move["rewards"] = torch.as_tensor(step.rewards)
        # A truncated game counts as a draw here. To bootstrap it, use `step.final_state`.
        move["goes_on"] = torch.as_tensor(~(step.terminated | step.truncated))[:, None]
        moves.append(move)

    later_values, gains = critic(torch.as_tensor(batch.state())), torch.zeros(())
    for move in reversed(moves):
        values = critic(move["state"])
        gains = move["rewards"] - values + move["goes_on"] * (later_values + LAMBDA * gains)
        move["returns"] = values + gains
        move["advantage"] = gains[torch.arange(ROWS), move["seat"].long()]
        later_values = values
    return {name: torch.cat([move[name] for move in moves]) for name in moves[0]}


def loss(moves: dict[str, Tensor], actor: nn.Module, critic: nn.Module) -> Any:
    choices = policy(actor, moves["observation"], moves["mask"])
    ratio = (choices.log_prob(moves["action"]) - moves["log_prob"]).exp()
    advantage = (moves["advantage"] - moves["advantage"].mean()) / (moves["advantage"].std() + 1e-8)
    gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
    error = nn.functional.mse_loss(critic(moves["state"]), moves["returns"])
    return error - gain.mean() - ENTROPY * choices.entropy().mean()


def train(steps: int, seed: int = 0) -> Callable[[Any, Any], int]:
    torch.manual_seed(seed)
    batch = envs.make_batch(GAME, ROWS, **OPTIONS)
    step = batch.reset(seed=seed * ROWS)  # row i plays the seed plus i
    actor = network(step.observation.shape[1], step.action_mask.shape[1])
    critic = network(batch.state().shape[1], step.rewards.shape[1])
    optimiser = torch.optim.Adam([*actor.parameters(), *critic.parameters()], lr=2e-3)
    for _ in range(steps // (ROWS * ROLLOUT)):
        moves = play(batch, actor, critic)
        for _ in range(EPOCHS):
            for rows in torch.randperm(ROWS * ROLLOUT).split(MINIBATCH):  # type: ignore[no-untyped-call]
                optimiser.zero_grad()
                loss({name: each[rows] for name, each in moves.items()}, actor, critic).backward()
                optimiser.step()

    def act(observation: Any, action_mask: Any) -> int:
        return int(policy(actor, torch.tensor(observation), torch.tensor(action_mask)).sample())

    return act


if __name__ == "__main__":
    print(arena.match(GAME, {"PPO": train(STEPS), "random": "random"}, games=300, **OPTIONS))
