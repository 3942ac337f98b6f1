"""Each legal action in words that fit the position."""

from ...core import counted, seat_after, seat_name, total
from ..actions import BANK_GETS, BANK_PAYS, BLOCK, Actions
from ..board import DIRECTION_NAMES, DOCK_AT, LANDMARK_POINT, NEIGHBOUR, NONE, SITE_AT, distance
from ..components import CARD_NAMES, ITEM_NAMES, RESOURCE_NAMES, UPGRADE_NAMES, Item
from ..programs import AMOUNT
from ..rules.building import port_point
from ..rules.flight import flying_ship, is_aloft, landmark_of, route_end
from ..rules.players import fleet
from ..rules.trade import bank_rate
from ..state import Phase, State
from .obstacles import cost_of, why_not_found
from .words import CARD_EFFECTS, ITEM_EFFECTS, cards_words, deal_words, point_words, site_words


def _terms(state: State, item: int) -> str:
    """The price, or if it is free, what it is good for."""
    is_free = state.phase != Phase.MAIN
    return f": {ITEM_EFFECTS[item]}" if is_free else f" for {cards_words(cost_of(item))}"


def _where(point: int) -> str:
    """Where a point lies, as "at site 3" or "2 steps north of site 3"."""
    return "at " * (point in LANDMARK_POINT) + point_words(point)


def _explain_flight(state: State, seat: int, kind: int, index: int) -> str:
    here = state.flight.point
    if kind == Actions.STEP:
        verb = "step" if state.phase == Phase.FLY else "move the aim"
        return f"{verb} {DIRECTION_NAMES[index]}, ending {_where(NEIGHBOUR[here, index])}"
    if kind == Actions.STOP:
        unused = f": {counted(state.flight.steps, 'step')} unused" if state.flight.steps else ""
        return f"stop here, {_where(here)}{unused}"
    if kind == Actions.LAND:
        return f"jump and land {_where(here)}"
    if kind == Actions.FOUND:
        if DOCK_AT[here] != NONE:
            return f"found an outpost on {point_words(here)}: uses up the ship"
        return f"found a colony on {site_words(state, SITE_AT[here], seat)}: uses up the ship"
    landmark = landmark_of(state, kind + index - Actions.TO_SITE)
    goal = LANDMARK_POINT[landmark]
    name = site_words(state, index, seat) if kind == Actions.TO_SITE else point_words(goal)
    is_for_founding = (kind == Actions.TO_SITE) == (flying_ship(state).kind == Item.COLONY_SHIP)
    notes = [why] if is_for_founding and (why := why_not_found(state, seat, goal)) else []
    if state.phase == Phase.JUMP:
        return ": ".join([f"aim the jump at {name}", *notes])
    end = route_end(state, landmark)
    short, steps = distance(end, goal), counted(distance(here, end), "step")
    words = f"head for {name}, ending {counted(short, 'step')} short" if short else f"fly to {name}"
    return f"{words}: uses {', but '.join([steps, *notes])}"


def _explain_talks(state: State, seat: int, kind: int, index: int) -> str:
    deals = state.talks.deals
    if kind == Actions.OFFER:
        opening = {Phase.MAIN: "open an offer with", Phase.REPLY: "counter, offering"}
        return f"{opening.get(Phase(state.phase), 'also offer')} 1 {RESOURCE_NAMES[index]}"
    if kind == Actions.REQUEST:
        is_last = total(deals[seat].gets) + 1 == state.options.max_trade_cards
        words = f"ask for 1 {'more ' * bool(deals[seat].gets[index])}{RESOURCE_NAMES[index]}"
        return f"{words}: this sends the deal" if is_last else words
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
            price = _terms(state, Item.SPACEPORT) * (state.phase == Phase.MAIN)
            return f"spaceport on {site_words(state, index, seat)}{price}"
        case Actions.SHIP:
            return f"build a {ITEM_NAMES[index]}{_terms(state, index)}"
        case Actions.UPGRADE:
            return f"add a {UPGRADE_NAMES[index]}{_terms(state, Item.DRIVE + index)}"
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
        case Actions.END:
            then = "shake for speed" if fleet(state.players[seat]) else "your turn ends"
            return f"end trading: {then}"
        case Actions.BUY_FAME:
            return "buy fame: 1 goods for a ring"
        case Actions.ANSWER if index == 0 and AMOUNT[state.encounter.node]:
            return f"yes: pay {counted(AMOUNT[state.encounter.node], 'card')}"
        case Actions.GIFT:
            return f"give {counted(index, 'card')}"
        case Actions.FLY:
            ship = state.players[seat].ships[index]
            return f"fly {ITEM_NAMES[ship.kind]} {index + 1}, now {_where(ship.point)}"
        case Actions.BEFRIEND:
            return f"pick {CARD_NAMES[index]}: {CARD_EFFECTS[index]}"
    return Actions.names()[action]
