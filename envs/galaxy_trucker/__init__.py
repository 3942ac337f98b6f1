"""Galaxy Trucker: build a ship against the clock, then fly it (docs/rules/galaxy_trucker.md)."""

from ..core import read_tasks
from .actions import Actions
from .events import Events
from .full_view import COMPONENTS, FullView, observe_full
from .invariants import check
from .observe import observe
from .options import Options
from .play import legal, outcome, reset, score, step, to_act, wins
from .progress import progress
from .render.explanations import explain
from .render.guide import GUIDE
from .render.picture import draw
from .render.rulebook import SHORT_GAME, rulebook
from .render.text import describe
from .render.words import WORDS
from .resample import resample
from .state import Phase, State
from .stats import stats
from .view import View

NAME = "galaxy_trucker"
TITLE = "Galaxy Trucker"
VERSION = 0
SIMULTANEOUS = False
TASKS = read_tasks(__name__)

__all__ = [
    "COMPONENTS",
    "GUIDE",
    "SHORT_GAME",
    "TASKS",
    "WORDS",
    "Actions",
    "Events",
    "FullView",
    "Options",
    "Phase",
    "State",
    "View",
    "check",
    "describe",
    "draw",
    "explain",
    "legal",
    "observe",
    "observe_full",
    "outcome",
    "progress",
    "resample",
    "reset",
    "rulebook",
    "score",
    "stats",
    "step",
    "to_act",
    "wins",
]
