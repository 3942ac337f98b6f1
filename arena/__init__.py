"""Matches, tournaments and replays: how good a bot is, how sure that is, and why it lost."""

from typing import Any

from .host import Host
from .plan import Plan
from .replay import Move, Replay, load_replay
from .report import Report, Standing
from .results import Results

__all__ = ["Move", "Replay", "Report", "Standing", "load_replay", "match"]


def match(
    game: str,
    agents: Any,
    games: int = 1000,
    seed: int | None = 0,
    *,
    workers: int | None = None,
    **options: Any,
) -> Report:
    """Play agents at one table; the last fills the remaining seats."""
    plan = Plan.parse("match", game, agents, games, seed, options)
    host, results = Host(plan), Results(plan)
    for first in range(0, plan.deals, 256):
        results.add(host.play(range(plan.deals)[first : first + 256]))
    return Report(plan, results)
