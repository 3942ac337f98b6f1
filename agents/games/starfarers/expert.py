"""`expert` in Starfarers: it looks to the end of the turn, and tries whole deals and flights."""

from typing import Any

import numpy as np

from ....envs import starfarers as game
from ....envs.core import (
    Array,
    Mask,
    ViewRecord,
    count_bits,
    field,
    has,
    lowest_bit,
    mark,
    rule,
    scratch,
    seat_after,
    table,
    total,
)
from ....envs.engine import entries_of, find_game
from ....envs.starfarers import Actions, Phase, State
from ....envs.starfarers.board import (
    BASES,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    GROUP_PLANETS,
    HAZARD_FACES,
    HOME_SITES,
    LANDMARK_DISTANCE,
    NONE,
    PLANET_SITES,
    POINTS,
    SITE_PLANETS,
    SITE_POINT,
    SITES,
    Group,
)
from ....envs.starfarers.components import (
    CARDS,
    COST,
    ITEMS,
    NOBODY,
    RESOURCES,
    TRANSPORTS,
    UPGRADES,
    Item,
    Upgrade,
)
from ....envs.starfarers.play import run_on
from ....envs.starfarers.rules.building import in_stock
from ....envs.starfarers.rules.exploration import chip_claim, open_sites, outposts_at
from ....envs.starfarers.rules.flight import GOALS, landmark_of, route_end
from ....envs.starfarers.rules.friendship import cards_held
from ....envs.starfarers.rules.players import points, strength
from ....envs.starfarers.rules.production import hand_limit
from ....envs.starfarers.rules.trade import bank_rate
from ....envs.starfarers.state import Next
from ...expert.macros import Macros, add, extend
from ...expert.profile import every_action

_FAR, _SOON = 40, 12
_OUTER = (1 << SITES) - (1 << HOME_SITES)
_C_PLANETS = int(GROUP_PLANETS[Group.C])
_BESIDE = table([sum(1 << site for site in sites) for sites in np.asarray(PLANET_SITES).tolist()])
# By point and distance: the set of sites that are no further away.
_WITHIN = table(
    (np.asarray(LANDMARK_DISTANCE)[:, None, :SITES] <= np.arange(_FAR + 1)[:, None])
    @ (1 << np.arange(SITES))
)
_KINDS_OF_SITE = 4
_SITE_SETS = _KINDS_OF_SITE + 1  # the last is that of the planets seen


class Prospects(ViewRecord):
    """What lies ahead of a ship. A *nearness* is 12 less the steps beyond the drives, or 0."""

    present: int = field("there is such a ship")
    nearness: Array[int] = field("of the nearest goal of each kind", 0, _SOON, _KINDS_OF_SITE)
    choice: int = field("goals within a usual flight", 0, 5)
    worth: int = field("the pips of the nearest site, or the rings lacking at the base", 0, 9)


class BaseFeatures(ViewRecord):
    docked: int = field("outposts here", 0, DOCKS_PER_BASE)
    mine: int = field("the seat's own", 0, 3)
    chip: int = field("0 without the chip, or 1 plus the lead in outposts", 0, 3)
    takes_chip: int = field("one more outpost would win the chip")
    nearness: int = field("of the nearest own trade ship, if it could dock", 0, _SOON)
    contested: int = field("a rival trade ship is nearer than any own, and near")


