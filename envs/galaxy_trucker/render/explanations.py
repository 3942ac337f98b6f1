"""Legal actions in words that fit the position."""

import functools

from ...core import count_bits, counted
from ..actions import BLOCK, DOUBLE_NAMES, Actions
from ..boards import SQUARE_NAMES
from ..cards import CREDITS, CREW_LOST, DAYS, GOODS_LOST, STRENGTH, Task
from ..components import (
    ALIEN_NAMES,
    CAPACITY,
    DIRECTION_NAMES,
    DIRECTIONS,
    GOOD_NAMES,
    KIND_NAMES,
    PRICE,
    members_of,
)
from ..connectors import CONNECTORS, JOINS, SIDES, Edge
from ..rules.adventures import task_in_hand
from ..rules.building import DRAW_TICKS, PUT_DOWN_TICKS, TAKE_TICKS
from ..rules.goods import dearest, gain_from
from ..rules.hits import target
from ..rules.launch import halves_so_far, measure_counted
from ..rules.ship import CABINS, first_piece, halves, kind_at, loaded, occupant
from ..state import DOUBLES, Phase, Ship, State
from .text import bearing, pieces, pool, strength_so_far
from .words import OCCUPANT_WORDS, bargain_words, halves_words, kind_words, offer_words

_TURNS = ("", ", turned right", ", turned round", ", turned left")


def ticks(state: State, action: int) -> int:
    """What an action of building puts on the clock (GT-17)."""
    kind = BLOCK[action]
    if kind == Actions.PEEK:
        return count_bits(state.piles[action - kind])
    if kind in (Actions.PICK_ASIDE, Actions.FINISH):
        return 0
    if kind == Actions.TAKE:
        return TAKE_TICKS
    return DRAW_TICKS if kind == Actions.DRAW else PUT_DOWN_TICKS


def explain(state: State, seat: int, action: int) -> str:
    if action < Actions.DRAW:
        return _explain_flight(state, seat, action)
    words, *consequences = _explain_building(state, seat, action)
    return f"{words}: {', '.join([counted(ticks(state, action), 'tick'), *consequences])}"


def _explain_building(state: State, seat: int, action: int) -> list[str]:
    """A move's words, and then what it commits to."""
    player, kind = state.players[seat], BLOCK[action]
    index = action - kind
    match kind:
        case Actions.PLACE:
            return [_explain_placement(player.ship, player.hand, *divmod(index, DIRECTIONS))]
        case Actions.TAKE:
            return [_explain_take(state, index)]
        case Actions.DRAW:
            return ["draw a face-down tile"]
        case Actions.FINISH:
            return [f"finish, to launch as number {index + 1}"]
        case Actions.PICK_ASIDE:
            tile = kind_words(player.aside[index])
            return [f"pick up the {tile} from slot {index + 1}", "but you must then place it"]
        case Actions.SET_ASIDE:
            return ["set aside", "and a lost tile unless you place it"]
    return [Actions.names()[action]]


def _explain_flight(state: State, seat: int, action: int) -> str:
    ship, kind = state.players[seat].ship, BLOCK[action]
    index, card = action - kind, state.encounter.script
    match kind:
        case Actions.GIVE_UP:
            return "give up: no reward for arriving or for looks, and goods sell for half"
        case Actions.POWER:
            powered = [state.encounter.powered[n] + (n == index) for n in range(DOUBLES)]
            strength = halves_words(halves(ship, measure_counted(state), *powered))
            return f"power a {DOUBLE_NAMES[index]}: 1 charge, for strength {strength}"
        case Actions.LAND:
            offer = f"{offer_words(card, index)} for {counted(DAYS[card], 'day')}"
            return f"land on planet {index + 1}: {offer}, {_gain_words(state, ship, index)}"
        case Actions.ACCEPT:
            gain = "" if CREDITS[card] else f": {_gain_words(state, ship, 0)}"
            return f"take {bargain_words(card)}{gain}"
        case Actions.KEEP:
            kept = pieces(state)[index]
            size, lost = counted(count_bits(kept), "tile"), count_bits(ship.filled & ~kept)
            humans = counted(humans_on(ship, kept), "human")
            return f"keep piece {index + 1}, of {size}: keep {humans}, lose {counted(lost, 'tile')}"
        case Actions.SQUARE:
            return _explain_pick(state, ship, index)
        case Actions.DECLINE:
            return _explain_refusal(state, ship)
    return Actions.names()[action]


