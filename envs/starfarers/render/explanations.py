"""Each legal action in words that fit the position."""

from ...core import counted, seat_after, seat_name
from ..actions import BANK_GETS, BANK_PAYS, BLOCK, Actions
from ..board import DIRECTION_NAMES, DOCK_AT, LANDMARK_POINT, NEIGHBOUR, NONE, SITE_AT, distance
from ..components import (
    CARD_NAMES,
    COST,
    ITEM_NAMES,
    RESOURCE_NAMES,
    RESOURCES,
    UPGRADE_NAMES,
    Item,
)
from ..rules.building import port_point
from ..rules.flight import is_aloft, landmark_of, route_end
from ..rules.trade import bank_rate
from ..state import Phase, State
from .words import CARD_EFFECTS, cards_words, deal_words, point_words, site_words


def _price(state: State, item: int) -> str:
    cost = cards_words(COST[item, resource] for resource in range(RESOURCES))
    return f" for {cost}" if state.phase == Phase.MAIN else ""


def _where(point: int) -> str:
    """As "at site 3", or "2 steps north of site 3"."""
    return "at " * (point in LANDMARK_POINT) + point_words(point)


def _explain_flight(state: State, seat: int, kind: int, index: int) -> str:
    here = state.flight.point
    if kind == Actions.STEP:
        verb = "step" if state.phase == Phase.FLY else "move the aim"
        return f"{verb} {DIRECTION_NAMES[index]}, ending {_where(NEIGHBOUR[here, index])}"
    if kind == Actions.STOP:
        return f"stop here, {_where(here)}"
    if kind == Actions.LAND:
        return f"jump and land {_where(here)}"
    if kind == Actions.FOUND:
        if DOCK_AT[here] != NONE:
            return f"found an outpost on {point_words(here)}"
        return f"found a colony on {site_words(state, SITE_AT[here], seat)}"
    landmark = landmark_of(state, kind + index - Actions.TO_SITE)
    goal = LANDMARK_POINT[landmark]
    name = site_words(state, index, seat) if kind == Actions.TO_SITE else point_words(goal)
    if state.phase == Phase.JUMP:
        return f"aim the jump at {name}"
    short = distance(route_end(state, landmark), goal)
    return f"head for {name}, ending {counted(short, 'step')} short" if short else f"fly to {name}"


def _explain_talks(state: State, seat: int, kind: int, index: int) -> str:
    deals = state.talks.deals
    if kind == Actions.OFFER:
        opening = {Phase.MAIN: "open an offer with", Phase.REPLY: "counter, offering"}
        return f"{opening.get(Phase(state.phase), 'also offer')} 1 {RESOURCE_NAMES[index]}"
    if kind == Actions.REQUEST:
        return f"ask for 1 {'more ' * bool(deals[seat].gets[index])}{RESOURCE_NAMES[index]}"
    if kind == Actions.PROPOSE:
        return f"propose {deal_words(deals[seat])}"
    if kind == Actions.DECLINE:
        refused = {Phase.REPLY: "the offer", Phase.CLOSE: "all replies", Phase.JUMP: "the jump"}
        return f"decline {refused[Phase(state.phase)]}"
    partner = state.active if kind == Actions.ACCEPT else seat_after(state, seat, index + 1)
    return f"get {deal_words(deals[partner])} from {seat_name(partner)}"


def explain(state: State, seat: int, action: int) -> str:
    kind = int(BLOCK[action])
    index = action - kind
    if is_aloft(state) and kind != Actions.DECLINE:
        return _explain_flight(state, seat, kind, index)
    if Actions.OFFER <= kind <= Actions.CONFIRM:
        return _explain_talks(state, seat, kind, index)
    match kind:
        case Actions.COLONY:
            return f"colony on {site_words(state, index, seat)}"
        case Actions.SPACEPORT:
            return f"spaceport on {site_words(state, index, seat)}{_price(state, Item.SPACEPORT)}"
        case Actions.SHIP:
            return f"build a {ITEM_NAMES[index]}{_price(state, index)}"
        case Actions.UPGRADE:
            return f"add a {UPGRADE_NAMES[index]}{_price(state, Item.DRIVE + index)}"
        case Actions.LAUNCH:
            return f"launch {_where(port_point(state, seat, index))}"
        case Actions.BANK:
            paid, got = BANK_PAYS[index], RESOURCE_NAMES[BANK_GETS[index]]
            return f"bank {bank_rate(state, seat, paid)} {RESOURCE_NAMES[paid]} for 1 {got}"
        case Actions.AID | Actions.ROB:
            verb = "rob" if kind == Actions.ROB else "take Aid from"
            return f"{verb} {seat_name(seat_after(state, seat, index + 1))}"
        case Actions.PAY:
            verbs = {Phase.DISCARD: "discard", Phase.COLLECT: "hand over"}
            return f"{verbs.get(Phase(state.phase), 'pay')} 1 {RESOURCE_NAMES[index]}"
        case Actions.GIFT:
            return f"give {counted(index, 'card')}"
        case Actions.FLY:
            ship = state.players[seat].ships[index]
            return f"fly {ITEM_NAMES[ship.kind]} {index + 1}, now {_where(ship.point)}"
        case Actions.BEFRIEND:
            return f"pick {CARD_NAMES[index]}: {CARD_EFFECTS[index]}"
    return Actions.names()[action]
