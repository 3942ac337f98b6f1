"""Step 4: local trade, charters and loading (MP-22 to MP-24)."""

from ...core import announce, rule, total
from ..components import HOMEWORLD, Card
from ..events import Events
from ..state import Order, Secrets, State
from .preparation import draw_card
from .profit import cargo, gain, profit_deck


@rule
def charter_income(secrets: Secrets, zone: int) -> int:
    """MP-23."""
    return (zone + 1) * secrets.charters[zone - 1]


@rule
def trade(state: State, seat: int) -> None:
    player = state.players[seat]
    report = player.report
    if report.order == Order.STAY:
        if player.zone == HOMEWORLD or not state.options.local_trade_home_only:
            report.income = gain(state, seat, 1)
            announce(Events.LOCAL_TRADE, seat, report.income)
    elif report.order == Order.TRADE:
        report.income = gain(state, seat, charter_income(state.secrets[seat], player.zone))
        announce(Events.CHARTER_TRADE, seat, report.income)
    else:
        return
    if player.zone != HOMEWORLD:
        _load(state, seat)


@rule
def _load(state: State, seat: int) -> None:
    """MP-24."""
    player, deck = state.players[seat], profit_deck(state, seat).cards
    room = player.ship[Card.CARGO_SPACE] - cargo(player)
    cards = min(1 + player.ship[Card.DECKHAND], room, total(deck))
    for _ in range(cards):
        draw_card(deck, player.hold, state.luck.cargo[seat])
    if cards:
        announce(Events.LOAD, seat, cards, player.hold)
