"""What a seat knows, with the figures that a careful player works out (SF-64, SF-65)."""

import numpy as np

from ..core import Array, ViewRecord, count_bits, field, lowest_bit, rule, scratch, table
from .board import (
    BASES,
    DOCKS_PER_BASE,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    GROUP_PLANETS,
    HOME_SITES,
    LANDMARK_DISTANCE,
    PLANET_GROUP,
    PLANETS_AT,
    POINT_XY,
    SITE_PLANETS,
    SITE_POINT,
    SITES,
    Group,
)
from .building import PORT_SLOTS, in_stock, port_point, vacant_ports
from .components import (
    CARDS,
    MOST_OWED_SHIPS,
    MOST_SPEED,
    MOST_TRADE_CARDS,
    RESOURCES,
    SEATS,
    SPACEPORTS,
    TRANSPORTS,
    UPGRADES,
    Item,
    Upgrade,
    has,
)
from .exploration import chip_claim, has_room, outposts_at
from .flight import landmark_of
from .friendship import cards_held
from .options import FULL_GAME, MOST_OFFERS, MOST_TURNS
from .players import points, seat_after, strength, total
from .production import hand_limit
from .programs import ENCOUNTERS, OP, PROMPTS, SUBJECT, Op
from .state import Phase, State
from .trade import bank_rate

FAR = 30
MOST_CARDS, MOST_HAND, MOST_INCOME, MOST_TURNS_SHOWN = 10, 20, 24, 200
WIDTH, HEIGHT = (int(most) for most in np.asarray(POINT_XY).max(axis=0))
_PHASES = len(Phase)
# What a face-down chit is worth on average, counting a hazard as the chit that replaces it.
_LIKELY_PIPS = table([{Group.A: 2, Group.B: 4}.get(Group(group), 3) for group in PLANET_GROUP])


class SiteView(ViewRecord):
    mine: int = field("holds the viewer's settlement")
    taken: int = field("holds another's, or a neutral piece")
    spaceport: int = field("holds a player's spaceport")
    pips: Array[int] = field("throws in 36 that each planet yields on; a guess if unseen", 0, 5, 2)
    unseen: int = field("chits here that the viewer has not seen", 0, 2)
    risky: int = field("one of them is of group C, and may be a hazard")
    cannons: int = field("further cannons that a lair seen here calls for", 0, 6)
    rings: int = field("further cargo rings that an ice planet seen here calls for", 0, 4)
    hazard: int = field("the viewer has seen a hazard here")
    open: int = field("is vacant, with room in its system")
    distance: int = field("from the ship in flight, or else the viewer's nearest spaceport", 0, FAR)
    rival: int = field("30 less the distance of the nearest rival colony ship", 0, FAR)


class BaseView(ViewRecord):
    docked: int = field("outposts here", 0, DOCKS_PER_BASE)
    mine: int = field("the viewer's outposts here", 0, DOCKS_PER_BASE)
    chip: int = field("the viewer holds the chip")
    to_win: int = field("further outposts that would win the viewer the chip; 0 if none can", 0, 3)
    rings: int = field("further cargo rings that the next dock calls for", 0, DOCKS_PER_BASE)
    distance: int = field("to the next dock, measured as for sites", 0, FAR)
    rival: int = field("30 less the distance of the nearest rival trade ship", 0, FAR)


class PlaceView(ViewRecord):
    x: int = field("the column, from the west", 0, WIDTH)
    y: int = field("the row, from home", 0, HEIGHT)


class ShipView(ViewRecord):
    kind: Array[int] = field("colony ship or trade ship, one-hot; zeros if in stock", shape=2)
    waiting: int = field("has yet to fly in the viewer's flight phase")
    place: PlaceView = field("where it stands")


class PortView(ViewRecord):
    vacant: int = field("a ship can be launched here")
    place: PlaceView = field("where it lies")


class SeatView(ViewRecord):
    active: int = field("it is this seat's turn")
    points: int = field("victory points", 0, FULL_GAME)
    odd_fame: int = field("one more fame ring makes a point")
    fame: int = field("fame rings", 0, 12)
    cards: int = field("the size of the hand", 0, MOST_HAND)
    known: Array[int] = field("cards that the table knows it holds", 0, MOST_CARDS, RESOURCES)
    income: Array[int] = field("its settlements' pips", 0, MOST_INCOME, RESOURCES)
    upgrades: Array[int] = field("drives, cannons and cargo rings, without bonuses", 0, 6, UPGRADES)
    ships: Array[int] = field("colony ships and trade ships on the board", 0, TRANSPORTS, 2)
    gives: Array[int] = field("what its offer or reply hands over", 0, MOST_TRADE_CARDS, RESOURCES)
    gets: Array[int] = field("what its offer or reply receives", 0, MOST_TRADE_CARDS, RESOURCES)


