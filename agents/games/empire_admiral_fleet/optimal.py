"""The exact solver for dice solitaire: dynamic programming over the game's own rules.

A position is a number in base 9, with a digit for each die: 0 to 5 for a loose die's face, and 6 to
8 for a kept die's role. Turns are independent (EAF-32), so one turn's best play is best for all.
"""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....envs import empire_admiral_fleet as dice
from ....envs.core import count_bits, has, lowest_bit, rule, table
from ....envs.core.compiler import Kernel, array_of
from ....envs.core.records import as_array
from ....envs.empire_admiral_fleet.actions import BLOCK, Actions
from ....envs.empire_admiral_fleet.components import DICE, ROLES, SYMBOL
from ....envs.empire_admiral_fleet.options import StoredOptions
from ....envs.empire_admiral_fleet.rules.powers import turn_score
from ....envs.empire_admiral_fleet.rules.turn import dice_actions, dice_thrown, earns_bonus
from ....envs.empire_admiral_fleet.state import Turn
from ....envs.engine import Decisions
from ....envs.utils.errors import AstrozooError
from ....envs.utils.pickling import Picklable
from ....envs.utils.validation import Ints
from ...base import Agent

_BASE = SYMBOL + ROLES
_POSITIONS = _BASE**DICE
_PLACE = table([_BASE**die for die in range(DICE)])
_MAX_ROLLS = 4


@dataclass(frozen=True)
class Solution:
    """Values and best actions, indexed by [rolls used - 1, bonus, position]."""

    values: NDArray[np.float64]
    actions: NDArray[np.int8]


@functools.lru_cache(maxsize=2)
def solve(options: dice.Options) -> Solution:
    """Solve one turn of solitaire under these options."""
    stored = StoredOptions()
    options.store(stored)
    values = np.zeros((_MAX_ROLLS, 2, _POSITIONS))
    actions = np.zeros(values.shape, np.int8)
    averages = np.empty((2, _POSITIONS))
    _SOLVE.run(as_array(stored), as_array(Turn()), _valid_positions(), values, actions, averages)
    return Solution(values, actions)


def _valid_positions() -> Ints:
    """The positions whose roles are filled in order and once each, with the fullest first."""
    digits = np.indices((_BASE,) * DICE, np.int8).reshape(DICE, -1)
    filled = np.stack([(digits == SYMBOL + role).sum(axis=0) for role in range(ROLES)])
    valid = np.flatnonzero((filled[0] <= 1) & (np.diff(filled, axis=0) <= 0).all(axis=0))
    return valid[np.argsort(-filled[:, valid].sum(axis=0), kind="stable")]


@rule
def _set_dice(turn: Turn, position: int) -> None:
    turn.kept = 0
    for die in range(DICE):
        digit = position // _PLACE[die] % _BASE
        turn.faces[die] = digit + 1 if digit < SYMBOL else 2 * SYMBOL - digit
        if digit >= SYMBOL:
            turn.roles[digit - SYMBOL] = die
            turn.kept += 1


@rule
def _without(turn: Turn, position: int, dice: int) -> int:
    """The position with these loose dice's digits at 0."""
    for die in range(DICE):
        position -= has(dice, die) * (turn.faces[die] - 1) * _PLACE[die]
    return position


@rule
def _average(values: Any, rest: int, dice: int) -> float:
    """The mean value over all faces of the dice that are thrown."""
    throws, total = 1, 0.0
    for _ in range(count_bits(dice)):
        throws *= SYMBOL
    for throw in range(throws):
        position, pips = rest, throw
        for die in range(DICE):
            if has(dice, die):
                position += pips % SYMBOL * _PLACE[die]
                pips //= SYMBOL
        total += values[position]
    return total / throws


@rule
def _worth(
    turn: Turn, options: StoredOptions, position: int, action: int, values: Any, averages: Any
) -> float:
    if action == Actions.STOP:
        return float(turn_score(turn, options))
    if BLOCK[action] == Actions.KEEP:
        die = action - Actions.KEEP
        kept = _without(turn, position, 1 << die) + (SYMBOL + turn.kept) * _PLACE[die]
        return float(values[turn.rolls - 1, int(turn.bonus), kept])
    thrown = dice_thrown(turn, action)
    rest, bonus = _without(turn, position, thrown), int(earns_bonus(turn, options))
    if action != Actions.ROLL:
        return _average(values[turn.rolls, bonus], rest, thrown)
    # A throw of all loose dice is the same from many positions, so its mean is remembered.
    if averages[bonus, rest] < 0:
        averages[bonus, rest] = _average(values[turn.rolls, bonus], rest, thrown)
    return float(averages[bonus, rest])


def _solve(
    options: Any, turns: Any, positions: Any, values: Any, actions: Any, averages: Any
) -> None:
    turn = turns[0]
    for rolls in range(_MAX_ROLLS, 0, -1):
        averages[:] = -1.0
        for position in positions:
            _set_dice(turn, position)
            for bonus in range(2):
                turn.rolls, turn.bonus = rolls, bonus == 1
                legal, best = dice_actions(turn, options[0]), -1.0
                while legal:
                    action = lowest_bit(legal)
                    legal &= legal - 1
                    worth = _worth(turn, options[0], position, action, values, averages)
                    if worth > best:
                        best, actions[rolls - 1, bonus, position] = worth, action
                values[rolls - 1, bonus, position] = best


_SOLVE = Kernel(
    _solve,
    (
        array_of(StoredOptions.dtype),
        array_of(Turn.dtype),
        array_of(np.int64),
        array_of(np.float64, 3),
        array_of(np.int8, 3),
        array_of(np.float64, 2),
    ),
    "the solitaire solver",
    game=dice.NAME,
)


class OptimalAgent(Picklable, Agent):
    """Maximises the expected score in dice solitaire, under any options."""

    _restored = ("name", "game")

    def __init__(self) -> None:
        super().__init__("optimal", dice.NAME)

    def vet(self, options: Any) -> None:
        if options.players != 1:
            raise AstrozooError(
                f"optimal solves only solitaire, and this table has {options.players} players. "
                "Set the option players=1."
            )

    def _act(self, decisions: Decisions) -> Ints:
        view = decisions.view
        faces = view["faces"]
        digits = faces.argmax(axis=2)
        # It does not matter which of two kept dice is the Admiral.
        others = (faces.sum(axis=2) == 0) & (view["empire"] == 0)
        digits = np.where(others, SYMBOL + others.cumsum(axis=1), digits) + SYMBOL * view["empire"]
        best = solve(decisions.options).actions
        chosen = best[view["rolls"].argmax(axis=1), view["bonus"], digits @ np.asarray(_PLACE)]
        return np.asarray(chosen, np.int64)