class Features(ViewRecord):
    wait: int = field("turns until the seat's own", 0, 3)
    players: int = field("seats at the table", 3, 4)
    turns: int = field("rounds played", 0, 14)
    to_go: int = field("points short of the target", 0, 12)
    points: int = field("victory points, on which Earth's help depends", 4, 11)
    rival_to_go: int = field("the same for the best rival", 0, 12)
    leaders: int = field("rivals with more points", 0, 3)
    odd_fame: int = field("one more fame ring makes a point")
    fame: int = field("fame rings", 0, 6)
    hand: Array[int] = field("cards of each resource", 0, 7, RESOURCES)
    cards: int = field("the size of the hand", 0, 14)
    excess: int = field("cards beyond what a seven allows", -3, 2)
    lacking: Array[int] = field("cards missing for each item", 0, 5, ITEMS)
    unbankable: Array[int] = field("the same, after trading spare ones with the bank", 0, 4, ITEMS)
    income: Array[int] = field("pips of each resource", 0, 18, RESOURCES)
    all_income: int = field("half of all pips", 6, 36)
    upgrades: Array[int] = field("drives, cannons and cargo rings, with bonuses", 0, 8, UPGRADES)
    edge: Array[int] = field("drives and cannons less each neighbour's", -2, 2, 4)
    stock: Array[int] = field("colonies, outposts and spaceports that are left", 0, 4, 3)
    colonies: int = field("colonies in outer space", 0, 5)
    owed_ships: int = field("free trade ships to come", 0, 2)
    afloat: Array[int] = field("colony ships and trade ships", 0, TRANSPORTS, 2)
    friends: Array[int] = field("friendship cards held", shape=CARDS)
    gone: Array[int] = field("those that rivals hold", shape=CARDS)
    unseen: int = field("C planets not yet seen", 0, 7)
    vacant: int = field("half the open sites", 0, 12)
    hazards: Array[int] = field("lairs, then ice, seen: 4 less the upgrades lacking", 0, 4, 2)
    rival_ships: Array[int] = field("rivals' colony ships and trade ships", 0, 4, 2)
    # Ships of a kind come nearest first. The last of each kind is one from the best spaceport.
    colonists: Array[Prospects] = field("safe, any, uncontested and hazardous sites", shape=3)
    traders: Array[Prospects] = field("open, any, chip-winning and untaken bases", shape=3)
    bases: Array[BaseFeatures] = field("by base", shape=BASES)


@rule
def observe(state: State, seat: int, out: Features) -> None:
    player, own = state.players[seat], points(state, seat)
    out.wait, out.players = seat_after(state, seat, -state.active), state.seats
    out.turns, out.points = state.turns // state.seats, own
    out.to_go = out.rival_to_go = state.options.target_points
    out.to_go -= own
    for rival in range(state.seats):
        if rival != seat:
            theirs = points(state, rival)
            out.rival_to_go = min(out.rival_to_go, state.options.target_points - theirs)
            out.leaders += theirs > own
    out.odd_fame, out.fame, out.owed_ships = player.fame & 1, player.fame, player.owed_ships
    for upgrade in range(UPGRADES):
        out.upgrades[upgrade] = strength(player, upgrade)
    for side in range(2):
        neighbour = state.players[seat_after(state, seat, 2 * side - 1)]
        for kind in range(2):
            out.edge[2 * side + kind] = out.upgrades[kind] - strength(neighbour, kind)
    for kind in range(Item.SPACEPORT):
        out.stock[kind] = in_stock(player, kind)
    out.stock[Item.SPACEPORT] = 3 - count_bits(player.sites & state.spaceports)
    out.colonies = count_bits(player.sites & _OUTER)
    mark(out.friends, 0, player.cards)
    mark(out.gone, 0, cards_held(state) & ~player.cards)
    _cards(state, seat, out)
    _colonists(state, seat, out)
    _traders(state, seat, out)


@rule
def _cards(state: State, seat: int, out: Features) -> None:
    player, bankable = state.players[seat], scratch(ITEMS)
    out.cards, out.all_income = total(player.hand), total(player.income) // 2
    out.excess = out.cards - hand_limit(player)
    for resource in range(RESOURCES):
        held, rate = player.hand[resource], bank_rate(state, seat, resource)
        out.hand[resource], out.income[resource] = held, player.income[resource]
        for item in range(ITEMS):
            spare = held - COST[item, resource]
            out.lacking[item] += max(-spare, 0)
            bankable[item] += (spare >= rate) + (spare >= 2 * rate)
    for item in range(ITEMS):
        out.unbankable[item] = out.lacking[item] - bankable[item]