def _gain_words(state: State, ship: Ship, offer: int) -> str:
    return f"adding up to {gain_from(state, ship, state.encounter.script, offer)} in worth"


def humans_on(ship: Ship, squares: int) -> int:
    cabins = members_of(loaded(ship, CABINS) & squares)
    return sum(ship.loads[square] for square in cabins if square not in list(ship.aliens))


def _explain_placement(ship: Ship, tile: int, square: int, rotation: int) -> str:
    exposed = CONNECTORS[tile] - 2 * count_bits(JOINS[ship.surrounds[square]])
    where = f"{SQUARE_NAMES[square]}{bearing(tile, rotation) or _TURNS[rotation]}"
    return f"place at {where} (exposed {exposed:+})"


@functools.cache
def _tile_words(tile: int) -> str:
    """As "battery for 2 (simple front, universal left)"."""
    sides = [(Edge(SIDES[tile, 0, way]), name) for way, name in enumerate(DIRECTION_NAMES)]
    connectors = [f"{edge.name.lower()} {name}" for edge, name in sides if edge != Edge.SMOOTH]
    capacity = f" for {CAPACITY[tile]}" if CAPACITY[tile] else ""
    return f"{kind_words(tile)}{capacity} ({', '.join(connectors)})"


def _explain_take(state: State, tile: int) -> str:
    words = _tile_words(tile)
    twins = [each for each in pool(state) if _tile_words(each) == words]
    return f"take {words}" + f", copy {twins.index(tile) + 1}" * (len(twins) > 1)


def _explain_pick(state: State, ship: Ship, square: int) -> str:
    name = SQUARE_NAMES[square]
    if state.phase in (Phase.PURPLE_ALIEN, Phase.BROWN_ALIEN):
        alien = state.phase - Phase.PURPLE_ALIEN
        gain = f"+2 to any {('cannon', 'engine')[alien]} strength above 0"
        return f"house the {ALIEN_NAMES[alien]} alien at {name}: {gain}, in place of 2 humans"
    if state.phase == Phase.STOW:
        good = GOOD_NAMES[dearest(state.encounter.tray)]
        return f"stow the {good} good in the {KIND_NAMES[kind_at(ship, square)]} at {name}"
    if state.phase == Phase.LOSE_GOOD:
        return f"lose a {GOOD_NAMES[dearest(ship.goods)]} good from {name}"
    verb = {Phase.PAY: "spend", Phase.DEFEND: "stop it with"}.get(Phase(state.phase), "lose")
    return f"{verb} {OCCUPANT_WORDS[occupant(ship, square)]} from {name}"


def _explain_refusal(state: State, ship: Ship) -> str:
    if state.phase == Phase.POWER:
        return f"announce {strength_so_far(state)}{_result_of_announcing(state)}"
    if state.phase == Phase.STOW:
        good = dearest(state.encounter.tray)
        return f"discard the {GOOD_NAMES[good]} good: worth {PRICE[good]}"
    if state.phase == Phase.DEFEND:
        square = target(state)
        rest = ship.filled & ~(1 << square)
        breaks = ", and the ship falls apart" if first_piece(ship, rest) != rest else ""
        lost = f"lose the {kind_words(ship.tiles[square])}{breaks}"
        return f"take the hit at {SQUARE_NAMES[square]}: {lost}"
    return "pass" if state.phase in (Phase.LAND, Phase.OFFER) else "go without this alien"


def _result_of_announcing(state: State) -> str:
    """What announcing now leads to, unless it is a comparison (GT-47, GT-51 to GT-54)."""
    card, strength, task = state.encounter.script, halves_so_far(state), task_in_hand(state)
    if task == Task.SPEED:
        return f": gain {counted(strength // 2, 'day')}" if strength else ": you must give up"
    if task != Task.FIGHT:
        return ""
    if (margin := strength - 2 * STRENGTH[card]) >= 0:
        return ": you win" if margin else ": a draw, with no loss"
    loss = f"{CREW_LOST[card]} crew" if CREW_LOST[card] else f"{GOODS_LOST[card]} goods or charges"
    is_taken = CREW_LOST[card] or GOODS_LOST[card]
    return f": you are defeated, and {f'lose up to {loss}' if is_taken else 'shot at'}"
