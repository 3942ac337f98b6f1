"""A match's results as statistics, ratings, tables and plots."""

from .aggregate import Aggregate, Run
from .report import REPORT_FILES, Report, describe_run, fault_notes
from .scorecard import SCORECARD_FILES, ScenarioResult, Scorecard, TaskScorecard, read_scorecard
from .stats import Estimate, Standing
