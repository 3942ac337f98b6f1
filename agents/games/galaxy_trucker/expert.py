"""`expert` in Galaxy Trucker: it judges each placement at once, and flies a few cards ahead."""

from typing import Any

import numpy as np

from ....envs.core import (
    Array,
    Mask,
    ViewRecord,
    count_bits,
    field,
    has,
    lowest_bit,
    rule,
    scratch,
    table,
)
from ....envs.galaxy_trucker import Actions, Phase, State, View
from ....envs.galaxy_trucker.boards import COLUMN, MAX_ROLL, ROW, SQUARES, Board
from ....envs.galaxy_trucker.cards import ADVENTURE_CARDS, ADVENTURES, CARDS, LAUNCH, Measure
from ....envs.galaxy_trucker.components import (
    ALIENS,
    COLOURS,
    DIRECTIONS,
    KIND,
    KINDS,
    NONE,
    SLOTS,
    WAREHOUSE,
    Direction,
    Kind,
)
from ....envs.galaxy_trucker.connectors import (
    BEST_FIT,
    EDGES,
    JOINS,
    NOZZLE,
    PLAIN_FIT,
    SIDES,
    Edge,
    fit,
)
from ....envs.galaxy_trucker.rules.building import count_tiles, free_numbers, is_building
from ....envs.galaxy_trucker.rules.deck import cards_in, deck
from ....envs.galaxy_trucker.rules.goods import worth
from ....envs.galaxy_trucker.rules.payout import last_round
from ....envs.galaxy_trucker.rules.ship import EFFECT, best_fit, joined_to, most_halves, squares_of
from ....envs.galaxy_trucker.state import Figure, Player, Ship
from ...expert.macros import Macros, add
from ...expert.profile import every_action
from .bot.builder import merit_bar
from .bot.layout import EASE, rotation_merit, square_merit
from .bot.needs import price_needs, usefulness
from .bot.weights import NEEDS, Weights

_EDGES = np.asarray(EDGES)
# A free square's pattern is its four edges in any order, with the two plain connectors alike.
_LOOKS = np.sort(np.array([0, 1, 2, 3, 3, 4])[_EDGES], axis=1)
_PATTERN = table(np.unique(_LOOKS, axis=0, return_inverse=True)[1].reshape(-1), np.int8)
_PATTERNS = len(np.unique(_LOOKS, axis=0))
# By surround: how hard a square is to fill, and which kinds of tile often fit there neatly.
_FITS = np.asarray(BEST_FIT)
_EASES = 6
_EASE = table(np.searchsorted([1, 8, 16, 30, 55], (_FITS > 0).sum(axis=1), "right"), np.int8)
_NEAT = table(
    np.searchsorted([1, 4, 9, 18, 36], (_FITS >= PLAIN_FIT).sum(axis=1), "right"), np.int8
)
_LINE_ODDS = table([max(6 - abs(7 - roll), 0) for roll in range(MAX_ROLL + 2)])
_LINES = table([[np.asarray(COLUMN), np.asarray(ROW)][way % 2] for way in Direction])
# By direction, board and square: the roll that sends a projectile down the square's line.
_ROLL = table((np.asarray(_LINES)[..., None] >> np.arange(SQUARES) & 1).argmax(axis=2), np.int8)
_ODDS = table(
    (np.arange(2 ** (MAX_ROLL + 1))[:, None] >> np.arange(MAX_ROLL + 2) & 1) @ _LINE_ODDS, np.int8
)
_CANNONS = 1 << Kind.CANNON | 1 << Kind.DOUBLE_CANNON
_CABINS = 1 << Kind.CABIN | 1 << Kind.START_CABIN
# Which hold or battery is used seldom matters.
_CHORES = 1 << Phase.PAY | 1 << Phase.STOW | 1 << Phase.LOSE_GOOD | 1 << Phase.LOSE_CHARGE
_FLIGHT, _TICKS_A_SAMPLE = 900, 3
_NEARLY_FULL = 6  # free squares
_HOPELESS = 40.0  # merit below a tile's best placement
_WRECK = 5  # tiles lost
_NEAT_ENOUGH = 3  # grades below a tile's neatest fit
# By tile and rotation: whether half a turn less gives the very same tile.
_IS_REPEAT = table(
    (np.asarray(SIDES) == np.roll(SIDES, 2, axis=1)).all(axis=2)
    & (np.asarray(EFFECT) == np.roll(EFFECT, 2, axis=1)).all(axis=2)
    & (np.asarray(NOZZLE) == NONE)
    & (np.arange(DIRECTIONS) >= 2)
)
_MEASURES = len(Measure)