@rule
def _away(point: int, sites: int) -> int:
    """The steps to the nearest of a set of sites."""
    low = 0
    for step in (16, 8, 4, 2, 1):
        low += step * (_WITHIN[point, low + step - 1] & sites == 0)
    return low


@rule
def _site_prospects(state: State, point: int, drives: int, kinds: Any, out: Prospects) -> None:
    out.present = 1
    for kind in range(_KINDS_OF_SITE):
        out.nearness[kind] = _SOON + drives - _away(point, kinds[kind])
    out.choice = count_bits(_WITHIN[point, drives + 4] & kinds[1])
    nearest, out.worth = _WITHIN[point, _away(point, kinds[1])] & kinds[1], 0
    for side in range(2 if nearest else 0):
        planet = SITE_PLANETS[lowest_bit(nearest), side]
        out.worth += FACE_PIPS[state.chits[planet]] if has(kinds[_KINDS_OF_SITE], planet) else 3


@rule
def _colonists(state: State, seat: int, out: Features) -> None:
    player, kinds, risky = state.players[seat], scratch(_SITE_SETS), 0
    seen, blocked, drives = state.face_up | player.seen, 0, out.upgrades[Upgrade.DRIVE]
    suspects = _C_PLANETS & ~state.face_up
    out.unseen = count_bits(suspects & ~seen)
    while suspects:
        planet = lowest_bit(suspects)
        suspects &= suspects - 1
        face = state.chits[planet]
        if not has(seen, planet):
            risky |= _BESIDE[planet]
        elif has(HAZARD_FACES, face):
            is_ice = int(FACE_ICE[face] > 0)
            lacking = FACE_LAIR[face] + FACE_ICE[face] - out.upgrades[Upgrade.CANNON + is_ice]
            out.hazards[is_ice] = max(out.hazards[is_ice], 4 - lacking)
            blocked |= _BESIDE[planet] * (lacking > 0)
            kinds[3] |= _BESIDE[planet] * (lacking <= 1)
    vacant, contested = open_sites(state) & _OUTER, 0
    for rival in range(state.seats):
        for transport in range(TRANSPORTS if rival != seat else 0):
            ship = state.players[rival].ships[transport]
            out.rival_ships[ship.kind] += ship.launched
            if ship.launched and ship.kind == Item.COLONY_SHIP:
                contested |= _WITHIN[ship.point, _away(ship.point, vacant)]
    out.vacant, kinds[_KINDS_OF_SITE] = count_bits(vacant) // 2, seen
    kinds[0], kinds[1] = vacant & ~blocked & ~risky, vacant & ~blocked
    kinds[2] = kinds[1] & ~contested
    # A point and its distance make one number, so that the least are the nearest.
    order = scratch(3)
    order[:] = _FAR * POINTS
    for transport in range(TRANSPORTS):
        ship = player.ships[transport]
        out.afloat[ship.kind] += ship.launched
        if ship.launched and ship.kind == Item.COLONY_SHIP:
            key = _away(ship.point, kinds[1]) * POINTS + ship.point
            order[0], order[1] = min(order[0], key), min(order[1], max(order[0], key))
    ports = player.sites & state.spaceports
    while ports:
        point = SITE_POINT[lowest_bit(ports)]
        ports &= ports - 1
        order[2] = min(order[2], _away(point, kinds[1]) * POINTS + point)
    for slot in range(3):
        if order[slot] < _FAR * POINTS:
            _site_prospects(state, order[slot] % POINTS, drives, kinds, out.colonists[slot])


@rule
def _base_prospects(state: State, point: int, out: Features, shown: Prospects) -> None:
    reach, nearest = _SOON + out.upgrades[Upgrade.DRIVE], _FAR
    shown.present, shown.choice = 1, 0
    for base in range(BASES):
        if state.docked[base] < DOCKS_PER_BASE:
            away = LANDMARK_DISTANCE[point, landmark_of(state, SITES + base)]
            lacking = state.docked[base] + 1 - out.upgrades[Upgrade.CARGO_RING]
            takes_chip = out.bases[base].takes_chip
            fits = (lacking <= 0, True, takes_chip > 0 and lacking <= 0, takes_chip > 0)
            for kind in range(_KINDS_OF_SITE):
                shown.nearness[kind] = max(shown.nearness[kind], (reach - away) * fits[kind])
            shown.choice += lacking <= 0 and reach - away >= _SOON - 4
            if away < nearest:
                nearest, shown.worth = away, lacking


