"""Writing a seat's view."""

import numpy as np

from ..core import rule, scratch, seat_after
from .components import (
    CATEGORIES,
    VALUES,
    ZONES,
    Card,
)
from .options import MAX_TARGET
from .rules.battles import hits
from .rules.homecoming import markup
from .rules.planning import budget, may_swap, phase_of
from .rules.profit import cargo, profit_deck, wealth, worth
from .rules.trade import charter_income
from .state import Phase, Player, State
from .view import FEW, MANY, ONES, SeatView, View


@rule
def observe(state: State, seat: int, view: View) -> None:
    options = state.options
    view.turn, view.turns_left = state.turn, min(options.max_turns - state.turn, MANY)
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
    view.bound_for, view.spent = plan.zone, min(plan.spent, MANY)
    view.budget = min(budget(state, seat), FEW)
    view.to_go = _to_go(state, wealth(player) - plan.spent)
    view.sale = worth(player.hold) + markup(cargo(player), player.zone, plan.ship[Card.BROKER])
    deck = profit_deck(state, seat).cards
    for kind in range(VALUES):
        view.profit_deck[kind] = min(deck[kind], ONES)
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
    shown.cash, shown.debt = min(worth(player.pile), MAX_TARGET), min(player.debt, MANY)
    shown.leeway = min(state.options.ruin_debt + wealth(player), MANY)
    shown.cargo, shown.hold = cargo(player), worth(player.hold)
    shown.voyages, shown.raids = min(player.voyages, MANY), min(player.raids, MANY)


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
