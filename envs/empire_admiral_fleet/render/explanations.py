"""Legal actions in words that fit the position."""

from ...core import has, seat_after, seat_name
from ..actions import BLOCK, Actions
from ..components import EMPIRE_NAMES, ROLE_NAMES, ROLES, Empire
from ..rules.powers import applying, is_exposed, turn_score
from ..rules.turn import dice_thrown, roll_limit
from ..state import Phase, Result, State
from .text import has_power
from .words import POWERS, empires


def explain(state: State, seat: int, action: int) -> str:
    kind, turn = BLOCK[action], state.turn
    if kind == Actions.KEEP:
        die = action - kind
        power = f": {POWERS[die]}" if turn.kept == 0 and has_power(state, die) else ""
        return f"keep {EMPIRE_NAMES[die]} as {ROLE_NAMES[turn.kept]}{power}"
    if kind == Actions.STOP:
        return f"stop on {turn_score(turn, state.options)}{_cost_of_stopping(state, seat)}"
    if kind == Actions.TARGET:
        victim = seat_after(state, seat, action - kind + 1)
        if state.phase == Phase.HIVER:
            return f"lay a claim on {seat_name(victim)}: steal a die when that turn ends"
        result = state.players[victim].result
        loot = why_no_loot(result) or f"a die worth {min(filter(None, result.colonies))}"
        return f"steal from {seat_name(victim)}: {loot}"
    dice = empires(dice_thrown(turn, action))
    cost = f"roll {turn.rolls + 1} of {roll_limit(turn, state.options)}"
    if turn.kept == ROLES:
        cost += f", in place of the {turn_score(turn, state.options)} that you have"
    return f"roll {dice}: {cost}"


def why_no_loot(victim: Result) -> str:
    """Why a theft from a finished turn takes nothing, or "" if it takes a die (EAF-21)."""
    if not victim.qualified:
        return "nothing to take, as that turn did not qualify"
    if not is_exposed(victim):
        cause = "Tarka protects it" if has(victim.powers, Empire.TARKA) else "the Zuul wiped it out"
        return f"nothing to take, as {cause}"
    return "" if any(victim.colonies) else "nothing to take, as no numbered die is left"


def _cost_of_stopping(state: State, seat: int) -> str:
    powers = applying(state.turn, state.options)
    if state.turn.kept < ROLES:
        return ": you have not qualified"
    if has(powers, Empire.ZUUL):
        return ": the Zuul wipe you out"
    thieves = [seat_name(n) for n in range(state.seats) if state.players[n].result.claim == seat]
    if thieves and turn_score(state.turn, state.options) and not has(powers, Empire.TARKA):
        return f": before the theft of your lowest die by {' and '.join(thieves)}"
    return ""
