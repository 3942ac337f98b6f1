"""All that a seat can see, beyond the default view."""

from ..core import Array, ViewRecord, count_bits, field, fill, has, mark, rule, seat_after
from .boards import (
    CELL,
    CELLS,
    MAX_ROLL,
    MAX_TILES,
    SQUARES,
)
from .cards import (
    AMOUNT,
    CARDS,
    MISSILES,
    ORIGIN,
    PLANET_COUNT,
    PLANETS,
    SCRIPT_LINES,
    TASK,
    Task,
)
from .components import (
    ALIENS,
    COLOURS,
    DIRECTIONS,
    HOLD_NUMBER,
    KIND,
    KINDS,
    MAX_CAPACITY,
    MAX_GOODS,
    NONE,
    OPEN_PILES,
    SEATS,
    SLOTS,
    TILES,
    WAREHOUSE,
    WORD_TILES,
)
from .connectors import SIDES, Edge
from .rules.building import is_building
from .rules.deck import deck
from .state import DOUBLES, FIGURES, MAX_HALVES, MAX_TICKS, Phase, Ship, State
from .view import View

_TASKS, _EDGE = len(Task), int(max(Edge))


class CellView(ViewRecord):
    tile: int = field("the tile's number plus 1; 0 for no tile", 0, TILES)
    kind: int = field("its Kind plus 1", 0, KINDS)
    rotation: int = field("its rotation", 0, DIRECTIONS - 1)
    edges: Array[int] = field("the Edge of each side, as it is turned", 0, _EDGE, DIRECTIONS)
    load: int = field("its crew, charges or number of goods", 0, MAX_CAPACITY)
    goods: Array[int] = field("its goods, by colour", 0, MAX_CAPACITY, COLOURS)
    alien: int = field("the Alien that lives here, plus 1", 0, ALIENS)
    free: int = field("can still be built on")


class GridView(ViewRecord):
    cells: Array[CellView] = field("a 9 by 9 grid, row by row, front up", shape=CELLS)


class TruckerView(ViewRecord):
    credits: int = field("cosmic credits", 0, 999)
    clock: int = field("ticks spent on building this round", 0, MAX_TICKS)
    hand: int = field("the tile held, plus 1", 0, WAREHOUSE)
    committed: int = field("that tile came from a slot, and must be placed")
    aside: Array[int] = field("the tile in each slot, plus 1", 0, WAREHOUSE, SLOTS)
    peeked: Array[int] = field("the piles inspected", shape=OPEN_PILES)
    position: int = field("on the track, without wrapping", -2000, 2000)
    stalled: int = field("had no engine strength in this Open Space")
    rank: int = field("its place in this card's order of acting, from 0", 0, SEATS - 1)
    landed: Array[int] = field("the planet that it has landed on, one-hot", shape=PLANETS)
    lost: int = field("tiles in the lost pile", 0, MAX_TILES + SLOTS)
    exposed: int = field("exposed connectors", 0, 127)
    crew: int = field("humans and aliens", 0, 2 * MAX_TILES)
    charges: int = field("charges", 0, 2 * MAX_TILES)
    goods: Array[int] = field("goods aboard, by colour", 0, MAX_GOODS, COLOURS)
    figures: Array[int] = field("what its tiles add up to, by Figure", 0, MAX_HALVES, FIGURES)


class DeckCardView(ViewRecord):
    pile: int = field("the pile in which the viewer saw it, plus 1", 0, OPEN_PILES)
    on_table: int = field("is being resolved")
    revealed: int = field("has been turned over in this round")
    used: int = field("was dealt in an earlier round")


class LineView(ViewRecord):
    task: Array[int] = field("its Task, one-hot; zeros if there is no such line", shape=_TASKS)
    amount: int = field("the days, crew or goods lost, or the Measure compared", 0, 7)
    missile: Array[int] = field("a projectile's Missile, one-hot", shape=MISSILES)
    origin: Array[int] = field("the Direction that it comes from, one-hot", shape=DIRECTIONS)


