"""All that a seat can see, beyond the default view.

Wherever a field has an entry for each seat, the viewer comes first and the others follow leftwards.
"""

from ..core import Array, ViewRecord, field, fill, has, mark, rule, seat_after, total
from .board import (
    BASES,
    DOCKS,
    FACE_ICE,
    FACE_LAIR,
    FACE_PIPS,
    FACES,
    PLANET_GROUP,
    PLANET_SYSTEM,
    PLANETS,
    POINTS,
    SITES,
    Group,
)
from .components import (
    CARDS,
    CARDS_EACH,
    FAME_RINGS,
    MAX_OWED_SHIPS,
    RESOURCES,
    SEATS,
    TRANSPORTS,
)
from .options import MAX_OFFERS, MAX_TURNS
from .programs import CARDS_AT, ENCOUNTERS, NO_ENCOUNTER, NODES, OP, Op
from .rules.flight import is_aloft, ship_point
from .state import MAX_CANNONS, MAX_RINGS, PLACEMENT_ROUNDS, State
from .view import View

_OPS = len(Op)


class HoldingsView(ViewRecord):
    deciding: int = field("has the pending decision")
    waiting: int = field("has yet to discard, reply, give or scrap")
    started: int = field("played the first turn")
    won: int = field("has won")
    aided: int = field("Aid has taken from it in this turn")
    cards: int = field("the size of the hand", 0, CARDS_EACH * RESOURCES)
    known: Array[int] = field("cards that the table knows it holds", 0, CARDS_EACH, RESOURCES)
    fame: int = field("fame rings", 0, FAME_RINGS)
    owed_ships: int = field("free trade ships that it is owed", 0, MAX_OWED_SHIPS)
    friends: Array[int] = field("its friendship cards", shape=CARDS)
    chips: Array[int] = field("its friendship chips, by base", shape=BASES)
    hazards: Array[int] = field("the hazard chits that it keeps, by face", shape=FACES)


class TransportView(ViewRecord):
    kind: Array[int] = field("colony ship or trade ship, one-hot; zeros if in stock", shape=2)
    point: int = field("where it is now", 0, POINTS - 1)
    origin: int = field("where it stood before the flight under way", 0, POINTS - 1)
    aloft: int = field("is flying or jumping")
    flown: int = field("has flown or is grounded in this turn")


class PointView(ViewRecord):
    ship: int = field("the owner of a ship here, from 1 for the viewer; 0 for none", 0, SEATS)
    trade_ship: int = field("it is a trade ship")
    flight: int = field("the flight or the aim of the jump has got here")


class PlanetView(ViewRecord):
    chit: int = field("its chit's face plus 1; 0 if the viewer has not seen it", 0, FACES)
    pips: int = field("throws in 36 that the seen chit yields on", 0, 5)
    lair: int = field("the cannons that clear a lair seen here", 0, MAX_CANNONS)
    ice: int = field("the cargo rings that clear ice seen here", 0, MAX_RINGS)
    face_up: int = field("the chit is public")
    cleared: int = field("a hazard was cleared from it")
    seen_by: Array[int] = field("the seats that have looked at it", shape=SEATS)
    outlasted: Array[int] = field("the most cannons and cargo rings that left it be", 0, 6, 2)


class OwnerView(ViewRecord):
    owner: Array[int] = field("the seat that has built here, one-hot", shape=SEATS)


class EncounterView(ViewRecord):
    node: int = field("what has been read of the card; 0 if there is none", 0, NODES - 1)
    effect: Array[int] = field("the node's effect, one-hot", shape=_OPS)
    cards: Array[int] = field("the cards that it could still be", shape=ENCOUNTERS)
    paid: Array[int] = field("cards paid in it", 0, 3, RESOURCES)
    taken: Array[int] = field("cards chosen from the bank in it", 0, 2, RESOURCES)


class TurnView(ViewRecord):
    number: int = field("player turns completed", 0, MAX_TURNS)
    placements: int = field("set-up placements yet to finish", 0, PLACEMENT_ROUNDS * SEATS)
    roll: int = field("the dice; 0 in the set-up", 0, 12)
    owed: int = field("cards yet to pay or take in this decision", 0, 50)
    refused: Array[int] = field("fruitless offers for each resource", 0, MAX_OFFERS, RESOURCES)
    bought_fame: int = field("Buy fame is used")
    used_goods_rate: int = field("the 1-card goods rate is used")


