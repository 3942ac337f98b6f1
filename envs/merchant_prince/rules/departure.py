"""Step 3: plans are revealed and paid for, and ships jump (MP-20, MP-21)."""

from ...core import announce, assign, rule
from ..components import CATEGORIES
from ..events import Events
from ..state import Order, State
from .preparation import show_sizes
from .profit import pay


@rule
def wear(order: int, zone: int) -> int:
    """MP-21."""
    return zone if order == Order.RAID else zone - 1 if order == Order.TRADE else 0


@rule
def depart(state: State, seat: int) -> None:
    player, plan = state.players[seat], state.secrets[seat].plan
    report = player.report
    if plan.swapped:
        announce(Events.SWAP, seat)
    if plan.spent:
        for card in range(CATEGORIES):
            report.bought[card] = plan.ship[card] - player.ship[card]
        assign(player.ship, plan.ship)
        announce(Events.BUY, seat, report.bought)
    show_sizes(player, state.secrets[seat])
    if plan.order >= Order.TRADE:
        player.zone, player.raider = plan.zone, plan.order == Order.RAID
        player.voyages += plan.order == Order.TRADE
        player.raids += plan.order == Order.RAID
    report.order, report.zone, report.bill = plan.order, player.zone, wear(plan.order, plan.zone)
    announce(Events.ORDER, seat, report.order, report.zone)
    due = plan.spent + (plan.zone if plan.order == Order.TRADE else 0)
    if due:
        pay(state, seat, due)
        announce(Events.PAY, seat, due, due - plan.spent)
