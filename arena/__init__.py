"""Matches, tournaments and replays: how good a bot is, how sure that is, and why it lost."""

from .cluster import start_local_ray
from .collection import collect
from .contests import match, tournament
from .intervals import Estimate
from .replay import Move, Replay, load_replay
from .report import Report
from .standings import Standing

__all__ = [
    "Estimate",
    "Move",
    "Replay",
    "Report",
    "Standing",
    "collect",
    "load_replay",
    "match",
    "start_local_ray",
    "tournament",
]
