"""Empire, Admiral, Fleet: a dice game of pushing your luck (docs/rules/empire_admiral_fleet.md)."""

from .actions import Actions
from .invariants import check
from .options import Options
from .picture import draw
from .play import legal, outcome, reset, score, step, to_act, wins
from .secrets import resample
from .state import Phase, State
from .text import WORDS, describe, explain
from .view import View, observe

NAME = "empire_admiral_fleet"
TITLE = "Empire, Admiral, Fleet"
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
