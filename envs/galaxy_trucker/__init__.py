"""Galaxy Trucker: build a ship against the clock, then fly it (docs/rules/galaxy_trucker.md)."""

from .actions import Actions
from .explanations import explain
from .invariants import check
from .observation import observe
from .options import Options
from .picture import draw
from .play import legal, outcome, reset, score, step, to_act, wins
from .secrets import resample
from .state import Phase, State
from .text import describe
from .view import View
from .words import WORDS

NAME = "galaxy_trucker"
TITLE = "Galaxy Trucker"
VERSION = 0
SIMULTANEOUS = False

__all__ = [
    "WORDS",
    "Actions",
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
    "outcome",
    "resample",
    "reset",
    "score",
    "step",
    "to_act",
    "wins",
]