class View(ViewRecord):
    phase: Array[int] = field("the Phase, one-hot", shape=_PHASES)
    hand: Array[int] = field("the viewer's cards", 0, MOST_CARDS, RESOURCES)
    rates: Array[int] = field("what the bank asks of the viewer for a card", 1, 3, RESOURCES)
    bank: Array[int] = field("the open piles", 0, MOST_CARDS, RESOURCES)
    spare_room: int = field("cards that the viewer could add before a seven costs half", -5, 12)
    drives: int = field("the viewer's total drives", 0, 11)
    cannons: int = field("the viewer's total cannons", 0, 11)
    stock: Array[int] = field("its colonies, outposts and spaceport rings left", 0, 9, 3)
    owed_ships: int = field("free trade ships that it is owed", 0, MOST_OWED_SHIPS)
    owed: int = field("cards yet to pay or take in this decision", 0, 8)
    offers_left: int = field("negotiations that may yet be opened in this turn", 0, MOST_OFFERS)
    refused: Array[int] = field("this turn's fruitless offers for each resource", 0, 3, RESOURCES)
    seats: Array[SeatView] = field("the viewer, then leftwards; zeros if absent", shape=SEATS)
    sites: Array[SiteView] = field("by site", shape=SITES)
    bases: Array[BaseView] = field("by base", shape=BASES)
    fleet: Array[ShipView] = field("the viewer's ships, by transport", shape=TRANSPORTS)
    ports: Array[PortView] = field("its port points, while it launches a ship", shape=PORT_SLOTS)
    ship: ShipView = field("the ship that is flying, jumping or being launched")
    steps: int = field("steps that it has left", 0, MOST_SPEED)
    base_speed: int = field("from this turn's shake", 0, 5)
    friends: Array[int] = field("the viewer's friendship cards", shape=CARDS)
    gone: Array[int] = field("friendship cards that anyone holds", shape=CARDS)
    prompt: Array[int] = field("the encounter's question, one-hot", shape=PROMPTS)
    paid: int = field("cards paid in this encounter", 0, 3)
    used: Array[int] = field("encounter cards on the discard pile", shape=ENCOUNTERS)
    supply: int = field("cards in the supply deck", 0, 60)
    turns: int = field("player turns completed", 0, MOST_TURNS_SHOWN)
    turns_left: int = field("player turns before the cut-off", 0, MOST_TURNS_SHOWN)
    players: int = field("the option", 3, SEATS)
    setup: int = field("1 for `experienced`")
    fast: int = field("the option")
    beads: int = field("the option", 4, 5)
    max_offers: int = field("the option", 0, MOST_OFFERS)
    max_trade_cards: int = field("the option", 1, MOST_TRADE_CARDS)
    max_turns: int = field("the option", 1, MOST_TURNS)
    target_points: int = field("the option", 5, FULL_GAME)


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
    _mark(view.used, state.discards)
    _mark(view.gone, cards_held(state))
    view.offers_left, view.supply = options.max_offers - state.turn.offers, total(state.supply)
    view.turns = min(state.turns, MOST_TURNS_SHOWN)
    view.turns_left = min(options.max_turns - state.turns, MOST_TURNS_SHOWN)
    view.players, view.setup, view.fast = state.seats, options.setup, options.fast
    view.beads, view.max_offers = options.beads, options.max_offers
    view.max_trade_cards, view.max_turns = options.max_trade_cards, options.max_turns
    view.target_points = options.target_points


@rule
def _mark(flags: Array[int], members: int) -> None:
    while members:
        flags[lowest_bit(members)] = 1
        members &= members - 1


@rule
def _observe_own(state: State, seat: int, view: View) -> None:
    player = state.players[seat]
    for resource in range(RESOURCES):
        view.hand[resource] = min(player.hand[resource], MOST_CARDS)
        view.rates[resource] = bank_rate(state, seat, resource)
        view.bank[resource] = min(state.bank[resource], MOST_CARDS)
        view.refused[resource] = min(state.turn.refused[resource], 3)
    view.spare_room = max(hand_limit(player) - total(player.hand), -5)
    view.drives, view.cannons = strength(player, Upgrade.DRIVE), strength(player, Upgrade.CANNON)
    for kind in range(Item.SPACEPORT):
        view.stock[kind] = in_stock(player, kind)
    view.stock[Item.SPACEPORT] = SPACEPORTS - count_bits(player.sites & state.spaceports)
    view.owed_ships = player.owed_ships
    _mark(view.friends, player.cards)


