"""Matches, tournaments and replays: how good a bot is, how sure that is, and why it lost."""

from .data import Collection, Samples, load_collection
from .play.dataset import collect
from .play.matches import match, tournament
from .pools import start_local_ray
from .replay import Move, Replay, load_replay
from .report import Estimate, Report, Scorecard, Standing, TaskScorecard
from .suites.scoring import benchmark
from .tuning import tune

__all__ = [
    "Collection",
    "Estimate",
    "Move",
    "Replay",
    "Report",
    "Samples",
    "Scorecard",
    "Standing",
    "TaskScorecard",
    "benchmark",
    "collect",
    "load_collection",
    "load_replay",
    "match",
    "start_local_ray",
    "tournament",
    "tune",
]
