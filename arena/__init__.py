"""Matches, tournaments and replays: how good a bot is, how sure that is, and why it lost."""

from .data import Collection, Samples, load_collection
from .play.dataset import collect
from .play.matches import match, tournament
from .pools import start_local_ray
from .replay import Move, Replay, load_replay
from .report import Aggregate, Estimate, Report, Scorecard, Standing, TaskScorecard
from .suites.aggregation import aggregate
from .suites.scoring import benchmark
from .tuning import tune

__all__ = [
    "Aggregate",
    "Collection",
    "Estimate",
    "Move",
    "Replay",
    "Report",
    "Samples",
    "Scorecard",
    "Standing",
    "TaskScorecard",
    "aggregate",
    "benchmark",
    "collect",
    "load_collection",
    "load_replay",
    "match",
    "start_local_ray",
    "tournament",
    "tune",
]
