"""A match's results as statistics, ratings, tables and plots."""

from .report import Report, describe_run
from .scorecard import ScenarioResult, Scorecard
from .stats import (
    Estimate,
    Interval,
    Standing,
    Tally,
    difference_of,
    largest_gain,
    mean_of,
    pooled_share,
)
from .tables import fault_notes

__all__ = [
    "Estimate",
    "Interval",
    "Report",
    "ScenarioResult",
    "Scorecard",
    "Standing",
    "Tally",
    "describe_run",
    "difference_of",
    "fault_notes",
    "largest_gain",
    "mean_of",
    "pooled_share",
]
