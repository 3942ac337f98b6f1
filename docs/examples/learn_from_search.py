"""Search with a network on the dice game, then train the network on what the search found.

The search looks one decision ahead, and builds no tree.
Run it as `python learn_from_search.py [ROUNDS]`.
"""

import sys

import numpy as np
import torch
from numpy.typing import NDArray

from astrozoo import agents, arena, envs
from astrozoo.agents.search import search_agent

GAME, GAMES = "empire_admiral_fleet", 256
Floats = NDArray[np.float32]


class Network(torch.nn.Module):
    """A policy and a value, behind the three methods that a search calls."""

    def __init__(self) -> None:
        super().__init__()
        spec = envs.spec(GAME)
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(spec.observation_space.shape[0], 128),
            torch.nn.ReLU(),
            torch.nn.Linear(128, int(spec.action_space.n) + 1),
        )

    def forward(self, observation: Floats, mask: NDArray[np.int8]) -> tuple[torch.Tensor, ...]:
        out = self.layers(torch.from_numpy(observation))
        return out[:, 1:].masked_fill(torch.from_numpy(mask == 0), -1e9), out[:, 0]

    @torch.no_grad()
    def probabilities(self, decisions: envs.Decisions) -> Floats:
        found: Floats = self(decisions.observation, decisions.action_mask)[0].softmax(1).numpy()
        return found

    @torch.no_grad()
    def value(self, decisions: envs.Decisions) -> Floats:
        found: Floats = self(decisions.observation, decisions.action_mask)[1].sigmoid().numpy()
        return found

    def act(self, decisions: envs.Decisions) -> NDArray[np.int64]:
        return np.asarray(self.probabilities(decisions).argmax(axis=1))


def self_play(network: Network, seed: int) -> list[NDArray[np.generic]]:
    """Each decision's observation and mask, the move that the search found, and who won."""
    searcher = search_agent(GAME, seed, budget=48, value=network.value, policy=network)
    batch = envs.make_batch(GAME, GAMES, autoreset=False, target_wins=1)
    step, returns, seen = batch.reset(seed=seed * GAMES), np.zeros((GAMES, 2), np.float32), []
    while (rows := np.flatnonzero(step.action_mask.any(axis=1))).size:
        decisions = batch.decisions()[rows]
        moves = searcher.analyse(decisions).action
        seen.append((decisions.observation, decisions.action_mask, moves, rows, decisions.seat))
        step = batch.step(moves, where=rows)
        returns += step.rewards
    observation, mask, moves, rows, seats = map(np.concatenate, zip(*seen, strict=True))
    return [observation, mask, moves, (returns[rows, seats] + 1) / 2]


def main(rounds: int = 30) -> arena.Report:
    torch.manual_seed(0)
    network = Network()
    optimizer = torch.optim.Adam(network.parameters(), 3e-3)
    for number in range(rounds):
        observation, mask, moves, won = self_play(network, number)
        for rows in np.array_split(np.random.default_rng(number).permutation(len(moves)), 32):
            logits, values = network(observation[rows], mask[rows])
            loss = torch.nn.functional.cross_entropy(logits, torch.from_numpy(moves[rows]))
            loss += torch.nn.functional.binary_cross_entropy_with_logits(
                values, torch.from_numpy(won[rows])
            )
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()
    searcher = search_agent(GAME, budget=48, value=network.value, policy=network)
    players = {"search with the network": searcher, "random": agents.make("random", GAME)}
    return arena.match(GAME, players, games=400, chunk=200, target_wins=1)


if __name__ == "__main__":
    print(main(*map(int, sys.argv[1:])))