class Features(ViewRecord):
    board: Array[int] = field("one-hot", shape=len(Board))
    rounds_left: int = field("rounds that follow this one", 0, 2)
    players: int = field("seats at the table", 2, 4)
    lead: int = field("half its credits and goods less the best rival's", -30, 30)
    mean_lead: int = field("a third of the same against the rivals' mean", -20, 20)
    building: int = field("is still building")
    holding: int = field("holds a tile, which is left out of the rest")
    ticks: int = field("ticks until the deadline", 0, 120)
    pace: int = field("ten times the ticks for each free square", 0, 80)
    number: int = field("its number tile, or the next to be taken", 1, 4)
    builders: int = field("rivals who are still building", 0, 3)
    nearly_done: Array[int] = field("the free squares of the two who have fewest", 0, 10, 2)
    face_down: int = field("tiles face down", 0, 100)
    aside: Array[int] = field("tiles in slots: that fit badly, that fit well, that do not", 0, 2, 3)
    aside_kinds: Array[int] = field("their kinds", 0, 1, KINDS)
    peeked: int = field("piles inspected", 0, 3)
    foreseen: Array[int] = field("cards that are known to come, by Adventure", 0, 2, ADVENTURES)
    past: Array[int] = field("cards that have come", 0, 3, ADVENTURES)
    cards_left: int = field("cards to come in the flight", 0, 16)
    flying: int = field("has launched and not given up")
    launching: int = field("aliens are still to board")
    place: int = field("flyers ahead", 0, 3)
    flyers: int = field("rivals in flight", 0, 3)
    gaps: Array[int] = field("spaces to the next flyer ahead, and behind", 0, 12, 2)
    lost: int = field("tiles lost", 0, 12)
    worth: int = field("the price of the goods", 0, 30)
    goods: Array[int] = field("by colour", 0, 4, COLOURS)
    room: int = field("empty places in holds", 0, 12)
    tiles: int = field("tiles on the ship", 1, 36)
    severed: int = field("tiles that a hit would cut off with it, in all", 0, 40)
    loops: int = field("joints beyond those that hold the ship together", 0, 12)
    joints: Array[int] = field("tiles by kind, and by one, two or more joints", 0, 4, 3 * KINDS)
    figures: Array[int] = field("by Figure, but for shields", 0, 14, int(Figure.SHIELDS))
    shields: Array[int] = field("by Direction", 0, 2, DIRECTIONS)
    crew: int = field("humans and aliens", 0, 16)
    charges: int = field("charges", 0, 16)
    spare_charges: int = field("charges less twice the doubles and shields", -8, 6)
    aliens: Array[int] = field(
        "0, has a life support, has a cabin beside one, aboard", 0, 3, ALIENS
    )
    crowded: int = field("cabins that are joined to others", 0, 5)
    engines: int = field("the most engine strength", 0, 16)
    cannons: int = field("twice the most cannon strength", 0, 32)
    weaker: Array[int] = field("rivals who are weaker, by Measure", 0, 3, _MEASURES)
    safety: Array[int] = field("the lead over the weakest of them", -4, 4, _MEASURES)
    exposed: int = field("exposed connectors", 0, 20)
    for_good: int = field("those that no tile can cover", 0, 14)
    prettier: int = field("the fewest that a rival has, less that", -4, 3)
    bare: Array[int] = field("the odds in 36 of a meteor on one, by Direction", 0, 24, DIRECTIONS)
    guarded: Array[int] = field("the odds that a cannon could shoot", 0, 36, DIRECTIONS)
    brittle: Array[int] = field("the odds of a hit on a tile with two joints or more", 0, 36, 4)
    free: int = field("squares that can be built on", 0, 34)
    frontier: int = field("those that a connector faces", 0, 12)
    promise: int = field("their ease, as the scripted bot rates it, in 16ths", 0, 120)
    patterns: Array[int] = field("free squares by the pattern of their edges", 0, 3, _PATTERNS)
    eases: Array[int] = field("frontier squares by how many tiles fit", 0, 5, _EASES)
    neatness: Array[int] = field("the same for tiles that fit neatly", 0, 5, _EASES)
    outlets: Array[int] = field("free squares with open space in each Direction", 0, 7, DIRECTIONS)
    berths: Array[int] = field("frontier squares beside a cabin, or a lone life support", 0, 3, 2)


