"""The plan: what to buy next and after that, and so what each card is worth."""

from typing import Any

import numpy as np

from .....envs.core import rule, table
from .....envs.starfarers import View
from .....envs.starfarers.board import HOME_SITES, LANDMARK_DISTANCE, NONE, SITES
from .....envs.starfarers.components import (
    COST,
    ITEMS,
    RESOURCES,
    TRANSPORTS,
    UPGRADE_LIMIT,
    UPGRADES,
    Item,
    Resource,
    Upgrade,
)
from .prospects import (
    FROM_PORT,
    MIN_SPEED,
    best_goal,
    by_stage,
    horizon,
    landmark_of,
    launch_worth,
    point_of,
    scarcity,
)
from .weights import Weights

# A fame ring is planned for like any item.
FAME, PURCHASES = ITEMS, ITEMS + 1
PRICE = table([*np.asarray(COST), [each == Resource.GOODS for each in Resource]])
_LAST_EARTH_POINTS = 8

# The goal, the purchase after it, and the cards that the goal lacks.
Plan = tuple[int, int, int]


@rule
def appraise(view: View, weights: Weights, merits: Any) -> None:
    """Fill in each item's merit. It is 0 for one that cannot be built."""
    me, ahead = view.seats[0], horizon(view)
    afloat = me.ships[Item.COLONY_SHIP] + me.ships[Item.TRADE_SHIP]
    for kind in range(Item.SPACEPORT):
        if view.stock[kind] and afloat + view.owed_ships < TRANSPORTS:
            merits[kind] = weights.ship[kind] * launch_worth(view, weights, kind, FROM_PORT)
            for _ in range(me.ships[kind]):
                merits[kind] *= weights.convoy[kind]
    has_colony = has_port = False
    lair = ice = 0.0
    for site in range(HOME_SITES, SITES):
        shown = view.sites[site]
        if shown.mine:
            has_colony, has_port = True, has_port or shown.spaceport > 0
        elif shown.cannons:
            lair = max(lair, 1 / shown.cannons)
        elif shown.rings:
            ice = max(ice, 1 / shown.rings)
    if view.stock[Item.SPACEPORT]:
        outer = weights.outer_port * ahead * (has_colony and not has_port)
        merits[Item.SPACEPORT] = by_stage(weights.spaceport, ahead) + outer
        if me.points == _LAST_EARTH_POINTS < view.target_points - 2:
            merits[Item.SPACEPORT] *= weights.thrift
        if me.points + view.stock[Item.SPACEPORT] >= view.target_points:
            merits[Item.SPACEPORT] *= weights.finish
    merits[FAME] = view.fame_for_sale * by_stage(weights.bought_fame, ahead)
    drive, ring = _fleet_needs(view, weights)
    drive += by_stage(weights.drive, ahead)
    merits[Item.DRIVE] = drive / (1 + weights.drive_fade * view.drives)
    merits[Item.CANNON] = by_stage(weights.cannon, ahead) + weights.hazard[0] * lair
    merits[Item.CARGO_RING] = (
        by_stage(weights.ring, ahead)
        + weights.hazard[1] * ice
        + weights.first_ring * (me.upgrades[Upgrade.CARGO_RING] == 0)
        + ring
    )
    for upgrade in range(UPGRADES):
        if me.upgrades[upgrade] >= UPGRADE_LIMIT[upgrade]:
            merits[Item.DRIVE + upgrade] = 0.0


@rule
def _fleet_needs(view: View, weights: Weights) -> tuple[float, float]:
    """What a drive and a cargo ring would add for the ships that are under way."""
    drive, ring, sure_speed = 0.0, 0.0, MIN_SPEED + view.drives
    for transport in range(TRANSPORTS):
        ship = view.fleet[transport]
        kind, point = ship.kind[Item.TRADE_SHIP], point_of(ship.place)
        if ship.kind[kind]:
            goal, worth = best_goal(view, weights, kind, point, sure_speed)
            if goal != NONE:
                short = LANDMARK_DISTANCE[point, landmark_of(view, goal)] - sure_speed
                if short > 0:
                    drive += weights.drive_fleet[int(short > 1)] * worth
                if kind == Item.TRADE_SHIP and view.bases[goal - SITES].rings:
                    ring = max(ring, weights.dock_ring[int(short > 1)] * worth)
    return drive, ring


@rule
def _best_buy(view: View, weights: Weights, merits: Any, after: int) -> int:
    """The most merit for the effort, with the cards that the purchase `after` would leave."""
    best, best_return = NONE, -1.0
    for item in range(PURCHASES):
        if item == after or merits[item] <= best_return * weights.effort[0]:
            continue
        effort, hardship, lacking, bankable = weights.effort[0], 0.0, 0, 0
        for resource in range(RESOURCES):
            held = max(view.hand[resource] - (0 if after == NONE else PRICE[after, resource]), 0)
            spare = held - PRICE[item, resource]
            effort += weights.effort[1] * PRICE[item, resource]
            if spare < 0:
                lacking -= spare
                hardship -= spare * scarcity(view, weights, resource)
            elif spare >= view.rates[resource]:
                bankable += spare // view.rates[resource]
        effort += weights.missing[int(lacking > bankable)] * hardship
        if merits[item] > best_return * effort:
            best, best_return = item, merits[item] / effort
    return best


@rule
def make_plan(view: View, weights: Weights, merits: Any) -> Plan:
    appraise(view, weights, merits)
    goal = _best_buy(view, weights, merits, NONE)
    lacking = 0
    for resource in range(RESOURCES):
        lacking += max(PRICE[goal, resource] - view.hand[resource], 0)
    return goal, _best_buy(view, weights, merits, goal), lacking


@rule
def card_value(view: View, weights: Weights, plan: Plan, resource: int, nth: int) -> float:
    """The worth of the viewer's nth card of a resource, counted from 1."""
    goal, later, lacking = plan
    value = weights.card[resource] * (1 + scarcity(view, weights, resource)) / 2
    spare = nth - PRICE[goal, resource] - PRICE[later, resource]
    if nth <= PRICE[goal, resource]:
        return value + weights.needed[int(lacking > 1)]
    if spare <= 0:
        return value + weights.wanted
    return value / (1 + weights.glut * (spare - 1))


@rule
def best_card(view: View, weights: Weights, plan: Plan, mask: Any, first: int, gain: bool) -> int:
    """In a block of one action for each resource: the best card to gain, or the least to lose."""
    best, best_value = NONE, -1e9
    for resource in range(RESOURCES):
        if mask[first + resource]:
            value = card_value(view, weights, plan, resource, view.hand[resource] + gain)
            value = value if gain else -value
            if value > best_value:
                best, best_value = first + resource, value
    return best
