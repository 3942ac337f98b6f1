"""One player's rolls and the dice that they keep (EAF-5 to EAF-15).

These rules run at every step on fresh dice, where the processor cannot guess a branch. So where a
choice depends on the faces, they multiply with a condition, or use `&` and `|`.
"""

from ...core import Stream, announce, below, has, lowest_bit, rule
from ..actions import Actions
from ..components import ALL_DICE, COLONY_DICE, ROLES, SYMBOL, Empire
from ..events import Events
from ..options import StoredOptions
from ..state import Turn
from .faces import THROWS, land, showing

_PARTIAL_THROWS = sum(1 << action for action in Actions.ROLL_SOME.actions)


@rule
def loose_dice(turn: Turn) -> int:
    dice = ALL_DICE
    for role in range(ROLES):
        dice &= ~((role < turn.kept) << turn.roles[role])
    return dice


@rule
def keepable(turn: Turn) -> int:
    """The dice that fit the next open role: a symbol, then a 5, then a 4 (EAF-6).

    They are all loose, since those kept show higher faces.
    """
    return showing(turn, SYMBOL - turn.kept) * (turn.kept < ROLES)


@rule
def in_force(turn: Turn, options: StoredOptions) -> int:
    """The symbols on the Empire die and, once qualified, on the colony dice (EAF-13, EAF-14)."""
    if turn.kept == ROLES:
        return showing(turn, SYMBOL) & options.powers
    return (turn.kept > 0) << turn.roles[0] & options.powers


@rule
def roll_limit(turn: Turn, options: StoredOptions) -> int:
    """Three rolls, or four through SolForce unless Tarka cancels it (EAF-15)."""
    symbols = in_force(turn, options)
    return 3 + ((turn.bonus | has(symbols, Empire.SOLFORCE)) & (not has(symbols, Empire.TARKA)))


@rule
def earns_bonus(turn: Turn, options: StoredOptions) -> bool:
    """Whether the bonus flag is set after a roll from here (EAF-15a)."""
    symbols = in_force(turn, options)
    return turn.bonus | (has(symbols, Empire.SOLFORCE) & (not has(symbols, Empire.TARKA)))


@rule
def dice_actions(turn: Turn, options: StoredOptions) -> int:
    """The set of legal actions while rolling (EAF-7, EAF-10, EAF-11)."""
    if turn.kept == ROLES:
        throws = 1 << Actions.ROLL | _PARTIAL_THROWS * options.colony_reroll
        return 1 << Actions.STOP | throws * (turn.rolls < roll_limit(turn, options))
    fitting = keepable(turn)
    if turn.rolls < 3 or turn.rolls < roll_limit(turn, options):  # the first test is cheaper
        must_keep = options.forced_keep & (fitting != 0)
        return fitting << Actions.KEEP | (not must_keep) << Actions.ROLL
    return fitting << Actions.KEEP | (fitting == 0) << Actions.STOP


@rule
def dice_thrown(turn: Turn, action: int) -> int:
    """The dice that a `ROLL` or a `ROLL_SOME` throws (EAF-9, EAF-10)."""
    loose = loose_dice(turn)
    if action == Actions.ROLL:
        return loose
    chosen, dice = action - Actions.ROLL_SOME + 1, 0
    for position in range(COLONY_DICE):
        if has(chosen, position):
            dice |= 1 << lowest_bit(loose)
        loose &= loose - 1
    return dice


@rule
def keep(turn: Turn, seat: int, die: int) -> None:
    announce(Events.KEEP, seat, die, turn.kept)
    turn.roles[turn.kept] = die
    turn.kept += 1


@rule
def throw(turn: Turn, seat: int, dice: int, luck: Stream) -> None:
    """Every roll takes one draw, so the dice that were kept do not shift later luck."""
    land(turn, dice, below(luck, THROWS))
    announce(Events.ROLL, seat, dice, turn.faces)


@rule
def first_roll(turn: Turn, seat: int, luck: Stream) -> None:
    turn.roles[:] = 0
    turn.kept, turn.rolls, turn.bonus = 0, 1, False
    throw(turn, seat, ALL_DICE, luck)


@rule
def roll_again(turn: Turn, options: StoredOptions, seat: int, action: int, luck: Stream) -> None:
    turn.bonus = earns_bonus(turn, options)
    turn.rolls += 1
    throw(turn, seat, dice_thrown(turn, action), luck)