@rule
def observe(state: State, seat: int, out: Features) -> None:
    player = state.players[seat]
    out.board[state.board], out.players = 1, state.seats
    out.rounds_left, out.peeked = last_round(state) - state.round_number, count_bits(player.peeked)
    known = cards_in(state, player.peeked) & ~state.revealed
    for adventure in range(ADVENTURES if known | state.revealed else 0):
        out.foreseen[adventure] = count_bits(known & ADVENTURE_CARDS[adventure])
        out.past[adventure] = count_bits(state.revealed & ADVENTURE_CARDS[adventure])
    beside = _ship(player.ship, state.board, out)
    if is_building(state) and not player.number:
        _yard(state, player, beside, out)
    else:
        out.number, out.for_good = player.number, player.ship.exposed
    if not is_building(state):
        _flight(state, seat, out)
    _rivals(state, seat, out)


@rule
def _ship(ship: Ship, board: int, out: Features) -> tuple[int, int]:
    """Write a ship's features. Return the squares of its cabins, and of supports that lack one."""
    squares, joints, cabins = ship.filled, 0, 0
    supports, guards = scratch(ALIENS), scratch(DIRECTIONS)
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        tile, joined = ship.tiles[square], count_bits(JOINS[ship.surrounds[square]])
        kind = KIND[tile]
        out.joints[3 * kind + max(min(joined, 3), 1) - 1] += 1
        joints += joined
        cabins |= has(_CABINS, kind) << square
        if has(_CANNONS, kind):
            way = ship.rotations[square]
            guards[way] |= (2 if way == Direction.FRONT else 7) << _ROLL[way, board, square] >> 1
        elif Kind.SUPPORT_PURPLE <= kind <= Kind.SUPPORT_BROWN:
            supports[kind - Kind.SUPPORT_PURPLE] |= 1 << square
    out.tiles = count_bits(ship.filled)
    out.loops, out.exposed = joints // 2 - out.tiles + 1, ship.exposed
    out.severed = _severed(ship)
    for figure in range(Figure.SHIELDS):
        out.figures[figure] = ship.figures[figure]
    powered = out.figures[0] + out.figures[1] + out.figures[2]
    out.crew, out.charges = ship.crew, ship.charges
    out.spare_charges = ship.charges - 2 * powered - ship.figures[Figure.SHIELDS]
    out.engines = most_halves(ship, Measure.ENGINES) // 2
    out.cannons = most_halves(ship, Measure.CANNONS)
    for way in range(DIRECTIONS):
        out.shields[way] = ship.figures[Figure.SHIELDS + way]
        out.guarded[way] = _ODDS[guards[way] & (2 ** (MAX_ROLL + 1) - 1)]
        _face(ship, board, way, out)
    lone, squares = 0, cabins
    while squares:
        out.crowded += joined_to(ship, lowest_bit(squares)) & cabins != 0
        squares &= squares - 1
    for alien in range(ALIENS):
        squares, level = supports[alien], int(supports[alien] != 0)
        while squares:
            if squares_of(ship, 1 << Kind.CABIN, joined_to(ship, lowest_bit(squares))):
                level = 2
            squares &= squares - 1
        out.aliens[alien] = 3 if ship.aliens[alien] != NONE else level
        lone |= supports[alien] * (level == 1)
    return cabins, lone


@rule
def _severed(ship: Ship) -> int:
    """Strip the branches that hang by one joint, and count each tile once for each below it."""
    sizes, left, severed = scratch(SQUARES, np.int8), ship.filled, 0
    waiting = left
    while waiting:
        square = lowest_bit(waiting)
        waiting &= waiting - 1
        holders = joined_to(ship, square) & left
        if count_bits(holders) == 1:
            left &= ~(1 << square)
            waiting |= holders
            sizes[lowest_bit(holders)] += sizes[square] + 1
            severed += min(sizes[square] + 1, count_bits(left), 4)
    return severed


@rule
def _face(ship: Ship, board: int, way: int, out: Features) -> None:
    """What projectiles from one direction would meet."""
    bare = brittle = 0
    for roll in range(2, MAX_ROLL + 1):
        line = _LINES[way, board, roll] & ship.filled
        if line:
            while line & (line - 1) and way in (Direction.RIGHT, Direction.REAR):
                line &= line - 1
            square = lowest_bit(line)
            side = SIDES[ship.tiles[square], ship.rotations[square], way]
            bare += _LINE_ODDS[roll] * (side > Edge.SMOOTH)
            brittle += _LINE_ODDS[roll] * (count_bits(JOINS[ship.surrounds[square]]) > 1)
    out.bare[way], out.brittle[way] = bare, brittle


