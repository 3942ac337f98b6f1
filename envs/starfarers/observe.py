"""Writing a seat's view, from nothing but what the seat knows (SF-65)."""

import numpy as np

from ..core import Array, count_bits, has, lowest_bit, mark, rule, scratch, seat_after, table, total
from .board import (
    BASES,
    DOCKS,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    FACES,
    GROUP_PLANETS,
    HAZARD_FACES,
    LANDMARK_DISTANCE,
    PLANET_GROUP,
    PLANET_SITES,
    PLANETS,
    PLANETS_AT,
    POINT_XY,
    SITE_PLANETS,
    SITE_POINT,
    SITES,
    Group,
)
from .components import RESOURCES, SPACEPORTS, TRANSPORTS, UPGRADES, Item, Upgrade
from .options import FULL_GAME
from .programs import OP, SUBJECT, Op
from .rules.building import PORT_SLOTS, in_stock, port_point, vacant_ports
from .rules.exploration import chip_claim, open_sites, outposts_at
from .rules.flight import is_aloft, landmark_of
from .rules.friendship import cards_held, is_fame_for_sale
from .rules.players import points, strength
from .rules.production import hand_limit
from .rules.trade import bank_rate
from .state import Phase, State
from .view import (
    FAR,
    MAX_CARDS,
    MAX_HAND,
    MAX_INCOME,
    MAX_TURNS_SHOWN,
    PlaceView,
    SeatView,
    View,
)

_C_PLANETS = int(GROUP_PLANETS[Group.C])
_SITE_PLANET_SET = table([PLANETS_AT[point] for point in SITE_POINT])
# By planet, unseen or not, and face. An unseen chit or a hazard shows its group's average.
_AVERAGES = [{Group.A: 2, Group.B: 4}.get(Group(group), 3) for group in PLANET_GROUP]
_PIPS = table([[[n or mean for n in FACE_PIPS], [mean] * FACES] for mean in _AVERAGES], np.int16)
# `FAR` less the distance from a point to each landmark, padded to whole vector registers.
_LANDMARKS = 64
_NOWHERE = len(LANDMARK_DISTANCE)  # a last row, which is near nothing
_NEARNESS = table(
    np.pad(
        (FAR - np.asarray(LANDMARK_DISTANCE)).clip(0), ((0, 1), (0, _LANDMARKS - SITES - DOCKS))
    ),
    np.int8,
)


@rule
def observe(state: State, seat: int, view: View) -> None:
    view.phase[state.phase] = 1
    _observe_own(state, seat, view)
    for offset in range(state.seats):
        _observe_seat(state, seat_after(state, seat, offset), view.seats[offset])
    _observe_sites(state, seat, view)
    _observe_bases(state, seat, view)
    _observe_ships(state, seat, view)
    _observe_distances(state, seat, view)
    node, options = state.encounter.node, state.options
    if OP[node] <= Op.ASK:
        view.prompt[SUBJECT[node]] = 1
    view.paid, view.owed = total(state.encounter.paid), min(state.owed, 8)
    mark(view.used, 0, state.discards)
    mark(view.gone, 0, cards_held(state))
    view.offers_left, view.supply = options.max_offers - state.turn.offers, total(state.supply)
    view.turns = min(state.turns, MAX_TURNS_SHOWN)
    view.turns_left = min(options.max_turns - state.turns, MAX_TURNS_SHOWN)
    view.players, view.setup, view.fast = state.seats, options.setup, options.fast
    view.beads, view.max_offers = options.beads, options.max_offers
    view.max_trade_cards, view.max_turns = options.max_trade_cards, options.max_turns
    view.target_points = options.target_points


@rule
def _observe_own(state: State, seat: int, view: View) -> None:
    player = state.players[seat]
    for resource in range(RESOURCES):
        view.hand[resource] = min(player.hand[resource], MAX_CARDS)
        view.rates[resource] = bank_rate(state, seat, resource)
        view.bank[resource] = min(state.bank[resource], MAX_CARDS)
        view.refused[resource] = min(state.turn.refused[resource], 3)
    view.spare_room = max(hand_limit(player) - total(player.hand), -5)
    view.drives, view.cannons = strength(player, Upgrade.DRIVE), strength(player, Upgrade.CANNON)
    for kind in range(Item.SPACEPORT):
        view.stock[kind] = in_stock(player, kind)
    view.stock[Item.SPACEPORT] = SPACEPORTS - count_bits(player.sites & state.spaceports)
    view.owed_ships, view.fame_for_sale = player.owed_ships, is_fame_for_sale(state, seat)
    mark(view.friends, 0, player.cards)


@rule
def _observe_seat(state: State, seat: int, shown: SeatView) -> None:
    player, deal = state.players[seat], state.talks.deals[seat]
    shown.active, shown.points = seat == state.active, min(points(state, seat), FULL_GAME)
    shown.odd_fame, shown.fame = player.fame & 1, min(player.fame, 12)
    shown.cards = min(total(player.hand), MAX_HAND)
    for resource in range(RESOURCES):
        shown.known[resource] = min(player.known[resource], MAX_CARDS)
        shown.income[resource] = min(player.income[resource], MAX_INCOME)
        shown.gives[resource], shown.gets[resource] = deal.gives[resource], deal.gets[resource]
    for upgrade in range(UPGRADES):
        shown.upgrades[upgrade] = player.upgrades[upgrade]
    ships = traders = 0  # summed apart, since adding to the view would wait for its last store
    for transport in range(TRANSPORTS):
        ship = player.ships[transport]
        ships, traders = ships + ship.launched, traders + ship.launched * ship.kind
    shown.ships[Item.COLONY_SHIP], shown.ships[Item.TRADE_SHIP] = ships - traders, traders


