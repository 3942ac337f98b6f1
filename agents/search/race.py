"""Successive halving: challengers race the bot's own move over the same sampled worlds.

A challenger's gain in a world is its value there less that of the bot's move. The budget is spent
in heats, after each of which the worse half of the challengers go, with any that are not ahead.
"""

import math

from ...envs.core import Array, Record, assign, clear, field, rule, weight

MOST_BUDGET = 10**9
MOST_CHALLENGERS = 255
_ACTIONS = 4096
# A challenger that is this many standard errors behind goes without waiting for the heat's end,
# and the last one wins at once when it is so far beyond its margin.
_CLEAR = 2.0
_PATIENCE = 12  # worlds after which a challenger that has made no difference goes


class Challenger(Record):
    action: int = field("the move", 0, _ACTIONS)
    margin: float = weight("the standard errors by which it must be ahead to be played", 0.0)
    gain: float = weight("the sum of its gains", 0.0)
    squares: float = weight("the sum of their squares", 0.0)


class Race(Record):
    favourite: int = field("the bot's move", 0, _ACTIONS)
    worlds: int = field("worlds played so far", 0, MOST_BUDGET)
    left: int = field("simulations that may yet be spent", 0, MOST_BUDGET)
    heat_ends: int = field("the value of `left` that ends this heat", 0, MOST_BUDGET)
    count: int = field("challengers still in the race", 0, MOST_CHALLENGERS)
    challengers: Array[Challenger] = field("those come first", shape=MOST_CHALLENGERS)


@rule
def enter(race: Race, action: int, margin: float) -> None:
    """Add a challenger."""
    clear(race.challengers[race.count])
    race.challengers[race.count].action, race.challengers[race.count].margin = action, margin
    race.count += 1


@rule
def is_entered(race: Race, action: int) -> bool:
    """Whether a move is the favourite or a challenger."""
    entered = action == race.favourite
    for index in range(race.count):
        entered |= action == race.challengers[index].action
    return entered


@rule
def begin(race: Race, budget: int) -> None:
    """Start the first heat."""
    race.worlds, race.left = 0, budget
    _plan_heat(race)


@rule
def is_running(race: Race) -> bool:
    """Whether there is a challenger, and the budget for one more world."""
    return 0 < race.count < race.left


@rule
def credit(challenger: Challenger, gain: float) -> None:
    """Book a challenger's gain in one world."""
    challenger.gain += gain
    challenger.squares += gain * gain


@rule
def end_world(race: Race) -> None:
    """Pay for a world in which every move was tried, and drop the challengers that have lost."""
    race.worlds += 1
    race.left -= race.count + 1
    most = (race.count + 1) // 2
    heat_is_over = race.left <= race.heat_ends
    for index in range(race.count - 1, -1, -1):
        challenger = race.challengers[index]
        if challenger.squares == 0:
            has_lost = heat_is_over or race.worlds >= _PATIENCE
        else:
            has_lost = _excess(challenger, 0.0 if heat_is_over else -_CLEAR) <= 0
        if has_lost:
            _drop(race, index)
    if heat_is_over:
        while race.count > most:
            _drop(race, _extreme(race, -1))
        _plan_heat(race)
    if race.count == 1 and _excess(race.challengers[0], race.challengers[0].margin + _CLEAR) > 0:
        race.left = 0


@rule
def verdict(race: Race) -> int:
    """The best challenger if it is ahead by its margin, or else the bot's move."""
    best = race.challengers[_extreme(race, 1)]
    return best.action if race.count and _merit(best) > 0 else race.favourite


@rule
def _excess(challenger: Challenger, errors: float) -> float:
    """How far the gain exceeds so many standard errors.

    The error is taken about zero, not about the mean, so a few worlds that happen to agree prove
    little.
    """
    return challenger.gain - errors * math.sqrt(challenger.squares)


@rule
def _merit(challenger: Challenger) -> float:
    return _excess(challenger, challenger.margin)


@rule
def _plan_heat(race: Race) -> None:
    """Share what is left evenly among the heats that it takes to get to one challenger's own."""
    heats = 1
    while 1 << (heats - 1) < race.count:
        heats += 1
    race.heat_ends = race.left - race.left // heats


@rule
def _extreme(race: Race, sign: int) -> int:
    """The index of the best challenger, or of the worst for a sign of -1."""
    found = 0
    for index in range(1, race.count):
        if sign * _merit(race.challengers[index]) > sign * _merit(race.challengers[found]):
            found = index
    return found


@rule
def _drop(race: Race, index: int) -> None:
    race.count -= 1
    assign(race.challengers[index], race.challengers[race.count])