@rule
def _yard(state: State, player: Player, beside: tuple[int, int], out: Features) -> None:
    ship = player.ship
    ticks = state.deadline - player.clock + (player.hand != NONE)
    out.building, out.holding, out.ticks = 1, player.hand != NONE, ticks
    out.free, out.frontier = count_bits(ship.free), count_bits(ship.frontier)
    out.pace, out.for_good = 10 * ticks // max(out.free, 1), ship.exposed
    out.face_down = count_tiles(state.face_down)
    squares, promise = ship.free, 0
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        surround = ship.surrounds[square]
        out.patterns[_PATTERN[surround]] += 1
        promise += EASE[surround]
        for way in range(DIRECTIONS):
            out.outlets[way] += EDGES[surround, way] == Edge.SPACE
        if JOINS[surround]:
            out.for_good -= count_bits(JOINS[surround]) * (_EASE[surround] > 0)
            out.eases[_EASE[surround]] += 1
            out.neatness[_NEAT[surround]] += 1
            joined = joined_to(ship, square)
            out.berths[0] += joined & beside[0] != 0
            out.berths[1] += joined & beside[1] != 0
    out.promise = (promise + 8) // 16
    for slot in range(SLOTS):
        if player.aside[slot] != NONE:
            grade = best_fit(ship, player.aside[slot])
            out.aside[int(grade >= PLAIN_FIT) if grade else 2] += 1
            out.aside_kinds[KIND[player.aside[slot]]] = 1


@rule
def _flight(state: State, seat: int, out: Features) -> None:
    player = state.players[seat]
    out.cards_left, out.lost = count_bits(deck(state)), player.lost
    out.flying, out.launching = player.flying, state.encounter.script == LAUNCH
    out.worth = worth(player.ship.goods)
    out.room = player.ship.figures[Figure.PLAIN_ROOM] + player.ship.figures[Figure.SPECIAL_ROOM]
    for colour in range(COLOURS):
        out.goods[colour] = player.ship.goods[colour]
        out.room -= player.ship.goods[colour]
    out.gaps[:] = 12 * player.flying
    for other in range(state.seats if player.flying else 0):
        rival = state.players[other]
        if other != seat and rival.flying:
            gap = rival.position - player.position
            out.flyers += 1
            out.place += gap > 0
            out.gaps[int(gap < 0)] = min(out.gaps[int(gap < 0)], abs(gap))


@rule
def _measure(ship: Ship, measure: int) -> int:
    return most_halves(ship, measure) // 2


