"""The trade and build phase, and where new pieces go."""

from typing import Any

from .....envs.core import Mask, rule
from .....envs.starfarers import Actions, View
from .....envs.starfarers.actions import BANK_GETS, BANK_PAYS, BANK_TRADES
from .....envs.starfarers.board import DATA, HOME_SITES, NONE, POINT_XY, SITE_POINT, SITES
from .....envs.starfarers.components import RESOURCES, SEATS, Item
from .....envs.starfarers.rules.building import PORT_SLOTS
from .bargaining import next_offer
from .planning import FAME, PRICE, PURCHASES, Plan, card_value
from .prospects import launch_worth, point_of, yield_worth
from .weights import Weights

_HOME_SUN_ROW = DATA["systems"][0]["sun_xy"][1]


@rule
def trade_and_build(view: View, mask: Mask, weights: Weights, plan: Plan, merits: Any) -> int:
    goal, _, lacking = plan
    action = choose_victim(view, mask, weights, plan, Actions.AID)
    if action == NONE and not lacking and merits[goal] > 0:
        action = _purchase(view, mask, weights, goal)
    if action == NONE and lacking:
        action = next_offer(view, mask, weights, plan)
    if action == NONE:
        action = _bank_trade(view, mask, weights, plan)
    if action == NONE:
        action = _side_purchase(view, mask, weights, goal, merits)
    return Actions.END.value if action == NONE else action


@rule
def _purchase(view: View, mask: Mask, weights: Weights, item: int) -> int:
    if item == FAME:
        return Actions.BUY_FAME.value if mask[Actions.BUY_FAME] else NONE
    if item == Item.SPACEPORT:
        return _spaceport_site(view, mask, weights)
    action = Actions.SHIP + item if item < Item.SPACEPORT else Actions.UPGRADE + item - Item.DRIVE
    return action if mask[action] else NONE


@rule
def _bar(view: View, weights: Weights, goal_merit: float) -> float:
    """The merit that justifies spending the goal's cards. It falls as a seven comes to threaten."""
    return goal_merit * weights.raid[min(max(view.spare_room + 1, 0), 3)]


@rule
def _side_purchase(view: View, mask: Mask, weights: Weights, goal: int, merits: Any) -> int:
    """The best purchase that leaves the goal's cards alone or thins an oversized hand, or NONE."""
    best, best_merit = NONE, 0.0
    for item in range(PURCHASES):
        is_spare = is_paid = True
        for resource in range(RESOURCES):
            left = view.hand[resource] - PRICE[item, resource]
            is_paid = is_paid and left >= 0
            is_spare = is_spare and not (PRICE[item, resource] and left < PRICE[goal, resource])
        is_worth_it = is_spare and merits[item] > weights.spare_buy
        is_worth_it = is_worth_it or merits[item] > _bar(view, weights, merits[goal])
        if is_paid and is_worth_it and merits[item] > best_merit:
            action = _purchase(view, mask, weights, item)
            if action != NONE:
                best, best_merit = action, merits[item]
    return best


@rule
def _bank_trade(view: View, mask: Mask, weights: Weights, plan: Plan) -> int:
    """The best bank trade that completes the goal, is one for one, or thins an oversized hand."""
    goal, _, lacking = plan
    within_reach = 0
    for resource in range(RESOURCES):
        within_reach += max(view.hand[resource] - PRICE[goal, resource], 0) // view.rates[resource]
    is_due = 0 < lacking <= within_reach or view.spare_room < 0
    best, best_gain = NONE, -1e9
    for pair in range(BANK_TRADES):
        if mask[Actions.BANK + pair]:
            paid, got = BANK_PAYS[pair], BANK_GETS[pair]
            left = view.hand[paid] - view.rates[paid]
            gain = card_value(view, weights, plan, got, view.hand[got] + 1)
            for nth in range(left, view.hand[paid]):
                gain -= card_value(view, weights, plan, paid, nth + 1)
            helps = view.hand[got] < PRICE[goal, got] or view.spare_room < 0
            if left >= PRICE[goal, paid] and gain > best_gain and ((is_due and helps) or gain > 0):
                best, best_gain = Actions.BANK + pair, gain
    return best


@rule
def choose_victim(view: View, mask: Mask, weights: Weights, plan: Plan, first: int) -> int:
    """Pick the leader as the victim, unless another is known to hold better cards."""
    best, best_merit = NONE, -1e9
    for offset in range(1, SEATS):
        if mask[first + offset - 1]:
            rival, loot = view.seats[offset], 0.0
            for resource in range(RESOURCES):
                value = card_value(view, weights, plan, resource, view.hand[resource] + 1)
                loot += (value - 1) * rival.known[resource] / rival.cards
            merit = weights.grudge[0] * rival.points + weights.grudge[1] * loot
            if merit > best_merit:
                best, best_merit = first + offset - 1, merit
    return best


@rule
def _spaceport_site(view: View, mask: Mask, weights: Weights) -> int:
    best, best_worth = NONE, -1.0
    for site in range(SITES):
        if mask[Actions.SPACEPORT + site]:
            worth = 0.0
            for kind in range(Item.SPACEPORT):
                worth += launch_worth(view, weights, kind, SITE_POINT[site])
            if worth > best_worth:
                best, best_worth = Actions.SPACEPORT + site, worth
    return best


@rule
def choose_port(view: View, mask: Mask, weights: Weights) -> int:
    best, best_worth = NONE, -1.0
    for slot in range(PORT_SLOTS):
        if mask[Actions.LAUNCH + slot]:
            point = point_of(view.ports[slot].place)
            worth = launch_worth(view, weights, view.ship.kind[Item.TRADE_SHIP], point)
            if worth > best_worth:
                best, best_worth = Actions.LAUNCH + slot, worth
    return best


@rule
def choose_start(view: View, mask: Mask, weights: Weights) -> int:
    """Pick the richest home site. It takes the spaceport if it faces outer space, or must."""
    best, best_worth = 0, -1e9
    for site in range(HOME_SITES):
        if view.sites[site].open and yield_worth(view, weights, site) > best_worth:
            best, best_worth = site, yield_worth(view, weights, site)
    faces_out = POINT_XY[SITE_POINT[best], 1] >= _HOME_SUN_ROW
    if mask[Actions.SPACEPORT + best] and (faces_out or not mask[Actions.COLONY + best]):
        return Actions.SPACEPORT + best
    return Actions.COLONY + best
