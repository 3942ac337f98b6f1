"""The Starfarers of Catan: trade, build and explore (docs/rules/starfarers.md)."""

from .actions import Actions
from .choices import legal
from .explanations import explain
from .invariants import check
from .observation import observe
from .options import Options
from .picture import draw
from .play import outcome, reset, score, step, to_act, wins
from .secrets import resample
from .state import Phase, State
from .text import describe
from .view import View
from .words import WORDS

NAME = "starfarers"
TITLE = "Starfarers of Catan"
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
