"""One player's rolls and the dice that they keep (EAF-5 to EAF-15)."""

from ..core import Stream, announce, below, lowest_bit, rule
from .actions import Actions
from .components import COLONY_DICE, DICE, ROLES, SYMBOL, Empire
from .options import StoredOptions
from .state import Turn

ALL_DICE = (1 << DICE) - 1
_THROWS = SYMBOL**DICE
_PARTIAL_THROWS = len(Actions.ROLL_SOME.labels)


@rule
def has(members: int, member: int) -> bool:
    """Whether a set of dice, or of their empires, holds this one."""
    return (members >> member) & 1 == 1


@rule
def loose_dice(turn: Turn) -> int:
    dice = ALL_DICE
    for role in range(turn.kept):
        dice &= ~(1 << turn.roles[role])
    return dice


@rule
def showing(turn: Turn, face: int) -> int:
    dice = 0
    for die in range(DICE):
        dice |= (turn.faces[die] == face) << die
    return dice


@rule
def keepable(turn: Turn) -> int:
    """The loose dice that fit the next open role: a symbol, then a 5, then a 4 (EAF-6)."""
    return 0 if turn.kept == ROLES else showing(turn, SYMBOL - turn.kept) & loose_dice(turn)


@rule
def in_force(turn: Turn, options: StoredOptions) -> int:
    """The symbols on the Empire die and, once qualified, on the colony dice (EAF-13, EAF-14)."""
    if turn.kept == ROLES:
        return showing(turn, SYMBOL) & options.powers
    return (1 << turn.roles[0]) & options.powers if turn.kept else 0


@rule
def roll_limit(turn: Turn, options: StoredOptions) -> int:
    """Three rolls, or four through SolForce unless Tarka cancels it (EAF-15)."""
    symbols = in_force(turn, options)
    extra = turn.bonus or has(symbols, Empire.SOLFORCE)
    return 4 if extra and not has(symbols, Empire.TARKA) else 3


@rule
def earns_bonus(turn: Turn, options: StoredOptions) -> bool:
    """Whether the bonus flag is set after a roll from here (EAF-15a)."""
    return turn.bonus or roll_limit(turn, options) == 4


@rule
def dice_actions(turn: Turn, options: StoredOptions) -> int:
    """The set of legal actions while rolling (EAF-7, EAF-10, EAF-11)."""
    fitting, qualified = keepable(turn), turn.kept == ROLES
    actions = fitting << Actions.KEEP
    if turn.rolls < roll_limit(turn, options) and not (options.forced_keep and fitting):
        actions |= 1 << Actions.ROLL
        if qualified and options.colony_reroll:
            actions |= ((1 << _PARTIAL_THROWS) - 1) << Actions.ROLL_SOME
    if qualified or not actions:
        actions |= 1 << Actions.STOP
    return actions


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
    announce("{:seat} keeps {:empire} as {:role}", seat, die, turn.kept)
    turn.roles[turn.kept] = die
    turn.kept += 1


@rule
def throw(turn: Turn, seat: int, dice: int, luck: Stream) -> None:
    """Every roll takes one draw, so the dice that were kept do not shift later luck."""
    pips = below(luck, _THROWS)
    for die in range(DICE):
        if has(dice, die):
            turn.faces[die] = pips % SYMBOL + 1
        pips //= SYMBOL
    announce("{:seat} rolls {:dice}", seat, (turn, dice))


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