@rule
def _traders(state: State, seat: int, out: Features) -> None:
    player, reach = state.players[seat], _SOON + out.upgrades[Upgrade.DRIVE]
    for base in range(BASES):
        shown, docked, own = out.bases[base], state.docked[base], outposts_at(state, seat, base)
        dock, claim, most, ours, theirs = landmark_of(state, SITES + base), 0, 0, _FAR, _FAR
        for other in range(state.seats):
            if other != seat:
                outposts = outposts_at(state, other, base)
                claim, most = max(claim, chip_claim(outposts)), max(most, count_bits(outposts))
            for transport in range(TRANSPORTS):
                ship = state.players[other].ships[transport]
                if ship.launched and ship.kind == Item.TRADE_SHIP:
                    away = LANDMARK_DISTANCE[ship.point, dock]
                    ours = min(ours, away) if other == seat else ours
                    theirs = min(theirs, away) if other != seat else theirs
        shown.docked, shown.mine = docked, count_bits(own)
        if has(player.chips, base):
            shown.chip = 1 + shown.mine - most
        elif docked < DOCKS_PER_BASE:
            shown.takes_chip = chip_claim(own | 1 << docked) > claim
        if docked < min(out.upgrades[Upgrade.CARGO_RING] + 1, DOCKS_PER_BASE):
            shown.nearness = reach - ours
        shown.contested = theirs < min(ours, 8)
    slot = 0
    for transport in range(TRANSPORTS):
        ship = player.ships[transport]
        if ship.launched and ship.kind == Item.TRADE_SHIP and slot < 2:
            _base_prospects(state, ship.point, out, out.traders[slot])
            slot += 1
    ports = player.sites & state.spaceports
    while ports:
        _base_prospects(state, SITE_POINT[lowest_bit(ports)], out, out.traders[2])
        ports &= ports - 1


_step = entries_of(find_game(game.NAME)).step


@rule
def step(state: State, seat: int, action: int) -> None:
    """Pause before the next turn's roll, by letting the game think that it is cut off there."""
    limit = state.options.max_turns
    state.options.max_turns = min(limit, state.turns + 1)
    _step(state, seat, action)
    state.options.max_turns = limit
    if state.phase == Phase.OVER and state.winner == NOBODY and state.turns < limit:
        state.active = state.current = seat_after(state, state.active, 1)
        state.phase = Phase.MAIN


@rule
def resume(state: State) -> None:
    if state.phase == Phase.MAIN and not state.turn.roll:
        run_on(state, Next.TURN)


@rule
def clock(state: State) -> int:
    return state.turns


@rule
def simplify(state: State) -> None:
    """Rollouts open one more negotiation, and forget fruitless ones, so that more of them coincide.

    That one is what a refused offer falls back on, so a bold offer is made before a modest one.
    """
    if state.phase == Phase.MAIN:
        state.turn.offers = max(state.turn.offers, state.options.max_offers - 1)
        state.turn.refused[:] = 0
        for seat in range(state.seats):
            state.players[seat].known[:] = 0


@rule
def effort(state: State) -> float:
    phase = state.phase
    if phase == Phase.MAIN:
        return 1.0
    if phase == Phase.OFFER or phase == Phase.FLY or phase == Phase.JUMP:
        return 0.5
    return 0.0 if phase == Phase.AIM else 0.25


@rule
def macros(state: State, seat: int, mask: Mask, budget: int, found: Macros) -> None:
    phase = state.phase
    if phase == Phase.FLY:
        _flights(state, mask, found)
        return
    if (
        phase == Phase.MAIN
        or phase == Phase.REPLY
        or phase == Phase.OFFER
        or phase == Phase.COUNTER
    ):
        _deals(state, seat, mask, found)
        mask[Actions.OFFER.value : Actions.PROPOSE.value] = 0
    every_action(state, seat, mask, budget, found)


