"""Successive halving: candidate moves compete with a default one over the same sampled worlds.

A candidate's gain in a world is its value there less that of the default. The budget is spent in
rounds, after each of which the worse half of the candidates go, with any that are not ahead.
"""

import math

from ...envs.core import Array, Record, assign, clear, field, rule, weight

MAX_BUDGET = 10**9
MAX_CANDIDATES = 255
_ACTIONS = 4096
# A candidate that is this many standard errors behind goes without waiting for the round's end,
# and the last one wins at once when it is so far beyond its margin.
_CLEAR = 2.0
_ENOUGH = 32  # worlds after which a standard error is trusted
_PATIENCE = 12  # worlds after which a candidate that has made no difference goes


class Candidate(Record):
    action: int = field("the move", 0, _ACTIONS)
    worlds: int = field("worlds in which it was tried", 0, MAX_BUDGET)
    margin: float = weight("the standard errors by which it must be ahead to be played", 0.0)
    bonus: float = weight("counts as a gain in each world, but is no part of its value", 0.0)
    gain: float = weight("the sum of its gains", 0.0)
    squares: float = weight("the sum of their squares", 0.0)


class SuccessiveHalving(Record):
    default_action: int = field("the move that is played unless another is better", 0, _ACTIONS)
    default_total: float = weight("the sum of its values", 0.0)
    worlds: int = field("worlds played so far", 0, MAX_BUDGET)
    left: int = field("simulations that may yet be spent", 0, MAX_BUDGET)
    round_ends: int = field("the value of `left` that ends this round", 0, MAX_BUDGET)
    entered: int = field("candidates at the start", 0, MAX_CANDIDATES)
    count: int = field("candidates that are left", 0, MAX_CANDIDATES)
    candidates: Array[Candidate] = field("those that are left come first", shape=MAX_CANDIDATES)
    spare: Candidate = field("room to swap two of them")


@rule
def enter(halving: SuccessiveHalving, action: int, margin: float) -> None:
    """Add a candidate."""
    candidate = halving.candidates[halving.count]
    clear(candidate)
    candidate.action, candidate.margin = action, margin
    halving.count += 1


@rule
def is_entered(halving: SuccessiveHalving, action: int) -> bool:
    """Whether a move is the default or a candidate."""
    entered = action == halving.default_action
    for index in range(halving.count):
        entered |= action == halving.candidates[index].action
    return entered


@rule
def begin(halving: SuccessiveHalving, budget: int) -> None:
    """Start the first round."""
    halving.worlds, halving.left, halving.entered = 0, budget, halving.count
    halving.default_total = 0.0
    _plan_round(halving)


@rule
def is_running(halving: SuccessiveHalving) -> bool:
    """Whether there is a candidate, and the budget for one more world."""
    return 0 < halving.count < halving.left


@rule
def credit(candidate: Candidate, gain: float) -> None:
    """Record a candidate's gain in one world."""
    candidate.worlds += 1
    candidate.gain += gain
    candidate.squares += gain * gain


@rule
def end_world(halving: SuccessiveHalving, default_value: float) -> None:
    """Pay for a world in which every move was tried, and drop the candidates that have lost."""
    halving.worlds += 1
    halving.default_total += default_value
    halving.left -= halving.count + 1
    most = (halving.count + 1) // 2
    round_is_over = halving.left <= halving.round_ends
    for index in range(halving.count - 1, -1, -1):
        candidate = halving.candidates[index]
        if candidate.squares == 0 and candidate.bonus == 0:
            has_lost = round_is_over or halving.worlds >= _PATIENCE
        else:
            has_lost = _excess(candidate, 0.0 if round_is_over else -_CLEAR) <= 0
        if has_lost:
            _drop(halving, index)
    if round_is_over:
        while halving.count > most:
            _drop(halving, _extreme(halving, -1))
        _plan_round(halving)
    if halving.count == 1:
        last = halving.candidates[0]
        if _excess(last, last.margin + _CLEAR) > 0:
            halving.left = 0


@rule
def stop_if_known(halving: SuccessiveHalving, precision: float) -> None:
    """End the search if the standard error of every mean gain that is left is below `precision`."""
    is_known = halving.worlds >= _ENOUGH
    for index in range(halving.count):
        is_known &= math.sqrt(halving.candidates[index].squares) < precision * halving.worlds
    if is_known:
        halving.left = 0


@rule
def verdict(halving: SuccessiveHalving) -> int:
    """The best candidate if it is ahead by its margin, or else the default."""
    best = halving.candidates[_extreme(halving, 1)]
    return best.action if halving.count and _merit(best) > 0 else halving.default_action


@rule
def mean_value(halving: SuccessiveHalving, index: int) -> float:
    """The default's mean value plus a candidate's mean gain, or the former alone for index -1."""
    value = halving.default_total / halving.worlds
    if index >= 0:
        value += halving.candidates[index].gain / halving.candidates[index].worlds
    return value


@rule
def _excess(candidate: Candidate, errors: float) -> float:
    """How far the gain exceeds so many standard errors.

    The error is taken about zero, not about the mean, so a few worlds that happen to agree prove
    little.
    """
    ahead = candidate.gain + candidate.bonus * candidate.worlds
    return ahead - errors * math.sqrt(candidate.squares)


@rule
def _merit(candidate: Candidate) -> float:
    return _excess(candidate, candidate.margin)


@rule
def _plan_round(halving: SuccessiveHalving) -> None:
    """Share what is left evenly among the rounds that it takes to get down to one candidate."""
    rounds = 1
    while 1 << (rounds - 1) < halving.count:
        rounds += 1
    halving.round_ends = halving.left - halving.left // rounds


@rule
def _extreme(halving: SuccessiveHalving, sign: int) -> int:
    """The index of the best candidate, or of the worst for a sign of -1."""
    found = 0
    for index in range(1, halving.count):
        if sign * _merit(halving.candidates[index]) > sign * _merit(halving.candidates[found]):
            found = index
    return found


@rule
def _drop(halving: SuccessiveHalving, index: int) -> None:
    halving.count -= 1
    assign(halving.spare, halving.candidates[index])
    assign(halving.candidates[index], halving.candidates[halving.count])
    assign(halving.candidates[halving.count], halving.spare)
