"""The scripted bot for Starfarers of Catan.

It values the sites and bases within reach, plans its next two purchases from them, and values
every card by that plan.
"""

from typing import Any

import numpy as np

from .....envs.core import Mask, Stream, rule, scratch
from .....envs.starfarers import Actions, Phase, View
from .....envs.starfarers.board import NONE
from .....envs.starfarers.components import CARDS, UPGRADES, Item
from . import bargaining, building, encounters, piloting
from .planning import PURCHASES, Plan, best_card, make_plan
from .prospects import card_worth
from .weights import NEVER_NEGATIVE, STYLES, Weights

__all__ = ["NEVER_NEGATIVE", "STYLES", "Weights", "choose"]


@rule
def choose(view: View, mask: Mask, weights: Weights, luck: Stream) -> int:
    phase = view.phase
    if phase[Phase.FLY]:
        return piloting.fly(view, mask, weights)
    if phase[Phase.NEXT_SHIP]:
        return piloting.next_ship(view, mask)
    if phase[Phase.JUMP]:
        return piloting.aim_jump(view, mask, weights)
    if phase[Phase.AIM]:
        return piloting.land(view, mask)
    if phase[Phase.LAUNCH]:
        return building.choose_port(view, mask, weights)
    if phase[Phase.PLACE]:
        return building.choose_start(view, mask, weights)
    if phase[Phase.FIRST_SHIP]:
        return Actions.SHIP + Item.COLONY_SHIP
    if phase[Phase.BEFRIEND]:
        return _choose_friend(view, mask, weights)
    if mask[Actions.PROPOSE]:
        return Actions.PROPOSE
    merits = scratch(PURCHASES, np.float64)
    return _follow_plan(view, mask, weights, make_plan(view, weights, merits), merits)


@rule
def _follow_plan(view: View, mask: Mask, weights: Weights, plan: Plan, merits: Any) -> int:
    phase = view.phase
    if phase[Phase.MAIN]:
        return building.trade_and_build(view, mask, weights, plan, merits)
    if phase[Phase.OFFER]:
        return bargaining.draft_offer(view, mask, weights, plan)
    if phase[Phase.REPLY]:
        return bargaining.reply(view, mask, weights, plan)
    if phase[Phase.COUNTER]:
        return bargaining.draft_counter(view, mask, weights, plan)
    if phase[Phase.CLOSE]:
        return bargaining.close(view, mask, weights, plan)
    if phase[Phase.GIFT] or phase[Phase.QUESTION]:
        return encounters.answer(view, mask, weights, plan)
    if phase[Phase.THEFT] or phase[Phase.AID]:
        first = Actions.ROB if phase[Phase.THEFT] else Actions.AID
        return building.choose_victim(view, mask, weights, plan, first)
    if phase[Phase.UPGRADE] or phase[Phase.SCRAP]:
        return _choose_upgrade(mask, merits, phase[Phase.UPGRADE] > 0)
    gains = phase[Phase.TAKE] + phase[Phase.RELIEF] > 0
    return best_card(view, weights, plan, mask, Actions.TAKE if gains else Actions.PAY, gains)


@rule
def _choose_upgrade(mask: Mask, merits: Any, gains: bool) -> int:
    first = Actions.UPGRADE.value if gains else Actions.SCRAP.value
    best, best_merit = NONE, -1e9
    for upgrade in range(UPGRADES):
        merit = merits[Item.DRIVE + upgrade] * (1 if gains else -1)
        if mask[first + upgrade] and merit > best_merit:
            best, best_merit = first + upgrade, merit
    return best


@rule
def _choose_friend(view: View, mask: Mask, weights: Weights) -> int:
    best, best_worth = NONE, -1e9
    for card in range(CARDS):
        if mask[Actions.BEFRIEND + card] and card_worth(view, weights, card) > best_worth:
            best, best_worth = Actions.BEFRIEND + card, card_worth(view, weights, card)
    return best
