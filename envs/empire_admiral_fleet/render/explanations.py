"""Legal actions in words that fit the position."""

from ...core import seat_after, seat_name
from ..actions import BLOCK, Actions
from ..components import EMPIRE_NAMES, ROLE_NAMES
from ..rules.powers import turn_score
from ..rules.turn import dice_thrown
from ..state import Phase, State
from .words import empires


def explain(state: State, seat: int, action: int) -> str:
    kind, turn = BLOCK[action], state.turn
    if kind == Actions.KEEP:
        return f"keep {EMPIRE_NAMES[action - kind]} as {ROLE_NAMES[turn.kept]}"
    if kind == Actions.STOP:
        return f"stop on {turn_score(turn, state.options)}"
    if kind == Actions.TARGET:
        victim = seat_name(seat_after(state, seat, action - kind + 1))
        return f"steal from {victim}" if state.phase == Phase.LIIR else f"lay a claim on {victim}"
    return f"roll {empires(dice_thrown(turn, action))}"
