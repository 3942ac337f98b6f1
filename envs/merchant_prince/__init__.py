"""Merchant Prince: trade and piracy under sealed orders (docs/rules/merchant_prince.md)."""

from .actions import Actions
from .events import Events
from .invariants import check
from .observation import observe
from .options import Options
from .play import legal, outcome, reset, score, step, to_act, wins
from .render.explanations import explain
from .render.picture import draw
from .render.text import describe
from .render.words import WORDS
from .resample import resample
from .state import Phase, State
from .view import View

NAME = "merchant_prince"
TITLE = "Merchant Prince"
VERSION = 0
SIMULTANEOUS = True

__all__ = [
    "WORDS",
    "Actions",
    "Events",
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
