"""The card on the table, and what hangs on the pending decision."""

from ...core import count_bits, has, lowest_bit, rule
from ..actions import PIECES
from ..adventures import free_planets, task_in_hand
from ..cards import (
    ADVENTURE,
    AMOUNT,
    CREDITS,
    CREW_LOST,
    DAYS,
    GOODS_LOST,
    OFFER,
    PLANET_COUNT,
    STRENGTH,
    TASK,
    Task,
)
from ..components import ALIENS, COLOURS, HOLD_NUMBER, NONE, PRICE, Kind
from ..goods import gain_from
from ..hits import projectile, target
from ..launch import halves_so_far, measure_counted
from ..ship import CABINS, first_piece, kind_at, squares_of
from ..state import Phase, Ship, State
from ..view import FEW, HALVES, MANY, WORTH, CardView, PieceView, View
from .seats import within

_ENGINES = 1 << Kind.ENGINE | 1 << Kind.DOUBLE_ENGINE
_CANNONS = 1 << Kind.CANNON | 1 << Kind.DOUBLE_CANNON


@rule
def observe_card(state: State, own: Ship, view: View) -> None:
    encounter, card, shown = state.encounter, state.encounter.script, view.card
    shown.adventure[ADVENTURE[card]] = 1
    shown.days, shown.credits, shown.owed = DAYS[card], CREDITS[card], encounter.owed
    shown.crew_lost, shown.goods_lost = CREW_LOST[card], GOODS_LOST[card]
    _observe_penalty(card, encounter.line + 1, shown)
    for colour in range(COLOURS):
        shown.tray[colour] = min(encounter.tray[colour], FEW)
    for planet in range(PLANET_COUNT[card]):
        view.planets[planet].free = has(free_planets(state), planet)
        view.planets[planet].gain = gain_from(state, own, card, planet)
        for colour in range(COLOURS):
            view.planets[planet].worth += OFFER[card, planet, colour] * PRICE[colour]
    if not PLANET_COUNT[card]:
        shown.gain = gain_from(state, own, card, 0)
    if state.phase in (Phase.POWER, Phase.PAY):
        _observe_count(state, shown)
    elif state.phase in (Phase.DEFEND, Phase.KEEP_PIECE):
        _observe_damage(state, view)


@rule
def _observe_penalty(card: int, line: int, shown: CardView) -> None:
    """What the script holds next for the seats that get marked."""
    if TASK[card, line] == Task.LOSE_CREW:
        shown.crew_lost = AMOUNT[card, line]
    elif TASK[card, line] == Task.LOSE_GOODS:
        shown.goods_lost = AMOUNT[card, line]
    elif TASK[card, line] == Task.LOSE_DAYS and not PLANET_COUNT[card]:
        shown.days_lost = AMOUNT[card, line]
    while TASK[card, line + shown.hits_left] == Task.HIT:
        shown.hits_left += 1


@rule
def _observe_count(state: State, shown: CardView) -> None:
    encounter, strength = state.encounter, halves_so_far(state)
    shown.measure[measure_counted(state)] = 1
    shown.strength = min(strength, HALVES)
    fighting = task_in_hand(state) == Task.FIGHT
    if fighting or encounter.marked:
        bar = 2 * STRENGTH[encounter.script] if fighting else encounter.weakest
        shown.bar, shown.margin = min(bar, HALVES), within(strength - bar, MANY)


@rule
def _observe_damage(state: State, view: View) -> None:
    ship = state.players[state.current].ship
    among = ship.filled
    if state.phase == Phase.DEFEND:
        missile, origin = projectile(state)
        view.card.missile[missile] = view.card.origin[origin] = 1
        view.card.roll = state.encounter.roll
        among &= ~(1 << target(state))
    for index in range(PIECES):
        piece = first_piece(ship, among)
        among &= ~piece
        _observe_piece(state, ship, piece, view.pieces[index])


@rule
def _observe_piece(state: State, ship: Ship, piece: int, shown: PieceView) -> None:
    shown.tiles = count_bits(piece)
    shown.engines = min(count_bits(squares_of(ship, _ENGINES, piece)), MANY)
    shown.cannons = min(count_bits(squares_of(ship, _CANNONS, piece)), MANY)
    humans = charges = worth = 0
    for alien in range(ALIENS):
        humans -= ship.aliens[alien] != NONE and has(piece, ship.aliens[alien])
    while piece:
        square = lowest_bit(piece)
        piece &= piece - 1
        hold = HOLD_NUMBER[ship.tiles[square]]
        if hold != NONE:
            for colour in range(COLOURS):
                worth += state.cargo[hold, colour] * PRICE[colour]
        elif has(CABINS, kind_at(ship, square)):
            humans += ship.loads[square]
        else:
            charges += ship.loads[square]
    shown.humans, shown.charges, shown.worth = (
        min(humans, MANY),
        min(charges, MANY),
        min(worth, WORTH),
    )
