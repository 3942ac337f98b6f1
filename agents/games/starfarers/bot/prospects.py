"""What sites, bases and friendship cards are worth, where a bare colony is worth 1."""

import numpy as np

from .....envs.core import Array, rule, table
from .....envs.starfarers import View
from .....envs.starfarers.board import (
    BASES,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACES,
    GROUP_CHITS,
    HOME_SITES,
    LANDMARK_DISTANCE,
    NONE,
    PLANET_RESOURCE,
    POINT_XY,
    POINTS,
    SITE_PLANETS,
    SITES,
    Group,
)
from .....envs.starfarers.components import (
    CARDS_PER_RACE,
    TRANSPORTS,
    Card,
    Item,
    Resource,
    Upgrade,
)
from .....envs.starfarers.view import FAR, HEIGHT, WIDTH, PlaceView
from .weights import Weights

_points = np.zeros((WIDTH + 1, HEIGHT + 1), int)
_points[tuple(np.asarray(POINT_XY).T)] = range(POINTS)
_POINT_AT = table(_points)
_C_FACES = [face for face in range(FACES) for _ in range(GROUP_CHITS[Group.C, face])]
_C_CHITS, _C_NUMBERS = len(_C_FACES), sum(FACE_LAIR[f] + FACE_ICE[f] == 0 for f in _C_FACES)
_LAIRS_BEATEN = table([sum(0 < FACE_LAIR[f] <= n for f in _C_FACES) for n in range(12)])
_ICE_BEATEN = table([sum(0 < FACE_ICE[f] <= n for f in _C_FACES) for n in range(6)])
_POINTS_TO_GO = 11
MIN_SPEED, _USUAL_BASE_SPEED = 3, 3.5
# Stands for a point where the view's own distances, from the nearest spaceport, are to be used.
FROM_PORT = -1
ANYWHERE = -2


@rule
def point_of(place: PlaceView) -> int:
    return _POINT_AT[place.x, place.y]


@rule
def horizon(view: View) -> float:
    """The share of a full game that is still ahead."""
    best = 0
    for offset in range(view.players):
        best = max(best, view.seats[offset].points)
    return min(max(view.target_points - best, 1) / _POINTS_TO_GO, 1.0)


@rule
def by_stage(early_and_late: Array[float], ahead: float) -> float:
    return early_and_late[0] * ahead + early_and_late[1] * (1 - ahead)


@rule
def scarcity(view: View, weights: Weights, resource: int) -> float:
    return 1 / (1 + weights.plenty * view.seats[0].income[resource])


@rule
def yield_worth(view: View, weights: Weights, site: int) -> float:
    worth = 0.0
    for side in range(2):
        resource = PLANET_RESOURCE[SITE_PLANETS[site, side]]
        crop = weights.crop[resource] * scarcity(view, weights, resource)
        worth += view.sites[site].pips[side] * crop
    return weights.pip * worth


@rule
def chance_to_clear(view: View) -> float:
    """The chance that an unseen C chit is a hazard which the viewer would clear."""
    rings = view.seats[0].upgrades[Upgrade.CARGO_RING]
    return (_LAIRS_BEATEN[view.cannons] + _ICE_BEATEN[rings]) / _C_CHITS


@rule
def _site_worth(view: View, weights: Weights, site: int, ahead: float) -> float:
    shown = view.sites[site]
    worth = 1 + ahead * yield_worth(view, weights, site)
    if shown.hazard:
        return (worth + 1) / (1 + weights.obstacle * (shown.cannons + shown.rings) ** 2)
    if shown.risky:
        clears = chance_to_clear(view)
        free = clears + _C_NUMBERS / _C_CHITS
        return worth * (free + (1 - free) * weights.gamble) + clears
    return worth


