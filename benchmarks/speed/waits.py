"""What a user waits for: `python waits.py MEASURE GAME` prints seconds.

`release.py` runs this file under two releases of astrozoo, so it imports nothing from beside it.
"""

import sys
import time

from astrozoo import agents, arena

_GAMES = 1000


def first_warm(game: str) -> float:
    """The CPU time of release 0.1.0's `warm`, under that release."""
    began = time.process_time()
    agents.warm(game)
    return time.process_time() - began


def same_kernels(game: str) -> float:
    """The CPU time to compile the same kernels today, when `warm` compiles more."""
    from astrozoo.agents.scripted import random_agent, scripted_agent
    from astrozoo.agents.search import search_agent
    from astrozoo.envs.engine import get_compiled_game

    began, compiled = time.process_time(), get_compiled_game(game)
    batch_step = compiled.observer(narrow=False).batch_step
    for kernel in compiled.advance, compiled.observe, batch_step, compiled.resample:
        _ = kernel.run
    _ = compiled._check.run
    for agent in random_agent(game), scripted_agent(game):
        agent.bot.warm(game)
    search_agent(game).warm()  # type: ignore[union-attr]
    return time.process_time() - began


def move(game: str, agent: str) -> float:
    """The wall time of a move in a default match against `scripted`, as its report gives it."""
    arena.match(game, [agent, "scripted"], 4, workers=1)  # compiles what the match needs
    return arena.match(game, [agent, "scripted"], _GAMES).agents[0].seconds_per_move or 0.0


if __name__ == "__main__":
    measures = {f.__name__: f for f in (first_warm, same_kernels, move)}
    print(measures[sys.argv[1]](*sys.argv[2:]))