class FullView(View):
    seat: int = field("the viewer's seat", 0, SEATS - 1)
    ships: Array[GridView] = field("the viewer's, then leftwards; zeros if absent", shape=SEATS)
    truckers: Array[TruckerView] = field("in the same order", shape=SEATS)
    hidden_tiles: Array[int] = field("by tile: is still face down", shape=WAREHOUSE)
    deadline: int = field("the tick at which building ends, as things stand", 0, MAX_TICKS)
    deck_size: int = field("cards still to come; none once the game is over", 0, 16)
    deck: Array[DeckCardView] = field("by card", shape=CARDS)
    script: Array[LineView] = field(
        "the card's present line, then the rest of its volley or comparisons", shape=SCRIPT_LINES
    )
    roll: int = field("the row or column of the last projectile on this card", 0, MAX_ROLL)
    powered: Array[int] = field("doubles powered for this count, by Figure", 0, 8, DOUBLES)
    weakest: int = field("twice the lowest value in this comparison so far", 0, MAX_HALVES)
    tray: Array[int] = field("goods waiting to be stowed, by colour", 0, MAX_GOODS, COLOURS)


@rule
def observe_full(state: State, seat: int, view: FullView) -> None:
    view.seat, view.deadline, view.deck_size = seat, state.deadline, count_bits(deck(state))
    for offset in range(state.seats):
        other = seat_after(state, seat, offset)
        _observe_ship(state, state.players[other].ship, view.ships[offset])
        _observe_trucker(state, other, view.truckers[offset])
    for word in range(len(state.face_down) if is_building(state) else 0):
        mark(view.hidden_tiles, word * WORD_TILES, state.face_down[word])
    for card in range(CARDS):
        shown = view.deck[card]
        shown.revealed, shown.used = has(state.revealed, card), has(state.used, card)
        for pile in range(OPEN_PILES):
            if has(state.players[seat].peeked, pile) and has(state.piles[pile], card):
                shown.pile = pile + 1
    if not is_building(state) and state.phase != Phase.OVER and state.encounter.script < CARDS:
        _observe_card(state, view)


@rule
def _observe_ship(state: State, ship: Ship, grid: GridView) -> None:
    for square in range(SQUARES):
        shown, tile, rotation = grid.cells[CELL[square]], ship.tiles[square], ship.rotations[square]
        shown.free = is_building(state) and has(ship.free, square)
        if has(ship.filled, square):
            shown.tile, shown.kind = tile + 1, KIND[tile] + 1
            shown.rotation, shown.load = rotation, ship.loads[square]
            for direction in range(DIRECTIONS):
                shown.edges[direction] = SIDES[tile, rotation, direction]
            for colour in range(COLOURS if HOLD_NUMBER[tile] != NONE else 0):
                shown.goods[colour] = state.cargo[HOLD_NUMBER[tile], colour]
    for alien in range(ALIENS):
        if ship.aliens[alien] != NONE:
            grid.cells[CELL[ship.aliens[alien]]].alien = alien + 1


@rule
def _observe_trucker(state: State, seat: int, shown: TruckerView) -> None:
    player, ship, encounter = state.players[seat], state.players[seat].ship, state.encounter
    shown.credits, shown.clock, shown.lost = player.credits, player.clock, player.lost
    shown.hand, shown.committed = player.hand + 1, player.committed
    for slot in range(SLOTS):
        shown.aside[slot] = player.aside[slot] + 1
    mark(shown.peeked, 0, player.peeked)
    shown.position, shown.stalled, shown.rank = (
        player.position,
        player.stalled,
        encounter.ranks[seat],
    )
    if encounter.script < CARDS and PLANET_COUNT[encounter.script]:
        shown.landed[encounter.landed[seat]] = has(encounter.marked, seat)
    shown.exposed, shown.crew, shown.charges = ship.exposed, ship.crew, ship.charges
    fill(shown.goods, ship.goods)
    fill(shown.figures, ship.figures)


@rule
def _observe_card(state: State, view: FullView) -> None:
    encounter, card = state.encounter, state.encounter.script
    view.deck[card].on_table, view.roll, view.weakest = 1, encounter.roll, encounter.weakest
    fill(view.powered, encounter.powered)
    fill(view.tray, encounter.tray)
    for line in range(encounter.line, SCRIPT_LINES):
        shown, task = view.script[line - encounter.line], TASK[card, line]
        shown.task[task] = task != Task.END
        if task == Task.HIT:
            shown.missile[AMOUNT[card, line]] = shown.origin[ORIGIN[card, line]] = 1
        else:
            shown.amount = AMOUNT[card, line]