@rule
def _flights(state: State, mask: Mask, found: Macros) -> None:
    """One flight for each point at which heading for a goal would end, to found there if it can."""
    ends = scratch(POINTS, np.int8)
    for goal in range(HOME_SITES, GOALS):
        if mask[Actions.TO_SITE + goal]:
            end = route_end(state, landmark_of(state, goal))
            if not ends[end]:
                ends[end] = 1
                extend(add(found, Actions.TO_SITE + goal), Actions.FOUND)
    for action in (Actions.STOP.value, Actions.FOUND.value):
        if mask[action]:
            add(found, action)


@rule
def _is_plausible(state: State, seat: int, first: int, second: int, given: int) -> bool:
    """Whether a partner may hold the cards asked for, and has not refused as good a deal."""
    asked = 1 + (second != NONE)
    refused = max(state.turn.refused[first], state.turn.refused[max(second, first)])
    if seat == state.active and asked - given > 1 - refused:
        return False
    for partner in range(state.seats):
        if partner != seat and (seat == state.active) != (partner == state.active):
            rival = state.players[partner]
            unknown = int(rival.known[first] == 0)
            if second != NONE:
                unknown += int(rival.known[second] <= int(second == first))
            if unknown <= total(rival.hand) - total(rival.known):
                return True
    return False


@rule
def _deals(state: State, seat: int, mask: Mask, found: Macros) -> None:
    """The ways to finish the draft as one card for one, one for two, or two for one.

    A draft that already asks for something may ask for one card more.
    """
    draft, hand = state.talks.deals[seat], state.players[seat].hand
    given, asked = total(draft.gives), total(draft.gets)
    if asked:
        for resource in range(RESOURCES):
            if mask[Actions.REQUEST + resource]:
                extend(add(found, Actions.REQUEST + resource), Actions.PROPOSE)
        return
    offered, wanted = 0, state.talks.deals[state.active].gets
    for resource in range(RESOURCES):
        offered |= (draft.gives[resource] > 0) << resource
    for one in range(NONE if given else 0, RESOURCES):
        # A counter-offer gives a card that the offer asked for.
        if one != NONE and not (
            mask[Actions.OFFER + one] and (seat == state.active or wanted[one])
        ):
            continue
        _requests(state, seat, one, NONE, offered, found)
        for two in range(one, RESOURCES if not given and seat == state.active else one):
            if hand[two] > (two == one) and state.options.max_trade_cards > 1:
                _requests(state, seat, one, two, offered, found)


@rule
def _requests(state: State, seat: int, one: int, two: int, offered: int, found: Macros) -> None:
    """Add the deals that give up to two more cards."""
    given = total(state.talks.deals[seat].gives) + (one != NONE) + (two != NONE)
    may_ask_two = given == 1 and state.options.max_trade_cards > 1
    for first in range(RESOURCES):
        for other in range(first - 1, RESOURCES if may_ask_two else first):
            second = NONE if other < first else other
            last = max(first, second)
            if has(offered, first) or has(offered, last) or one in (first, last) or two == first:
                continue
            if _is_plausible(state, seat, first, second, given):
                macro = add(found, Actions.REQUEST + first if one == NONE else Actions.OFFER + one)
                if two != NONE:
                    extend(macro, Actions.OFFER + two)
                if one != NONE:
                    extend(macro, Actions.REQUEST + first)
                if second != NONE:
                    extend(macro, Actions.REQUEST + second)
                extend(macro, Actions.PROPOSE)


EXPERT = {
    "Features": Features,
    "observe": observe,
    "step": step,
    "resume": resume,
    "clock": clock,
    "macros": macros,
    "effort": effort,
    "simplify": simplify,
    "budget": 1500,
    "margin": 0.45,
    "precision": 0.004,
    "policy_weight": 0.004,
    "spread": 8.0,
    "lead_share": 0.05,
}
