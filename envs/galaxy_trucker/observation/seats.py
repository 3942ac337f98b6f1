"""The figures by which players compare their ships."""

from ...core import count_bits, has, lowest_bit, rule, seat_after
from ..building import is_building
from ..cards import Measure
from ..components import ALIENS, COLOURS, DIRECTIONS, NONE, OPEN_PILES, SLOTS, TRACK, Kind
from ..goods import worth
from ..ship import halves, humans, joined_to, kind_at, most_halves, squares_of
from ..state import DOUBLES, Figure, Phase, Player, Ship, State
from ..track import flyers_ahead
from ..view import CREDITS, FEW, HALVES, MANY, TICKS, WORTH, OwnView, SeatView, View


@rule
def within(value: int, limit: int) -> int:
    return max(-limit, min(value, limit))


@rule
def observe_own(state: State, player: Player, supports: int, shown: OwnView) -> None:
    ship = player.ship
    if is_building(state):
        shown.free, shown.frontier = count_bits(ship.free), min(count_bits(ship.frontier), MANY)
    shown.humans = min(humans(ship), MANY)
    for alien in range(ALIENS):
        shown.aliens[alien] = ship.aliens[alien] != NONE
    while supports:
        square = lowest_bit(supports)
        supports &= supports - 1
        alien = kind_at(ship, square) - Kind.SUPPORT_PURPLE
        shown.supports[alien] = 1
        if is_building(state) and squares_of(ship, 1 << Kind.CABIN, joined_to(ship, square)):
            shown.aliens[alien] = 1
    for double in range(DOUBLES):
        shown.doubles[double] = min(ship.figures[double], FEW)
    for direction in range(DIRECTIONS):
        shown.shields[direction] = ship.figures[Figure.SHIELDS + direction] > 0
    for colour in range(COLOURS):
        shown.goods[colour] = min(ship.goods[colour], FEW)
    for pile in range(OPEN_PILES):
        shown.peeked[pile] = has(player.peeked, pile)


@rule
def observe_seats(state: State, viewer: int, view: View) -> None:
    own = state.players[viewer]
    for offset in range(state.seats):
        seat = seat_after(state, viewer, offset)
        player, shown = state.players[seat], view.seats[offset]
        shown.to_act = seat == state.current and state.phase != Phase.OVER
        shown.credits, shown.number = min(player.credits, CREDITS), player.number
        shown.piles_seen, lost = count_bits(player.peeked), player.lost
        for slot in range(SLOTS):
            lost += player.aside[slot] != NONE
        shown.lost = min(lost, MANY)
        _observe_figures(player.ship, shown)
        lead = player.credits - own.credits
        if is_building(state):
            shown.ticks_left = (
                0 if player.number else max(min(state.deadline - player.clock, TICKS), 0)
            )
        elif state.phase != Phase.OVER:
            shown.worth = min(worth(player.ship.goods), WORTH)
            lead += shown.worth - view.seats[0].worth
            shown.waiting = has(state.encounter.waiting, seat)
            shown.marked = has(state.encounter.marked, seat)
        shown.lead = within(lead, WORTH)
        if player.flying:
            shown.flying, shown.place = 1, flyers_ahead(state, seat) + 1
            shown.gap = within(player.position - own.position, TRACK) if own.flying else 0


@rule
def _observe_figures(ship: Ship, shown: SeatView) -> None:
    shown.tiles, shown.exposed = count_bits(ship.filled), min(ship.exposed, MANY)
    shown.crew, shown.charges = min(ship.crew, MANY), min(ship.charges, MANY)
    shown.engines = min(halves(ship, Measure.ENGINES, 0, 0, 0), HALVES)
    shown.cannons = min(halves(ship, Measure.CANNONS, 0, 0, 0), HALVES)
    shown.most_engines = min(most_halves(ship, Measure.ENGINES), HALVES)
    shown.most_cannons = min(most_halves(ship, Measure.CANNONS), HALVES)
    for direction in range(DIRECTIONS):
        shown.shielded += ship.figures[Figure.SHIELDS + direction] > 0
    special = ship.figures[Figure.SPECIAL_ROOM]
    shown.room = min(ship.figures[Figure.PLAIN_ROOM] + special, MANY)
    shown.special_room = min(special, FEW)
