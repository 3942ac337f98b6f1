"""What a seat sees: its own secrets, and every player as they stood before planning."""

import numpy as np

from ..core import Array, ViewRecord, field, rule, scratch, seat_after
from .battles import hits
from .components import (
    CATEGORIES,
    COPIES,
    HAND,
    MOST_HITS,
    PROFIT_CARDS,
    SEATS,
    SHIP_CARDS,
    VALUES,
    ZONES,
    Card,
)
from .homecoming import markup
from .options import MAX_RUIN_DEBT, MAX_TARGET, MAX_TURNS
from .planning import budget, may_swap, phase_of
from .profit import cargo, profit_deck, wealth, worth
from .state import Order, Phase, Player, State
from .trade import charter_income

_PHASES, _ORDERS = len(Phase), len(Order)
_ONES = int(PROFIT_CARDS[0])
_BEST_HOLD = COPIES * VALUES
_BEST_SALE = _BEST_HOLD + markup(COPIES, ZONES, COPIES)
_RETURN_FIRE = MOST_HITS // 2
# Figures are clamped at these bounds, past which more makes little difference.
_FEW, _MANY = 8, 20


class CardView(ViewRecord):
    hand: int = field("copies in the viewer's hand", 0, COPIES)
    deck: int = field("copies in the viewer's ship deck", 0, COPIES)
    rivals: int = field("the most that a rival in play has installed", 0, COPIES)


class ZoneView(ViewRecord):
    income: int = field("what the viewer's charters pay on TRADE here", 0, 9)
    prey: int = field("the worth of the richest rival hold here", 0, _BEST_HOLD)
    sellers: int = field("rivals here with cargo and at least the viewer's brokers, up to 2", 0, 2)
    threat: int = field("the most hits from a rival able to raid here now", 0, MOST_HITS)


class SeatView(ViewRecord):
    playing: int = field("is at the table and not ruined")
    ship: Array[int] = field("installed cards before planning", 0, COPIES, CATEGORIES)
    zone: Array[int] = field("home, then zones 1 to 3, one-hot", shape=ZONES + 1)
    raider: int = field("is there as a raider")
    cash: int = field("the pile's worth, up to 90", 0, MAX_TARGET)
    debt: int = field("points owed, up to 20", 0, _MANY)
    leeway: int = field("the repairs that would ruin it, up to 20", 0, _MANY)
    cargo: int = field("cards in the hold", 0, COPIES)
    hold: int = field("their worth", 0, _BEST_HOLD)
    dock: int = field("its place in the dock order, from 0", 0, SEATS - 1)
    deck_size: int = field("cards in its ship deck", 0, SHIP_CARDS - HAND)
    voyages: int = field("its TRADE orders so far, up to 20", 0, _MANY)
    raids: int = field("its RAID orders so far, up to 20", 0, _MANY)
    raid_hits: int = field("the viewer's hits in attacking it", 0, MOST_HITS)
    raid_damage: int = field("its hits in reply", 0, _RETURN_FIRE)
    threat: int = field("its hits in attacking the viewer", 0, MOST_HITS)
    reply: int = field("the viewer's hits in reply", 0, _RETURN_FIRE)


class View(ViewRecord):
    phase: Array[int] = field("the viewer's own Phase, one-hot", shape=_PHASES)
    turn: int = field("counted from 1", 1, MAX_TURNS)
    turns_left: int = field("turns that may follow this one, up to 20", 0, _MANY)
    may_swap: int = field("the plan may still begin with a swap")
    order: Array[int] = field("the viewer's sealed Order, one-hot", shape=_ORDERS)
    bound_for: int = field("the zone of a sealed TRADE or RAID", 0, ZONES)
    spent: int = field("cards bought this turn, up to 20", 0, _MANY)
    budget: int = field("cash less those purchases, up to 8", 0, _FEW)
    to_go: int = field("the target less the viewer's wealth after them", 0, MAX_TARGET)
    rival_to_go: int = field("the target less the richest rival's wealth", 0, MAX_TARGET)
    sale: int = field("what the hold would sell for without competition", 0, _BEST_SALE)
    profit_deck: Array[int] = field("its cards worth 1, 2 and 3, up to 27", 0, _ONES, VALUES)
    ship: Array[int] = field("the viewer's ship with this turn's purchases", 0, COPIES, CATEGORIES)
    cards: Array[CardView] = field("by category", shape=CATEGORIES)
    zones: Array[ZoneView] = field("zones 1 to 3", shape=ZONES)
    seats: Array[SeatView] = field("the viewer, then leftwards; zeros if out", shape=SEATS)
    players: int = field("the option", 2, SEATS)
    shared_profit_deck: int = field("the option")
    recycle_discards: int = field("the option")
    local_trade_home_only: int = field("the option")
    target: int = field("the option", 1, MAX_TARGET)
    max_turns: int = field("the option", 1, MAX_TURNS)
    ruin_debt: int = field("the option", 1, MAX_RUIN_DEBT)


