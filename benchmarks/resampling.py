"""How near Starfarers' resampled cards come to the true ones: `python benchmarks/resampling.py`.

Random players play seeded games. At intervals each game is resampled for the seat to act, with and
without recall. An exact sampler's worlds would differ from the truth by 0 on average, for each
resource, and as much as they differ from each other.

A player that picks among all its legal actions betrays its hand by what it does not do, and no
sampler without a model of that player can follow. So the games are played a second time by players
that pick only among the actions that their publicly known cards allow.
"""

import sys
import time
from typing import Any

import numpy as np

from astrozoo import envs
from astrozoo.envs.engine import EnvConfig, GamePool
from astrozoo.envs.starfarers.components import RESOURCE_NAMES

COPIES = 8


def discreet_masks(batch: envs.Batch, masks: Any) -> Any:
    """The actions that would be legal with the known cards alone, wherever there are some."""
    states = batch.game_state.copy()
    states["players"]["hand"] = states["players"]["known"]
    public = GamePool.holding(EnvConfig.parse(batch.game), states).masks & masks
    return np.where(public.any(axis=1, keepdims=True), public, masks)


def errors(games: int, looks: int, interval: int, discreet: bool) -> dict[bool, tuple[Any, ...]]:
    """By `recall`: [games, looks, copies, resources] of the supply deck and of the left neighbour's
    hand, less the true ones, and the CPU seconds for one game's worlds."""
    batch, rng = envs.make_batch("starfarers", games, autoreset=False), np.random.default_rng(0)
    step, rows = batch.reset(seed=0), np.arange(games)
    found: dict[bool, Any] = {False: [], True: []}
    seconds = dict.fromkeys(found, 0.0)
    for look in range(looks):
        for _ in range(interval):
            masks = discreet_masks(batch, step.action_mask) if discreet else step.action_mask
            step = batch.step(envs.sample_actions(masks, rng), out=step)
        truth, left = batch.game_state.copy(), (step.seat + 1) % batch.players
        for recall in found:
            started = time.process_time()
            worlds = batch.resample(seed=look, copies=COPIES, recall=recall).reshape(games, COPIES)
            seconds[recall] += (time.process_time() - started) * (look > 0) / games / (looks - 1)
            hands = (
                worlds["players"]["hand"][rows, :, left]
                - truth["players"]["hand"][rows, left, None]
            )
            found[recall].append((worlds["supply"] - truth["supply"][:, None], hands))
    return {
        recall: (*np.moveaxis(np.array(parts, float), 0, 2), seconds[recall])
        for recall, parts in found.items()
    }


def report(games: int, discreet: bool) -> None:
    for recall, (supply, hand, seconds) in errors(games, 6, 250, discreet).items():
        print(f"{discreet=}, {recall=}: {1000 * seconds:.3f} ms a game")
        for name, error in (("supply deck", supply), ("a rival's hand", hand)):
            by_game = error.mean(axis=(1, 2))
            means = zip(by_game.mean(axis=0), by_game.std(axis=0) / games**0.5, strict=True)
            apart = np.square(np.diff(error, axis=2)).mean()
            print(f"  {name:15}", *(f"{mean:+.3f}±{spread:.3f}" for mean, spread in means), end=" ")
            print(f"squared error {np.square(error).mean():.3f}, between worlds {apart:.3f}")


if __name__ == "__main__":
    print("Resampled less true cards, ± the standard error:", *RESOURCE_NAMES)
    for discreet in (False, True):
        report(int(sys.argv[1]) if len(sys.argv) > 1 else 1000, discreet)
