"""Flights and jumps: make for the best prospect, and pick up hazard chits on the way."""

import numpy as np

from .....envs.core import Mask, rule, table
from .....envs.starfarers import Actions, View
from .....envs.starfarers.board import (
    DATA,
    DIRECTIONS,
    DISTANCE,
    LANDMARK_POINT,
    NEIGHBOUR,
    NONE,
    PLANET_SITES,
    distance,
)
from .....envs.starfarers.components import TRANSPORTS, Item
from .prospects import ANYWHERE, best_goal, chance_to_clear, landmark_of, point_of
from .weights import Weights

_C_PLANETS = [planet for planet in DATA["planets"] if planet["group"] == "C"]
_SUSPECTS = len(_C_PLANETS)
# For each C planet: a site that shows what is known of it, and the nearest point of contact.
_WITNESS = table([PLANET_SITES[planet["id"], 0] for planet in _C_PLANETS])
_CONTACT = table(
    [np.take(p["points"], np.asarray(DISTANCE)[p["points"]].argmin(axis=0)) for p in _C_PLANETS]
)


@rule
def next_ship(view: View, mask: Mask) -> int:
    """Pick the ship to fly next: trade ships first, since a Scientists' card helps the others."""
    best = NONE
    for transport in range(TRANSPORTS):
        is_trader = view.fleet[transport].kind[Item.TRADE_SHIP]
        if mask[Actions.FLY + transport] and (best == NONE or is_trader):
            best = Actions.FLY + transport
    return best


@rule
def _step_towards(mask: Mask, here: int, there: int) -> int:
    best, nearest = NONE, 1000
    for direction in range(DIRECTIONS):
        if mask[Actions.STEP + direction]:
            away = distance(NEIGHBOUR[here, direction], there)
            if away < nearest:
                best, nearest = Actions.STEP + direction, away
    return best


@rule
def _side_trip(view: View, weights: Weights, here: int, there: int) -> int:
    """A point that is worth a detour for the hazard chit that may be won there."""
    best, best_gain = NONE, 0.0
    for suspect in range(_SUSPECTS):
        site = view.sites[_WITNESS[suspect]]
        chance = chance_to_clear(view) if site.risky else 0.0
        if site.hazard and not site.cannons + site.rings:
            chance = 1.0
        contact = _CONTACT[suspect, here]
        if chance and contact != here:
            detour = distance(here, contact) / 100
            if there != NONE:
                detour += distance(here, contact) + distance(contact, there) - distance(here, there)
            if weights.side_trip * chance - detour > best_gain:
                best, best_gain = contact, weights.side_trip * chance - detour
    return best


@rule
def fly(view: View, mask: Mask, weights: Weights) -> int:
    here = point_of(view.ship.place)
    goal = best_goal(view, weights, view.ship.kind[Item.TRADE_SHIP], here, view.steps)[0]
    there = NONE if goal == NONE else LANDMARK_POINT[landmark_of(view, goal)]
    can_head = goal != NONE and mask[Actions.TO_SITE + goal] > 0
    arrives = can_head and distance(here, there) <= view.steps
    if mask[Actions.FOUND] and not arrives:
        return Actions.FOUND
    contact = _side_trip(view, weights, here, there)
    if contact != NONE:
        way_round = distance(here, contact) + (distance(contact, there) if arrives else 0)
        is_on_the_way = can_head and way_round == distance(here, there)
        step = _step_towards(mask, here, contact)
        if step != NONE and not is_on_the_way and (way_round <= view.steps or not arrives):
            return step
    if can_head:
        return Actions.TO_SITE + goal
    return Actions.STOP.value if mask[Actions.STOP] else _step_towards(mask, here, here)


@rule
def aim_jump(view: View, mask: Mask, weights: Weights) -> int:
    goal = best_goal(view, weights, view.ship.kind[Item.TRADE_SHIP], ANYWHERE, 0)[0]
    if goal == NONE or not mask[Actions.TO_SITE + goal]:
        return Actions.DECLINE
    away = distance(point_of(view.ship.place), LANDMARK_POINT[landmark_of(view, goal)])
    return Actions.TO_SITE + goal if away > view.base_speed + view.drives else Actions.DECLINE.value


@rule
def land(view: View, mask: Mask) -> int:
    here = point_of(view.ship.place)
    return Actions.LAND.value if mask[Actions.LAND] else _step_towards(mask, here, here)
