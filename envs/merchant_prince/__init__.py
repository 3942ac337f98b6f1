"""Merchant Prince: trade and piracy under sealed orders (docs/rules/merchant_prince.md)."""

from .actions import Actions
from .bills import wins
from .invariants import check
from .options import Options
from .picture import draw
from .play import legal, outcome, reset, score, step, to_act
from .secrets import resample
from .state import Phase, State
from .text import WORDS, describe, explain
from .view import View, observe

NAME = "merchant_prince"
TITLE = "Merchant Prince"
VERSION = 0
SIMULTANEOUS = True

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
