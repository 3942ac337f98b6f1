"""A match's results as statistics, ratings, tables and plots."""

from .aggregate import Aggregate, Run
from .display import fault_notes
from .report import REPORT_FILES, Report, describe_run
from .scorecard import SCORECARD_FILES, ScenarioResult, Scorecard, TaskScorecard, read_scorecard
from .stats import (
    Estimate,
    Interval,
    Standing,
    Tally,
    difference_of,
    largest_gain,
    mean_of,
    normalized_mean,
    pooled_share,
)
