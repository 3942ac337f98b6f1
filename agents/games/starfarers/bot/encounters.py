"""Answers to encounters, by the expected result over the cards that could be the one read."""

import itertools
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import numpy as np

from .....envs.core import Mask, rule, scratch, table
from .....envs.starfarers import Actions, Phase, View
from .....envs.starfarers.components import BEADS, RESOURCES, Upgrade
from .....envs.starfarers.programs import BRANCHES, PROGRAMS, PROMPTS, Op, parse
from .planning import Plan, card_value
from .prospects import by_stage, horizon
from .weights import Weights


class Effect(IntEnum):
    """What an encounter can do to a seat. The first seven are in the order of `Weights.reward`."""

    CARD = 0
    UPGRADE = 1
    SCRAP = 2
    GROUND = 3
    JUMP = 4
    TRADE_SHIP = 5
    REDRAW = 6
    ROB = 7
    REFUND = 8
    FAME = 9
    SHAME = 10


_EFFECTS = len(Effect)
_TESTS = 2
_NO_TEST = (Op.ASK, 0, 0)
Test = tuple[int, int, int]


def _tally(op: Op, amount: int) -> tuple[Effect, int]:
    if op == Op.FAME:
        return (Effect.FAME, amount) if amount > 0 else (Effect.SHAME, -amount)
    if op in (Op.GET, Op.TAKE, Op.TAKE_OTHER):
        return Effect.CARD, amount
    if op == Op.CONFISCATE:
        return Effect.CARD, -2
    if op == Op.PAY:
        return Effect.CARD, 0  # the price of an answer is worked out from the hand
    return Effect.ROB if op == Op.COLLECT else Effect[op.name], 1


def _endings(program: list[Any]) -> Iterator[tuple[list[Test], Any]]:
    """Each way to the next question: its tests as (op, seat, branch), and its effects."""
    if not program or program[0][0] == "ask":
        yield [], np.zeros(_EFFECTS, int)
        return
    (op, subject, amount), branches = parse(program[0])
    for branch, sub_program in enumerate(branches):
        for tests, effects in _endings(sub_program + program[1:]):
            if op <= Op.SHAKE:
                yield [(op, subject, branch), *tests], effects
            else:
                effect, count = _tally(op, amount)
                effects[effect] += count
                yield tests, effects


def _all_endings() -> Iterator[tuple[Any, ...]]:
    for card, program in enumerate(PROGRAMS):
        for (op, prompt, least), branches in map(parse, program):
            for answer, branch in enumerate(branches if op <= Op.ASK else ()):
                price = answer if op == Op.GIFT else least * (answer == 0)
                for tests, effects in _endings(branch):
                    yield (
                        prompt,
                        card,
                        answer,
                        price,
                        [*tests, _NO_TEST, _NO_TEST][:_TESTS],
                        effects,
                    )


_ENDINGS = sorted(_all_endings(), key=lambda ending: ending[0])
_PROMPT, _CARD, _ANSWER, _PRICE, _TEST, _EFFECT = map(table, zip(*_ENDINGS, strict=True))
_FIRST_ENDING = table(np.searchsorted(np.asarray(_PROMPT), range(PROMPTS + 1)))
_LEAD = 5
_SUMS = [sum(pair) for pair in itertools.combinations(list(BEADS)[:4], 2)]
# Out of 36, by the lead before the beads, from -5 to 5.
_WINS = table([sum(a + n >= b for a in _SUMS for b in _SUMS) for n in range(-_LEAD, _LEAD + 1)])


@rule
def _chance(view: View, op: int, seat: int, branch: int) -> float:
    if op == Op.ASK or op == Op.SHAKE:
        return 1.0 if op == Op.ASK else 1 / 3
    rival = view.seats[(seat + view.players) % view.players].upgrades
    lead = view.drives - rival[Upgrade.DRIVE]
    if op == Op.FIGHT:
        lead = view.cannons - rival[Upgrade.CANNON]
    wins = _WINS[min(max(lead, -_LEAD), _LEAD) + _LEAD] / 36
    if op == Op.DRIVES:
        wins = 1.0 if lead >= 0 else 0.0
    return 1 - wins if branch else wins


@rule
def _price_effects(view: View, weights: Weights, worth: Any) -> None:
    me = view.seats[0]
    for effect in range(Effect.ROB):
        worth[effect] = weights.reward[effect]
    worth[Effect.SCRAP] *= -(me.upgrades.sum() > 0)
    worth[Effect.GROUND] *= -1
    worth[Effect.ROB] = worth[Effect.CARD] * (view.players - 1)
    worth[Effect.REFUND] = worth[Effect.CARD] * (view.paid if view.phase[Phase.QUESTION] else 2)
    worth[Effect.FAME] = by_stage(weights.fame, horizon(view))
    worth[Effect.SHAME] = -worth[Effect.FAME] * (me.fame > 0)
    if me.odd_fame and me.points + 1 >= view.target_points:
        worth[Effect.FAME] = 100.0


@rule
def _price_payments(view: View, weights: Weights, plan: Plan, prices: Any) -> None:
    """What it costs to part with the cheapest 0, 1, 2 and 3 cards."""
    gone = scratch(RESOURCES)
    for cards in range(1, BRANCHES):
        cheapest, least = 0, 1e9
        for resource in range(RESOURCES):
            nth = view.hand[resource] - gone[resource]
            if nth > 0 and card_value(view, weights, plan, resource, nth) < least:
                cheapest, least = resource, card_value(view, weights, plan, resource, nth)
        gone[cheapest] += 1
        prices[cards] = prices[cards - 1] + least


@rule
def answer(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    worth, prices = scratch(_EFFECTS, np.float64), scratch(BRANCHES, np.float64)
    _price_effects(view, weights, worth)
    _price_payments(view, weights, plan, prices)
    prompt, expected = 0, scratch(BRANCHES, np.float64)
    for each in range(PROMPTS):
        prompt += each * view.prompt[each]
    for ending in range(_FIRST_ENDING[prompt], _FIRST_ENDING[prompt + 1]):
        if not view.used[_CARD[ending]]:
            value = -prices[_PRICE[ending]]
            for effect in range(_EFFECTS):
                value += worth[effect] * _EFFECT[ending, effect]
            for n in range(_TESTS):
                value *= _chance(
                    view, _TEST[ending, n, 0], _TEST[ending, n, 1], _TEST[ending, n, 2]
                )
            expected[_ANSWER[ending]] += value
    first = Actions.GIFT.value if view.phase[Phase.GIFT] else Actions.ANSWER.value
    best = -1
    for branch in range(BRANCHES if view.phase[Phase.GIFT] else 2):
        if mask[first + branch] and (best < 0 or expected[branch] > expected[best]):
            best = branch
    return first + best