class FullView(View):
    seat: int = field("the viewer's seat", 0, SEATS - 1)
    whole_hand: Array[int] = field("the viewer's cards", 0, CARDS_EACH, RESOURCES)
    whole_bank: Array[int] = field("the open piles", 0, CARDS_EACH, RESOURCES)
    shuffled: Array[int] = field("the supply deck as it was last made up", 0, 12, RESOURCES)
    reserve: Array[int] = field("reserve chits left, by face", 0, 2, FACES)
    holdings: Array[HoldingsView] = field("the viewer, then leftwards", shape=SEATS)
    transports: Array[TransportView] = field("three for each seat", shape=SEATS * TRANSPORTS)
    points: Array[PointView] = field("by point: the nodes of the board's graph", shape=POINTS)
    planets: Array[PlanetView] = field("by planet", shape=PLANETS)
    settlements: Array[OwnerView] = field("by site", shape=SITES)
    docks: Array[OwnerView] = field("by dock, five for each base", shape=DOCKS)
    encounter: EncounterView = field("the encounter under way")
    turn: TurnView = field("the turn so far")


@rule
def observe_full(state: State, seat: int, view: FullView) -> None:
    view.seat = seat
    fill(view.whole_hand, state.players[seat].hand)
    fill(view.whole_bank, state.bank)
    fill(view.shuffled, state.shuffled)
    fill(view.reserve, state.reserve)
    for offset in range(state.seats):
        other = seat_after(state, seat, offset)
        _observe_holdings(state, other, view.holdings[offset])
        _observe_pieces(state, other, offset, view)
    for planet in range(PLANETS):
        _observe_planet(state, seat, planet, view.planets[planet])
    view.points[state.flight.point].flight = is_aloft(state)
    _observe_encounter(state, view.encounter)
    turn, shown = state.turn, view.turn
    shown.number, shown.placements, shown.owed = state.turns, state.placements, state.owed
    shown.roll, shown.bought_fame = turn.roll, turn.bought_fame
    shown.used_goods_rate = turn.used_goods_rate
    fill(shown.refused, turn.refused)


@rule
def _observe_holdings(state: State, seat: int, shown: HoldingsView) -> None:
    player = state.players[seat]
    shown.deciding, shown.waiting = seat == state.current, has(state.waiting, seat)
    shown.started, shown.won = seat == state.starter, seat == state.winner
    shown.aided, shown.cards = has(state.turn.aided, seat), total(player.hand)
    shown.fame, shown.owed_ships = player.fame, player.owed_ships
    fill(shown.known, player.known)
    mark(shown.friends, 0, player.cards)
    mark(shown.chips, 0, player.chips)
    mark(shown.hazards, 0, player.hazards)


@rule
def _observe_pieces(state: State, seat: int, offset: int, view: FullView) -> None:
    player, is_active = state.players[seat], seat == state.active
    for site in range(SITES):
        view.settlements[site].owner[offset] = has(player.sites, site)
    for dock in range(DOCKS):
        view.docks[dock].owner[offset] = has(player.docks, dock)
    for planet in range(PLANETS):
        view.planets[planet].seen_by[offset] = has(player.seen, planet)
    for transport in range(TRANSPORTS):
        ship, shown = player.ships[transport], view.transports[offset * TRANSPORTS + transport]
        if ship.launched:
            point = ship_point(state, seat, transport)
            shown.kind[ship.kind], shown.point, shown.origin = 1, point, ship.point
            shown.aloft = is_active and is_aloft(state) and transport == state.flight.transport
            shown.flown = is_active and has(state.turn.flown, transport)
            view.points[point].ship, view.points[point].trade_ship = offset + 1, ship.kind


@rule
def _observe_planet(state: State, viewer: int, planet: int, shown: PlanetView) -> None:
    shown.face_up, shown.cleared = has(state.face_up, planet), has(state.cleared, planet)
    if shown.face_up or has(state.players[viewer].seen, planet):
        face = state.chits[planet]
        shown.chit, shown.pips = face + 1, FACE_PIPS[face]
        shown.lair, shown.ice = FACE_LAIR[face], FACE_ICE[face]
    if PLANET_GROUP[planet] == Group.C:
        shown.outlasted[0] = state.withstood_cannons[PLANET_SYSTEM[planet]]
        shown.outlasted[1] = state.withstood_rings[PLANET_SYSTEM[planet]]


@rule
def _observe_encounter(state: State, shown: EncounterView) -> None:
    node = state.encounter.node
    if node != NO_ENCOUNTER:
        shown.node, shown.effect[OP[node]] = node, 1
        mark(shown.cards, 0, CARDS_AT[node] & ~state.discards)
        fill(shown.paid, state.encounter.paid)
        fill(shown.taken, state.encounter.taken)
