"""Masked PPO with a GRU, on short Merchant Prince, and its policy as an agent in a match.

The GRU's state is one seat's memory of one game. In training each env has one, which is zeroed when
its game ends. In a match the agent keeps one for each `(game_id, seat)`, and drops it in `end`.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributions import Categorical

from astrozoo import arena, envs, training

# This task keeps all of a seat's decisions, so the GRU reads the same sequences as in a match.
GAME, TASK = "merchant_prince", "discard"
STEPS = 200_000
WIDTH, ENVS, ROLLOUT, MINIBATCH_ENVS, EPOCHS = 64, 256, 16, 64, 2
GAMMA, LAMBDA, CLIP, ENTROPY = 0.99, 0.9, 0.2, 0.01
Moves = dict[str, Tensor]


class Network(nn.Module):
    def __init__(self, spec: envs.GameSpec) -> None:
        super().__init__()
        self.encode = nn.Sequential(nn.Linear(spec.observation_space.shape[0], WIDTH), nn.ReLU())
        self.gru = nn.GRUCell(WIDTH, WIDTH)
        self.actor = nn.Linear(2 * WIDTH, int(spec.action_space.n))
        self.critic = nn.Linear(2 * WIDTH, 1)

    def forward(self, observation: Tensor, mask: Tensor, state: Tensor) -> tuple[Any, Any, Any]:
        """One decision of N seats: their masked logits, their values and their next states."""
        features = self.encode(observation)
        state = self.gru(features, state)
        both = torch.cat([features, state], dim=1)
        return self.actor(both).masked_fill(mask == 0, -1e9), self.critic(both)[:, 0], state


@torch.no_grad()
def rollouts(env: Any, network: Network) -> Iterator[Moves]:
    """Play on for ever. Each rollout is [ROLLOUT, ENVS, ...], with the state before each move."""
    observation, state = torch.tensor(env.reset()), torch.zeros(ENVS, WIDTH)
    while True:
        moves = []
        for _ in range(ROLLOUT):
            mask = torch.tensor(env.action_masks())
            move = {"observation": observation, "mask": mask, "state": state}
            logits, move["value"], state = network(observation, mask, state)
            choices: Any = Categorical(logits=logits)
            move["action"] = choices.sample()
            move["log_prob"] = choices.log_prob(move["action"])
            observation, reward, done = map(torch.tensor, env.step(move["action"].numpy())[:3])
            # A game that is cut off counts as over here.
            moves.append(move | {"reward": reward, "goes_on": ~done})
            state = state * ~done[:, None]
        later, gain = network(observation, mask, state)[1], torch.zeros(ENVS)
        for move in reversed(moves):
            gain = (
                move["reward"] - move["value"] + GAMMA * move["goes_on"] * (later + LAMBDA * gain)
            )
            move["advantage"], later = gain, move["value"]
        yield {name: torch.stack([move[name] for move in moves]) for name in moves[0]}


def replay(network: Network, moves: Moves) -> tuple[Any, Tensor]:
    """Run the GRU through whole sequences again, so that gradients flow back through time."""
    state, logits, values = moves["state"][0], [], []
    for step in range(ROLLOUT):
        logit, value, state = network(moves["observation"][step], moves["mask"][step], state)
        state = state * moves["goes_on"][step, :, None]
        logits.append(logit)
        values.append(value)
    return Categorical(logits=torch.stack(logits)), torch.stack(values)


def loss(network: Network, moves: Moves) -> Any:
    choices, values = replay(network, moves)
    ratio = (choices.log_prob(moves["action"]) - moves["log_prob"]).exp()
    advantage = (moves["advantage"] - moves["advantage"].mean()) / (moves["advantage"].std() + 1e-8)
    gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
    error = nn.functional.mse_loss(values, moves["value"] + moves["advantage"])
    return 0.5 * error - gain.mean() - ENTROPY * choices.entropy().mean()


def train(steps: int, seed: int = 0) -> Network:
    torch.manual_seed(seed)
    network = Network(envs.spec(GAME))
    optimiser = torch.optim.Adam(network.parameters(), lr=3e-3)
    played = rollouts(training.make_vec_env(GAME, ENVS, seed=seed, task=TASK), network)
    for _ in range(steps // (ENVS * ROLLOUT)):
        moves = next(played)
        for _ in range(EPOCHS):
            # Minibatches are of envs and not of moves, so that each sequence stays whole.
            for part in torch.randperm(ENVS).split(MINIBATCH_ENVS):  # type: ignore[no-untyped-call]
                optimiser.zero_grad()
                loss(network, {name: each[:, part] for name, each in moves.items()}).backward()
                nn.utils.clip_grad_norm_(network.parameters(), 0.5)
                optimiser.step()
    return network


class RecurrentAgent:
    """Plays the likeliest move, in any number of games and seats at once."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.states: dict[tuple[int, int], Tensor] = {}

    @torch.no_grad()
    def act(self, decisions: envs.Decisions) -> Any:
        keys = list(zip(decisions.game_id.tolist(), decisions.seat.tolist(), strict=True))
        state = torch.stack([self.states.get(key, torch.zeros(WIDTH)) for key in keys])
        seen = torch.tensor(decisions.observation), torch.tensor(decisions.action_mask)
        logits, _, state = self.network(*seen, state)
        self.states.update(zip(keys, state, strict=True))
        return logits.argmax(dim=1).numpy()

    def end(self, game_id: int, seat: int, reward: float) -> None:
        self.states.pop((game_id, seat), None)


if __name__ == "__main__":
    players = {"GRU": RecurrentAgent(train(STEPS)), "scripted": "scripted"}
    print(arena.match(GAME, players, games=400, task=TASK))
