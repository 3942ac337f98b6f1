"""Legal actions in words that fit the position."""

import functools

from ...core import count_bits, counted
from ..actions import BLOCK, DOUBLE_NAMES, Actions
from ..boards import SQUARE_NAMES
from ..cards import DAYS
from ..components import ALIEN_NAMES, CAPACITY, DIRECTION_NAMES, DIRECTIONS, GOOD_NAMES, KIND_NAMES
from ..connectors import CONNECTORS, JOINS, SIDES, Edge
from ..rules.goods import dearest, gain_from
from ..rules.hits import target
from ..rules.ship import kind_at, occupant
from ..state import Phase, Ship, State
from .text import bearing, pieces, pool, strength_so_far
from .words import OCCUPANT_WORDS, kind_words, offer_words, reward_words

_TURNS = ("", ", turned right", ", turned round", ", turned left")


def explain(state: State, seat: int, action: int) -> str:
    player, kind = state.players[seat], BLOCK[action]
    index, card = action - kind, state.encounter.script
    match kind:
        case Actions.PLACE:
            return _explain_placement(player.ship, player.hand, *divmod(index, DIRECTIONS))
        case Actions.TAKE:
            return _explain_take(state, index)
        case Actions.DRAW:
            return "draw a face-down tile"
        case Actions.FINISH:
            return f"finish, to launch as number {index + 1}"
        case Actions.PICK_ASIDE:
            return f"pick up the {kind_words(player.aside[index])} from slot {index + 1}"
        case Actions.POWER:
            return f"power a {DOUBLE_NAMES[index]}"
        case Actions.LAND:
            gain = gain_from(state, player.ship, card, index)
            offer = f"{offer_words(card, index)} for {counted(DAYS[card], 'day')}"
            return f"land on planet {index + 1}: {offer}, adding up to {gain} in worth"
        case Actions.ACCEPT:
            return f"take {reward_words(card)}"
        case Actions.KEEP:
            return f"keep piece {index + 1}, of {counted(count_bits(pieces(state)[index]), 'tile')}"
        case Actions.SQUARE:
            return _explain_pick(state, player.ship, index)
        case Actions.DECLINE:
            return _explain_refusal(state)
    return Actions.names()[action]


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
        return f"house the {ALIEN_NAMES[state.phase - Phase.PURPLE_ALIEN]} alien at {name}"
    if state.phase == Phase.STOW:
        good = GOOD_NAMES[dearest(state.encounter.tray)]
        return f"stow the {good} good in the {KIND_NAMES[kind_at(ship, square)]} at {name}"
    if state.phase == Phase.LOSE_GOOD:
        return f"lose a {GOOD_NAMES[dearest(ship.goods)]} good from {name}"
    verb = {Phase.PAY: "spend", Phase.DEFEND: "stop it with"}.get(Phase(state.phase), "lose")
    return f"{verb} {OCCUPANT_WORDS[occupant(ship, square)]} from {name}"


def _explain_refusal(state: State) -> str:
    if state.phase == Phase.POWER:
        return f"announce {strength_so_far(state)}"
    if state.phase == Phase.STOW:
        return f"discard the {GOOD_NAMES[dearest(state.encounter.tray)]} good"
    if state.phase == Phase.DEFEND:
        return f"take the hit at {SQUARE_NAMES[target(state)]}"
    return "pass" if state.phase in (Phase.LAND, Phase.OFFER) else "go without this alien"
