"""Starfarers' habits, which are all ways to deal, and its rivals."""

from typing import Any

import numpy as np

from ....envs.core import Mask, Stream, rule, scratch, total
from ....envs.starfarers import Actions, Phase, View
from ....envs.starfarers.actions import ACTION_COUNT, BLOCK
from ....envs.starfarers.board import NONE
from ....envs.starfarers.components import RESOURCES
from ....envs.starfarers.view import SeatView
from ...scripted.habits import leaning, usual_choice
from . import bot as scripted
from .bot.planning import PURCHASES, Plan, card_value, make_plan

_usual = usual_choice("starfarers", scripted)


class Habits(scripted.Weights):
    offer_asks: float = leaning("open each turn with offers for this many known cards", 3)
    offer_extra: float = leaning("cards that those offers give beyond the first", 2)
    counter_asks: float = leaning("counter every offer, with one card for this many known ones", 3)
    silent: float = leaning("make none of the scripted bot's own offers")
    deaf: float = leaning("refuse the offers that it does not counter by habit")


@rule
def choose(view: View, mask: Mask, habits: Habits, luck: Stream) -> int:
    phase, action = view.phase, NONE
    if habits.offer_asks >= 0.5 and (
        phase[Phase.OFFER] or (phase[Phase.MAIN] and view.offers_left)
    ):
        action = _offer(view, mask, habits)
    if habits.counter_asks >= 0.5 and (phase[Phase.REPLY] or phase[Phase.COUNTER]):
        action = _counter(view, mask, habits)
    if action != NONE:
        return action
    if habits.deaf >= 0.5 and phase[Phase.REPLY]:
        return Actions.DECLINE
    if habits.silent >= 0.5 and phase[Phase.MAIN]:
        return _without_offers(view, mask, habits, luck)
    return _usual(view, mask, habits, luck)


@rule
def _without_offers(view: View, mask: Mask, habits: Habits, luck: Stream) -> int:
    others = scratch(ACTION_COUNT, np.int8)
    for action in range(ACTION_COUNT):
        others[action] = mask[action] * (BLOCK[action] != Actions.OFFER)
    return _usual(view, others, habits, luck)


@rule
def _offer(view: View, mask: Mask, habits: Habits) -> int:
    """Offer the cheapest cards for the best that a rival is known to hold, to each in turn."""
    plan = _plan(view, habits)
    gives, gets = scratch(RESOURCES), scratch(RESOURCES)
    for _ in range(_cards(view, 1 + habits.offer_extra)):
        cheapest = _cheapest(view, habits, plan, gives)
        if cheapest == NONE:
            return NONE
        gives[cheapest] += 1
    asks, first = _cards(view, habits.offer_asks), view.offers_left + view.phase[Phase.OFFER]
    for turn in range(view.players - 1):
        rival = view.seats[1 + (first + turn) % (view.players - 1)]
        if _pick_requests(view, habits, plan, rival, asks, gives, gets) == asks:
            return _next_card(view, mask, gives, gets)
    return NONE


@rule
def _counter(view: View, mask: Mask, habits: Habits) -> int:
    """Counter with one card, a wanted one or else the cheapest, for several of the offerer's."""
    offerer = view.seats[0]
    for offset in range(1, view.players):
        if view.seats[offset].active:
            offerer = view.seats[offset]
    plan = _plan(view, habits)
    gives, gets = scratch(RESOURCES), scratch(RESOURCES)
    given = _cheapest(view, habits, plan, gives)
    for resource in range(RESOURCES):
        if offerer.gets[resource] and view.hand[resource]:
            given = resource
    if given == NONE:
        return NONE
    gives[given] = 1
    asks = _pick_requests(
        view, habits, plan, offerer, _cards(view, habits.counter_asks), gives, gets
    )
    # Asking for no more than is on offer might repeat the offer, which a counter may not do.
    return _next_card(view, mask, gives, gets) if asks > total(offerer.gives) else NONE


@rule
def _plan(view: View, habits: Habits) -> Plan:
    merits = scratch(PURCHASES, np.float64)
    return make_plan(view, habits, merits)


@rule
def _cards(view: View, wanted: float) -> int:
    return min(int(wanted + 0.5), view.max_trade_cards)


@rule
def _cheapest(view: View, habits: Habits, plan: Plan, gives: Any) -> int:
    best, least = NONE, 1e9
    for resource in range(RESOURCES):
        nth = view.hand[resource] - gives[resource]
        if nth > 0 and card_value(view, habits, plan, resource, nth) < least:
            best, least = resource, card_value(view, habits, plan, resource, nth)
    return best


@rule
def _pick_requests(
    view: View, habits: Habits, plan: Plan, rival: SeatView, most: int, gives: Any, gets: Any
) -> int:
    """Fill `gets` with the best of a rival's known cards, and count them."""
    gets[:] = 0
    for count in range(most):
        best, best_value = NONE, -1e9
        for resource in range(RESOURCES):
            if not gives[resource] and gets[resource] < rival.known[resource]:
                nth = view.hand[resource] + gets[resource] + 1
                if card_value(view, habits, plan, resource, nth) > best_value:
                    best, best_value = resource, card_value(view, habits, plan, resource, nth)
        if best == NONE:
            return count
        gets[best] += 1
    return most


@rule
def _next_card(view: View, mask: Mask, gives: Any, gets: Any) -> int:
    """The action that takes the seat's draft one card nearer to a deal, or NONE if it is barred."""
    action, draft = Actions.PROPOSE.value, view.seats[0]
    for resource in range(RESOURCES):
        if draft.gets[resource] < gets[resource]:
            action = Actions.REQUEST + resource
    for resource in range(RESOURCES):
        if draft.gives[resource] < gives[resource]:
            action = Actions.OFFER + resource
    return action if mask[action] else NONE


OPEN: dict[str, dict[str, object]] = {
    "loner": {"silent": 1, "deaf": 1},
    "haggler": {"offer_asks": 3},
}

HELD_OUT: dict[str, dict[str, object]] = {
    "colonist": {"ship": (6.0, 0.1), "convoy": (0.8, 0.3), "pip": 0.9},
    "governor": {"spaceport": (4.0, 9.0), "outer_port": 3.0, "thrift": 1.0, "ship": (2.0, 0.8)},
    "racer": {"drive": (3.0, 1.2), "drive_fade": 0.15, "haste": (0.02, 0.1), "contest": (0.8, 0.8)},
    "pushover": {"margin": (-0.4, 0.2, -0.4), "envy": 0.0, "embargo": 0.0},
    "gouger": {"counter_asks": 3},
    "nibbler": {"offer_asks": 2, "counter_asks": 2},
    "boycotter": {"offer_asks": 3, "offer_extra": 1, "deaf": 1, "grudge": (3.0, 1.0)},
}
