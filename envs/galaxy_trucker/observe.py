"""Writing a seat's view."""

import numpy as np

from ..core import count_bits, has, lowest_bit, mark, rule, scratch, seat_after
from .actions import PIECES
from .boards import CELL
from .cards import (
    ADVENTURE,
    ADVENTURE_CARDS,
    ADVENTURES,
    AMOUNT,
    CARDS,
    CREDITS,
    CREW_LOST,
    DAYS,
    GOODS_LOST,
    LEVELS,
    OFFER,
    PLANET_COUNT,
    STRENGTH,
    TASK,
    Measure,
    Task,
)
from .components import (
    ALIENS,
    CAPACITY,
    COLOURS,
    DIRECTIONS,
    HOLD_NUMBER,
    KIND,
    NONE,
    OPEN_PILES,
    PRICE,
    SLOTS,
    TILE_WORDS,
    TRACK,
    WAREHOUSE,
    WORD_TILES,
    Kind,
)
from .connectors import BEST_FIT, EDGES, SIDES, fit
from .resample import unseen_cards
from .rules.adventures import free_planets, task_in_hand
from .rules.building import count_tiles, free_numbers, is_building
from .rules.deck import deck, foreseen
from .rules.goods import gain_from, worth
from .rules.hits import projectile, target
from .rules.launch import halves_so_far, measure_counted
from .rules.payout import last_round
from .rules.ship import (
    CABINS,
    first_piece,
    halves,
    humans,
    joined_to,
    kind_at,
    most_halves,
    squares_of,
)
from .rules.track import flyers_ahead
from .state import DOUBLES, Figure, Phase, Player, Ship, State
from .view import (
    FEW,
    FORECAST,
    HALVES,
    MANY,
    MAX_CREDITS,
    TICKS,
    WORTH,
    CardView,
    OwnView,
    PieceView,
    SeatView,
    TileView,
    View,
)

_PRECISION = 1024


@rule
def observe(state: State, seat: int, view: View) -> None:
    view.phase[state.phase] = view.board[state.board] = 1
    supports = observe_ship(state.players[seat].ship, view)
    observe_own(state, state.players[seat], supports, view.own)
    observe_seats(state, seat, view)
    if state.phase != Phase.OVER:
        _observe_deck(state, seat, view)
    if is_building(state):
        observe_yard(state, state.players[seat], view)
    elif state.phase != Phase.OVER and state.encounter.script < CARDS:
        observe_card(state, state.players[seat].ship, view)
    for colour in range(COLOURS):
        view.bank[colour] = state.bank[colour]
    options = state.options
    view.round_number, view.rounds_left = state.round_number, last_round(state) - state.round_number
    view.players, view.rounds, view.first_round = state.seats, options.rounds, options.first_round
    view.board_iiia, view.timer_ticks = options.board_iiia, options.timer_ticks


@rule
def _observe_deck(state: State, seat: int, view: View) -> None:
    view.cards_left = count_bits(deck(state))
    known = foreseen(state, seat)
    mark(view.foreseen, 0, known)
    for adventure in range(ADVENTURES):
        view.forecast[adventure] = 10 * count_bits(known & ADVENTURE_CARDS[adventure])
    for level in range(min(LEVELS, state.round_number)):
        candidates, count = unseen_cards(state, seat, level)
        chance = 10 * _PRECISION * count // max(count_bits(candidates), 1)
        for adventure in range(ADVENTURES):
            tenths = chance * count_bits(candidates & ADVENTURE_CARDS[adventure])
            tenths = (tenths + _PRECISION // 2) // _PRECISION
            view.forecast[adventure] = min(view.forecast[adventure] + tenths, FORECAST)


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
        shown.credits, shown.number = min(player.credits, MAX_CREDITS), player.number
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


@rule
def observe_ship(ship: Ship, view: View) -> int:
    """Show the tiles. Returns the squares of the life supports, which it passes anyway."""
    squares, supports = ship.filled, 0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        shown, tile, rotation = view.ship[CELL[square]], ship.tiles[square], ship.rotations[square]
        shown.kind, shown.rotation, shown.load = KIND[tile] + 1, rotation, ship.loads[square]
        for direction in range(DIRECTIONS):
            shown.edges[direction] = SIDES[tile, rotation, direction]
        supports |= int(Kind.SUPPORT_PURPLE <= KIND[tile] <= Kind.SUPPORT_BROWN) << square
    for alien in range(ALIENS):
        if ship.aliens[alien] != NONE:
            view.ship[CELL[ship.aliens[alien]]].alien = alien + 1
    return supports


@rule
def observe_yard(state: State, player: Player, view: View) -> None:
    ship = player.ship
    view.face_down, view.clock = count_tiles(state.face_down), min(player.clock, TICKS)
    view.deadline_set = free_numbers(state) != (1 << state.seats) - 1
    squares = ship.free
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        for direction in range(DIRECTIONS):
            view.ship[CELL[square]].edges[direction] = EDGES[ship.surrounds[square], direction]
    best, squares = scratch(WAREHOUSE, np.int8), ship.frontier
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        surround = ship.surrounds[square]
        for tile in range(WAREHOUSE):
            best[tile] = max(best[tile], BEST_FIT[surround, tile])
        if player.hand != NONE and BEST_FIT[surround, player.hand]:
            _observe_placement(ship, player.hand, square, view)
    for word in range(TILE_WORDS):
        tiles = state.face_up[word]
        while tiles:
            tile = word * WORD_TILES + lowest_bit(tiles)
            tiles &= tiles - 1
            view.pool[tile] = best[tile] + 1
    if player.hand != NONE:
        _observe_tile(player.hand, best[player.hand], view.hand)
    for slot in range(SLOTS):
        if player.aside[slot] != NONE:
            _observe_tile(player.aside[slot], best[player.aside[slot]], view.aside[slot])


@rule
def _observe_placement(ship: Ship, tile: int, square: int, view: View) -> None:
    shown = view.ship[CELL[square]]
    for rotation in range(DIRECTIONS):
        shown.fit[rotation] = fit(tile, rotation, ship.surrounds[square])
    for alien in range(ALIENS):
        support = Kind.SUPPORT_PURPLE + alien
        if not view.own.aliens[alien] and (KIND[tile] == Kind.CABIN or KIND[tile] == support):
            partner = Kind.CABIN + support - KIND[tile]
            if squares_of(ship, 1 << partner, joined_to(ship, square)):
                shown.alien = alien + 1


@rule
def _observe_tile(tile: int, best: int, shown: TileView) -> None:
    shown.tile, shown.capacity, shown.fit = tile + 1, CAPACITY[tile], best
    shown.kind[KIND[tile]] = 1
    for direction in range(DIRECTIONS):
        shown.sides[direction] = SIDES[tile, 0, direction]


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
