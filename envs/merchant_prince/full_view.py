"""All that a seat can see, beyond the default view."""

from ..core import Array, ViewRecord, field, fill, rule, seat_after
from .components import (
    CATEGORIES,
    COPIES,
    HAND,
    MAX_HITS,
    SEATS,
    SHIP_CARDS,
    VALUES,
    WORLDS,
    ZONES,
)
from .options import MAX_RUIN_DEBT, MAX_TURNS
from .rules.profit import profit_deck
from .state import ALL_OF_A_VALUE, BEST_HOLD, BEST_INCOME, WORST_BILL, Order, Player, Report, State
from .view import View

_ORDERS = len(Order)


class MerchantView(ViewRecord):
    present: int = field("is at the table, ruined or not")
    ruined_on: int = field("the turn of ruin; 0 while in the game", 0, MAX_TURNS)
    ship: Array[int] = field("installed cards before planning", 0, COPIES, CATEGORIES)
    zone: int = field("where the ship is; 0 is home", 0, ZONES)
    dock: int = field("its place in the dock order, from 1; 0 for none", 0, SEATS)
    pile: Array[int] = field("cash, in cards worth 1, 2 and 3", 0, ALL_OF_A_VALUE, VALUES)
    hold: Array[int] = field("cargo, in the same cards", 0, COPIES, VALUES)
    profit_deck: Array[int] = field("its profit deck, in the same cards", 0, ALL_OF_A_VALUE, VALUES)
    debt: int = field("points owed", 0, MAX_RUIN_DEBT - 1 + WORST_BILL)
    hand_size: int = field("cards in its hand before planning", 0, HAND)
    deck_size: int = field("cards in its ship deck before planning", 0, SHIP_CARDS)
    discarded: int = field("cards in its discard pile before planning", 0, SHIP_CARDS)
    voyages: int = field("its TRADE orders so far", 0, MAX_TURNS)
    raids: int = field("its RAID orders so far", 0, MAX_TURNS)


class ReportView(ViewRecord):
    order: Array[int] = field("its Order, one-hot", shape=_ORDERS)
    zone: int = field("where the ship spent the turn", 0, ZONES)
    bought: Array[int] = field("cards installed", 0, COPIES, CATEGORIES)
    income: int = field("points from local trade, charters or a sale", 0, BEST_INCOME)
    enemy: Array[int] = field("whom it fought, one-hot, from the viewer", shape=SEATS)
    hits: int = field("hits scored", 0, MAX_HITS)
    loot: int = field("points of cargo plundered", 0, BEST_HOLD)
    bill: int = field("wear and damage, before engineers", 0, WORST_BILL)


class FullView(View):
    seat: int = field("the viewer's seat", 0, SEATS - 1)
    merchants: Array[MerchantView] = field("the viewer, then leftwards", shape=SEATS)
    last_turn: Array[ReportView] = field("what each did, in the same order", shape=SEATS)
    discards: Array[int] = field("the viewer's discard pile", 0, COPIES, CATEGORIES)
    charters: Array[int] = field("the viewer's charters, by zone", 0, int(max(WORLDS)), ZONES)
    purchases: int = field("cards that the viewer has bought this turn", 0, SHIP_CARDS)
    swapped: int = field("the viewer has swapped a card this turn")


@rule
def observe_full(state: State, seat: int, view: FullView) -> None:
    secrets = state.secrets[seat]
    view.seat, view.purchases, view.swapped = seat, secrets.plan.spent, secrets.plan.swapped
    fill(view.discards, secrets.discards)
    fill(view.charters, secrets.charters)
    for offset in range(state.seats):
        other = seat_after(state, seat, offset)
        report = state.players[other].report
        _observe_merchant(state.players[other], view.merchants[offset])
        fill(view.merchants[offset].profit_deck, profit_deck(state, other).cards)
        _observe_report(report, view.last_turn[offset])
        view.last_turn[offset].enemy[seat_after(state, report.enemy, -seat)] = report.fought
    for place in range(state.docked):
        view.merchants[seat_after(state, state.dock[place], -seat)].dock = place + 1


@rule
def _observe_merchant(player: Player, shown: MerchantView) -> None:
    shown.present, shown.ruined_on, shown.zone = 1, player.ruined_on, player.zone
    shown.debt, shown.voyages, shown.raids = player.debt, player.voyages, player.raids
    shown.hand_size, shown.deck_size = player.hand_size, player.deck_size
    shown.discarded = player.discarded
    fill(shown.ship, player.ship)
    fill(shown.pile, player.pile)
    fill(shown.hold, player.hold)


@rule
def _observe_report(report: Report, shown: ReportView) -> None:
    shown.order[report.order], shown.zone, shown.income = 1, report.zone, report.income
    shown.hits, shown.loot, shown.bill = report.hits, report.loot, report.bill
    fill(shown.bought, report.bought)