@rule
def observe(state: State, seat: int, view: View) -> None:
    options = state.options
    view.turn, view.turns_left = state.turn, min(options.max_turns - state.turn, _MANY)
    _observe_own(state, seat, view)
    _observe_seats(state, seat, view)
    view.players, view.target = state.seats, options.target
    view.max_turns, view.ruin_debt = options.max_turns, options.ruin_debt
    view.shared_profit_deck = options.shared_profit_deck
    view.recycle_discards = options.recycle_discards
    view.local_trade_home_only = options.local_trade_home_only


@rule
def _to_go(state: State, points: int) -> int:
    return max(0, min(state.options.target - points, MAX_TARGET))


@rule
def _observe_own(state: State, seat: int, view: View) -> None:
    player, secrets = state.players[seat], state.secrets[seat]
    plan, phase = secrets.plan, phase_of(state, seat)
    view.phase[phase] = view.order[plan.order] = 1
    view.may_swap = phase == Phase.PLANNING and may_swap(state, seat)
    view.bound_for, view.spent = plan.zone, min(plan.spent, _MANY)
    view.budget = min(budget(state, seat), _FEW)
    view.to_go = _to_go(state, wealth(player) - plan.spent)
    view.sale = worth(player.hold) + markup(cargo(player), player.zone, plan.ship[Card.BROKER])
    deck = profit_deck(state, seat).cards
    for kind in range(VALUES):
        view.profit_deck[kind] = min(deck[kind], _ONES)
    for card in range(CATEGORIES):
        view.ship[card] = plan.ship[card]
        view.cards[card].hand, view.cards[card].deck = secrets.hand[card], secrets.deck[card]
    for zone in range(ZONES):
        view.zones[zone].income = charter_income(secrets, zone + 1)


@rule
def _observe_seats(state: State, seat: int, view: View) -> None:
    view.rival_to_go = MAX_TARGET
    most = scratch(CATEGORIES, np.int8)  # far faster than keeping the maxima in the view
    for offset in range(state.seats):
        player = state.players[seat_after(state, seat, offset)]
        if not player.ruined_on:
            _observe_player(state, player, view.seats[offset])
            if offset:
                _observe_rival(state, seat, player, view.seats[offset], view)
                for card in range(CATEGORIES):
                    most[card] = max(most[card], player.ship[card])
    for card in range(CATEGORIES):
        view.cards[card].rivals = most[card]
    for place in range(state.docked):
        shown = view.seats[seat_after(state, state.dock[place], -seat)]
        shown.dock = place * shown.playing


@rule
def _observe_player(state: State, player: Player, shown: SeatView) -> None:
    shown.playing = shown.zone[player.zone] = 1
    for card in range(CATEGORIES):
        shown.ship[card] = player.ship[card]
    shown.raider, shown.deck_size = player.raider, player.deck_size
    shown.cash, shown.debt = min(worth(player.pile), MAX_TARGET), min(player.debt, _MANY)
    shown.leeway = min(state.options.ruin_debt + wealth(player), _MANY)
    shown.cargo, shown.hold = cargo(player), worth(player.hold)
    shown.voyages, shown.raids = min(player.voyages, _MANY), min(player.raids, _MANY)


@rule
def _observe_rival(state: State, seat: int, rival: Player, shown: SeatView, view: View) -> None:
    """How a rival's known ship compares with the viewer's planned one."""
    ship = state.secrets[seat].plan.ship
    shown.raid_hits, shown.raid_damage = hits(ship, rival.ship, True), hits(rival.ship, ship, False)
    shown.threat, shown.reply = hits(rival.ship, ship, True), hits(ship, rival.ship, False)
    view.rival_to_go = min(view.rival_to_go, _to_go(state, wealth(rival)))
    if shown.cargo:
        zone = view.zones[rival.zone - 1]
        zone.prey = max(zone.prey, shown.hold)
        zone.sellers = min(zone.sellers + (rival.ship[Card.BROKER] >= ship[Card.BROKER]), 2)
    else:
        for reached in range(min(rival.ship[Card.JUMP], ZONES)):
            view.zones[reached].threat = max(view.zones[reached].threat, shown.threat)