@rule
def _rivals(state: State, seat: int, out: Features) -> None:
    player, is_racing = state.players[seat], out.building > 0
    own, best, all_rivals = player.credits + out.worth, 0, 0
    mine: Any = (np.int64(out.crew), np.int64(out.engines), np.int64(out.cannons // 2))
    out.safety[:], out.prettier, out.nearly_done[:] = -4, 3, 10 * is_racing
    out.number += is_racing
    for other in range(state.seats):
        rival = state.players[other]
        if other == seat:
            continue
        theirs = rival.credits + worth(rival.ship.goods) - rival.lost
        best, all_rivals = max(best, theirs), all_rivals + theirs
        if is_racing and rival.number:
            out.number += 1
        elif is_racing:
            free = count_bits(rival.ship.free)
            out.builders += 1
            out.nearly_done[1] = min(out.nearly_done[1], max(out.nearly_done[0], free))
            out.nearly_done[0] = min(out.nearly_done[0], free)
        if rival.flying or is_building(state):
            out.prettier = min(out.prettier, rival.ship.exposed - out.for_good)
            for measure in range(_MEASURES):
                lead = mine[measure] - _measure(rival.ship, measure)
                out.weaker[measure] += lead > 0
                out.safety[measure] = max(out.safety[measure], lead)
    own -= player.lost
    out.lead, out.mean_lead = (own - best) // 2, (own - all_rivals // (state.seats - 1)) // 3


@rule
def clock(state: State) -> int:
    """The time, which ticks as the builders' clocks run, at the launch, and after each card."""
    if is_building(state):
        time = state.players[state.current].clock // _TICKS_A_SAMPLE
    elif state.encounter.script == LAUNCH:
        time = _FLIGHT
    else:
        time = _FLIGHT + 1 + count_bits(state.revealed) - (state.encounter.script < CARDS)
    return 2 * _FLIGHT * state.round_number + time


@rule
def period(state: State) -> int:
    return state.round_number


@rule
def follow_up(state: State, seat: int, mask: Mask) -> None:
    """Hand the turn back to a seat that holds a tile, and mark its return and its neat fits."""
    player = state.players[seat]
    if not is_building(state) or player.hand == NONE:
        return
    state.current, state.phase = seat, Phase.WELD
    least, squares = max(best_fit(player.ship, player.hand) - _NEAT_ENOUGH, 1), player.ship.frontier
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        surround = player.ship.surrounds[square]
        for way in range(DIRECTIONS if BEST_FIT[surround, player.hand] >= least else 0):
            if fit(player.hand, way, surround) >= least and not _IS_REPEAT[player.hand, way]:
                mask[Actions.PLACE + square * DIRECTIONS + way] = 1
    mask[Actions.RETURN] = not player.committed


@rule
def prior(state: State, seat: int, view: View, weights: Weights, mask: Mask, out: Any) -> None:
    """By how much the scripted bot would rather make each placement than return the tile."""
    player, prices = state.players[seat], scratch(NEEDS, np.float64)
    if player.hand == NONE:
        return
    price_needs(view, weights, prices)
    base = usefulness(view, weights, prices, player.hand) - merit_bar(view, weights)
    squares, best = player.ship.frontier, -np.inf
    while squares:
        square = lowest_bit(squares)
        squares &= squares - 1
        first = Actions.PLACE + square * DIRECTIONS
        if mask[first] | mask[first + 1] | mask[first + 2] | mask[first + 3]:
            merit = base + square_merit(view, weights, prices, player.hand, square)
            for way in range(DIRECTIONS):
                if mask[first + way]:
                    turned = rotation_merit(view, weights, prices, player.hand, square, way)
                    out[first + way], best = merit + turned, max(best, merit + turned)
    squares = player.ship.frontier
    while squares:
        first = Actions.PLACE + lowest_bit(squares) * DIRECTIONS
        squares &= squares - 1
        for action in range(first, first + DIRECTIONS):
            mask[action] &= out[action] >= best - _HOPELESS


@rule
def effort(state: State) -> float:
    """A decision's share of the budget. Giving up the flight is weighed only by a wreck."""
    if is_building(state):
        return 0.125 if state.phase == Phase.REACH else 1.0
    if has(_CHORES, state.phase):
        return 0.03
    player = state.players[state.current]
    is_wreck = player.lost >= _WRECK or not most_halves(player.ship, Measure.ENGINES)
    return 0.0 if state.phase == Phase.FLY_ON and not is_wreck else 0.25


@rule
def macros(state: State, seat: int, mask: Mask, budget: int, found: Macros) -> None:
    """Add the moves to try. Of the face-up tiles, those are a mix of the neatest fits.

    Peeking is left to the bot, and finishing is tried only once the ship is nearly full.
    """
    if state.phase != Phase.REACH:
        every_action(state, seat, mask, budget, found)
        return
    ship = state.players[seat].ship
    for action in range(Actions.DRAW, Actions.PEEK):
        if mask[action]:
            add(found, action).is_gamble = action == Actions.DRAW
    if count_bits(ship.free) <= _NEARLY_FULL or count_bits(ship.frontier) <= 1:
        add(found, Actions.FINISH + lowest_bit(free_numbers(state)))
    _take_tiles(ship, mask, budget, found)


@rule
def _take_tiles(ship: Ship, mask: Any, most: int, found: Macros) -> None:
    fits, squares = scratch(WAREHOUSE, np.int8), ship.frontier
    while squares:
        surround = ship.surrounds[lowest_bit(squares)]
        squares &= squares - 1
        for tile in range(WAREHOUSE):
            fits[tile] = max(fits[tile], BEST_FIT[surround, tile] * mask[Actions.TAKE + tile])
    merits, count = scratch(WAREHOUSE, np.int16), 0
    for tile in range(WAREHOUSE):
        # Equal fits go by a number that changes as the ship grows.
        merits[tile] = (16 * fits[tile] + (5 * tile + ship.filled % 251) % 16) * (fits[tile] > 0)
        count += fits[tile] > 0
    for _ in range(min(most, count)):
        best = merits.argmax()
        add(found, Actions.TAKE + best)
        merits[best] = 0
        for tile in range(WAREHOUSE):
            merits[tile] -= min(merits[tile] - 1, 24) * (
                merits[tile] > 0 and KIND[tile] == KIND[best]
            )


EXPERT = {
    "Features": Features,
    "observe": observe,
    "clock": clock,
    "period": period,
    "macros": macros,
    "effort": effort,
    "is_solo": is_building,
    "follow_up": follow_up,
    "prior": prior,
    "prior_weight": 0.012,
    "budget": 1200,
    "horizon": 4,
    "margin": 0.5,
    "solo_margin": 0.15,
    "least": 20,
    "spread": 30.0,
    "lead_share": 0.5,
}