@rule
def _observe_seat(state: State, seat: int, shown: SeatView) -> None:
    player, deal = state.players[seat], state.talks.deals[seat]
    shown.active, shown.points = seat == state.active, min(points(state, seat), FULL_GAME)
    shown.odd_fame, shown.fame = player.fame & 1, min(player.fame, 12)
    shown.cards = min(total(player.hand), MOST_HAND)
    for resource in range(RESOURCES):
        shown.known[resource] = min(player.known[resource], MOST_CARDS)
        shown.income[resource] = min(player.income[resource], MOST_INCOME)
        shown.gives[resource], shown.gets[resource] = deal.gives[resource], deal.gets[resource]
    for upgrade in range(UPGRADES):
        shown.upgrades[upgrade] = player.upgrades[upgrade]
    for transport in range(TRANSPORTS):
        shown.ships[player.ships[transport].kind] += player.ships[transport].launched


@rule
def _observe_sites(state: State, seat: int, view: View) -> None:
    player = state.players[seat]
    unseen = ~(state.face_up | player.seen)
    for site in range(SITES):
        shown = view.sites[site]
        if has(state.settled, site):
            shown.mine, shown.taken = has(player.sites, site), not has(player.sites, site)
            shown.spaceport = has(state.spaceports, site)
        else:
            shown.open = site < HOME_SITES or has_room(state, site)
            hidden = PLANETS_AT[SITE_POINT[site]] & unseen
            shown.unseen, shown.risky = count_bits(hidden), hidden & GROUP_PLANETS[Group.C] != 0
        for side in range(2):
            planet = SITE_PLANETS[site, side]
            face = state.chits[planet]
            if has(unseen, planet):
                shown.pips[side] = _LIKELY_PIPS[planet]
            elif FACE_PIPS[face]:
                shown.pips[side] = FACE_PIPS[face]
            else:
                shown.hazard, shown.pips[side] = 1, _LIKELY_PIPS[planet]
                shown.cannons = max(FACE_LAIR[face] - view.cannons, 0)
                shown.rings = max(FACE_ICE[face] - player.upgrades[Upgrade.CARGO_RING], 0)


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
def is_aloft(state: State) -> bool:
    """Whether a flight or a jump is under way."""
    return state.phase == Phase.FLY or state.phase == Phase.JUMP or state.phase == Phase.AIM


@rule
def _observe_ships(state: State, seat: int, view: View) -> None:
    view.base_speed = state.turn.base_speed
    may_fly = ~state.turn.flown if seat == state.active and state.turn.base_speed else 0
    for transport in range(TRANSPORTS):
        ship, shown = state.players[seat].ships[transport], view.fleet[transport]
        if ship.launched:
            shown.kind[ship.kind], shown.waiting = 1, has(may_fly, transport)
            _locate(shown.place, ship.point)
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


_LANDMARKS = LANDMARK_DISTANCE.shape[1]


@rule
def _draw_near(nearness: Array[int], point: int) -> None:
    """Raise each landmark's nearness, which is `FAR` less its distance, to that from a point."""
    for landmark in range(_LANDMARKS):
        nearness[landmark] = max(nearness[landmark], FAR - LANDMARK_DISTANCE[point, landmark])


@rule
def _observe_distances(state: State, seat: int, view: View) -> None:
    own = scratch(_LANDMARKS, np.int16)
    colonists, traders = scratch(_LANDMARKS, np.int16), scratch(_LANDMARKS, np.int16)
    if is_aloft(state):
        _draw_near(own, state.flight.point)
    else:
        ports = state.players[seat].sites & state.spaceports
        while ports:
            _draw_near(own, SITE_POINT[lowest_bit(ports)])
            ports &= ports - 1
    for rival in range(state.seats):
        for transport in range(TRANSPORTS if rival != seat else 0):
            ship = state.players[rival].ships[transport]
            if ship.launched:
                _draw_near(colonists if ship.kind == Item.COLONY_SHIP else traders, ship.point)
    for site in range(SITES):
        view.sites[site].distance, view.sites[site].rival = FAR - own[site], colonists[site]
    for base in range(BASES):
        dock = landmark_of(state, SITES + base)
        view.bases[base].distance, view.bases[base].rival = FAR - own[dock], traders[dock]
