"""Merchant Prince: trade and piracy under sealed orders (docs/rules/merchant_prince.md)."""

from ..core import read_tasks
from ..core.game import exported_members
from .actions import Actions as Actions
from .entities import COMPONENTS as COMPONENTS
from .entities import ENTITIES as ENTITIES
from .events import Events as Events
from .full_view import FullView as FullView
from .full_view import observe_full as observe_full
from .invariants import check as check
from .observe import observe as observe
from .options import Options as Options
from .play import legal as legal
from .play import outcome as outcome
from .play import reset as reset
from .play import score as score
from .play import step as step
from .play import to_act as to_act
from .play import wins as wins
from .progress import progress as progress
from .render.explanations import explain as explain
from .render.guide import GUIDE as GUIDE
from .render.picture import draw as draw
from .render.rulebook import SHORT_GAME as SHORT_GAME
from .render.rulebook import rulebook as rulebook
from .render.text import describe as describe
from .render.words import WORDS as WORDS
from .resample import resample as resample
from .state import Phase as Phase
from .state import State as State
from .stats import stats as stats
from .view import View as View

NAME = "merchant_prince"
TITLE = "Merchant Prince"
VERSION = 0
SIMULTANEOUS = True
TASKS = read_tasks(__name__)

__all__ = exported_members(globals())