@rule
def card_worth(view: View, weights: Weights, card: int) -> float:
    """What a friendship card is worth with the whole game ahead."""
    income = view.seats[0].income
    if card < Card.RATE:
        return weights.harvest * (income[card] + 1) * weights.crop[card]
    if card < Card.LOW_TRIBUTE:
        is_goods = card - Card.RATE == Resource.GOODS
        return weights.rate[2 * is_goods] + weights.rate[1] * income[card - Card.RATE]
    if card == Card.LOW_TRIBUTE:
        return weights.diplomats[0]
    if card <= Card.BUY_FAME_TOO:
        is_spare = view.friends[Card.BUY_FAME] or view.friends[Card.BUY_FAME_TOO]
        return 0.0 if is_spare else weights.diplomats[1]
    if card == Card.AID:
        leaders = 0
        for offset in range(1, view.players):
            leaders += view.seats[offset].points > view.seats[0].points
        return weights.diplomats[2] * (0.5 + min(leaders, 2))
    if card == Card.RELIEF:
        return weights.diplomats[3]
    return weights.scientists[min(card - Card.DRIVES, 2)]


@rule
def _base_worth(view: View, weights: Weights, base: int, ahead: float) -> float:
    shown, card = view.bases[base], 0.0
    for each in range(base * CARDS_PER_RACE, (base + 1) * CARDS_PER_RACE):
        if not view.gone[each]:
            card = max(card, card_worth(view, weights, each))
    chip = weights.chip[shown.to_win]
    if shown.chip:
        chip = weights.defend if 2 * shown.mine <= DOCKS_PER_BASE else 0.0
    elif shown.docked and shown.to_win:
        chip += weights.seize / shown.to_win
    worth = chip + card * (weights.lasting + (1 - weights.lasting) * ahead)
    return worth / (1 + weights.ringless * shown.rings)


@rule
def landmark_of(view: View, goal: int) -> int:
    """The landmark of a goal. Goals are numbered as in the actions: the sites, then the bases."""
    if goal < SITES:
        return goal
    base = goal - SITES
    return SITES + base * DOCKS_PER_BASE + min(view.bases[base].docked, DOCKS_PER_BASE - 1)


@rule
def _is_claimed(view: View, kind: int, landmark: int, away: int) -> bool:
    """Whether another of the viewer's ships of this kind is nearer."""
    for transport in range(TRANSPORTS):
        ship = view.fleet[transport]
        if ship.kind[kind] and LANDMARK_DISTANCE[point_of(ship.place), landmark] < away:
            return True
    return False


@rule
def best_goal(view: View, weights: Weights, kind: int, point: int, steps: int) -> tuple[int, float]:
    """Where a ship should go from a point with so many steps left in this turn, and its worth."""
    ahead, speed = horizon(view), _USUAL_BASE_SPEED + view.drives
    haste, is_colony = by_stage(weights.haste, ahead), kind == Item.COLONY_SHIP
    best, best_worth = NONE, 0.0
    for goal in range(HOME_SITES if is_colony else SITES, SITES if is_colony else SITES + BASES):
        if is_colony:
            if not view.sites[goal].open:
                continue
            worth = _site_worth(view, weights, goal, ahead)
            away, rival = view.sites[goal].distance, FAR - view.sites[goal].rival
        else:
            base = view.bases[goal - SITES]
            if base.docked == DOCKS_PER_BASE:
                continue
            worth = _base_worth(view, weights, goal - SITES, ahead)
            away, rival = base.distance, FAR - base.rival
        landmark = landmark_of(view, goal)
        if point != FROM_PORT:
            away = 0 if point == ANYWHERE else int(LANDMARK_DISTANCE[point, landmark])
        turns = weights.detour * away
        if away > steps:
            turns += 0.5 + (away - steps) / speed
        worth /= (1 + haste * turns / 2) ** 2
        if worth <= best_worth:
            continue
        if rival == 0 or (away > steps and rival < away - steps):
            worth *= weights.contest[kind] * (rival > 0 or away > steps)
        if _is_claimed(view, kind, landmark, away):
            worth *= weights.shared
        if worth > best_worth:
            best, best_worth = goal, worth
    return best, best_worth


@rule
def launch_worth(view: View, weights: Weights, kind: int, point: int) -> float:
    """The prospects of a new ship."""
    return best_goal(view, weights, kind, point, MIN_SPEED + view.drives)[1]