@rule
def _observe_sites(state: State, seat: int, view: View) -> None:
    """The loop over sites has no branches, which a batch of games would make unpredictable."""
    player = state.players[seat]
    own, unseen = player.sites, ~(state.face_up | player.seen)
    others, ports, vacant = state.settled & ~own, state.spaceports, open_sites(state)
    pips = scratch(PLANETS, np.int16)
    for planet in range(PLANETS):
        pips[planet] = _PIPS[planet, int(has(unseen, planet)), state.chits[planet]]
    for site in range(SITES):
        shown, hidden = view.sites[site], _SITE_PLANET_SET[site] & unseen
        shown.mine, shown.taken = has(own, site), has(others, site)
        shown.spaceport, shown.open = has(ports, site), has(vacant, site)
        shown.pips[0], shown.pips[1] = pips[SITE_PLANETS[site, 0]], pips[SITE_PLANETS[site, 1]]
        shown.unseen, shown.risky = count_bits(hidden), hidden & _C_PLANETS != 0
    suspects = player.seen & ~state.face_up & _C_PLANETS
    while suspects:
        planet = lowest_bit(suspects)
        face = state.chits[planet]
        for side in range(2 if has(HAZARD_FACES, face) else 0):
            shown = view.sites[PLANET_SITES[planet, side]]
            shown.hazard, shown.cannons = 1, max(FACE_LAIR[face] - view.cannons, 0)
            shown.rings = max(FACE_ICE[face] - player.upgrades[Upgrade.CARGO_RING], 0)
        suspects &= suspects - 1


@rule
def _observe_bases(state: State, seat: int, view: View) -> None:
    player = state.players[seat]
    for base in range(BASES):
        shown, docked, own = view.bases[base], state.docked[base], outposts_at(state, seat, base)
        shown.docked, shown.mine, shown.chip = docked, count_bits(own), has(player.chips, base)
        if docked < DOCKS_PER_BASE:
            shown.rings = max(docked + 1 - player.upgrades[Upgrade.CARGO_RING], 0)
        if not shown.chip:
            best = 0
            for rival in range(state.seats if docked else 0):
                best = max(best, chip_claim(outposts_at(state, rival, base)))
            for dock in range(docked, DOCKS_PER_BASE):
                own |= 1 << dock
                if chip_claim(own) > best:
                    shown.to_win = dock + 1 - docked
                    break


@rule
def _locate(place: PlaceView, point: int) -> None:
    place.x, place.y = POINT_XY[point, 0], POINT_XY[point, 1]


@rule
def _observe_ships(state: State, seat: int, view: View) -> None:
    view.base_speed = state.turn.base_speed
    may_fly = ~state.turn.flown if seat == state.active and state.turn.base_speed else 0
    for transport in range(TRANSPORTS):
        ship, shown = state.players[seat].ships[transport], view.fleet[transport]
        shown.kind[ship.kind], shown.waiting = ship.launched, ship.launched & may_fly >> transport
        shown.place.x = POINT_XY[ship.point, 0] * ship.launched
        shown.place.y = POINT_XY[ship.point, 1] * ship.launched
    if is_aloft(state):
        flight = state.flight
        view.ship.kind[state.players[state.active].ships[flight.transport].kind] = 1
        view.steps = flight.steps
        _locate(view.ship.place, flight.point)
        if seat == state.active:
            _locate(view.fleet[flight.transport].place, flight.point)
            view.fleet[flight.transport].waiting = 0
    elif state.phase == Phase.LAUNCH:
        view.ship.kind[state.turn.launching] = 1
        slots = vacant_ports(state, seat) if seat == state.active else 0
        for slot in range(PORT_SLOTS):
            if has(slots, slot):
                view.ports[slot].vacant = 1
                _locate(view.ports[slot].place, port_point(state, seat, slot))


@rule
def _draw_near(nearness: Array[int], point: int) -> None:
    for landmark in range(_LANDMARKS):
        nearness[landmark] = max(nearness[landmark], _NEARNESS[point, landmark])


@rule
def _observe_distances(state: State, seat: int, view: View) -> None:
    own = scratch(_LANDMARKS, np.int8)
    colonists, traders = scratch(_LANDMARKS, np.int8), scratch(_LANDMARKS, np.int8)
    if is_aloft(state):
        _draw_near(own, state.flight.point)
    else:
        ports = state.players[seat].sites & state.spaceports
        while ports:
            _draw_near(own, SITE_POINT[lowest_bit(ports)])
            ports &= ports - 1
    for offset in range(1, state.seats):
        for transport in range(TRANSPORTS):
            ship = state.players[seat_after(state, seat, offset)].ships[transport]
            away = (ship.point - _NOWHERE) * ship.launched  # arithmetic, to spare two branches
            is_colonist = ship.kind == Item.COLONY_SHIP
            _draw_near(colonists, _NOWHERE + away * is_colonist)
            _draw_near(traders, _NOWHERE + away * (1 - is_colonist))
    for site in range(SITES):
        view.sites[site].distance, view.sites[site].rival = FAR - own[site], colonists[site]
    for base in range(BASES):
        dock = landmark_of(state, SITES + base)
        view.bases[base].distance, view.bases[base].rival = FAR - own[dock], traders[dock]
