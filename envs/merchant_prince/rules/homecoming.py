"""Step 6: ships come home and sell their cargo (MP-30, MP-31)."""

from ...core import announce, rule
from ..components import HOMEWORLD, Card
from ..events import Events
from ..state import Order, Player, State
from .profit import cargo, gain, unload, worth


@rule
def markup(cards: int, premium: int, brokers: int) -> int:
    """What a sale pays on top of the cards themselves (MP-30)."""
    return cards * premium + min(brokers, cards)


@rule
def come_home(state: State) -> None:
    undercut = 0
    for place in range(state.docked):
        undercut |= _is_undercut(state, state.dock[place]) << place
    for place in range(state.docked):
        seat = state.dock[place]
        player = state.players[seat]
        if _is_selling(player):
            _sell(state, seat, player.zone - (undercut >> place & 1))
        if player.report.order == Order.HOME:
            player.zone, player.raider = HOMEWORLD, False


@rule
def _is_selling(player: Player) -> bool:
    return player.report.order == Order.HOME and cargo(player) > 0


@rule
def _is_undercut(state: State, seat: int) -> bool:
    """MP-31."""
    player = state.players[seat]
    if _is_selling(player):
        for other in range(state.seats):
            rival = state.players[other]
            competes = other != seat and _is_selling(rival) and rival.zone == player.zone
            if competes and rival.ship[Card.BROKER] >= player.ship[Card.BROKER]:
                return True
    return False


@rule
def _sell(state: State, seat: int, premium: int) -> None:
    player = state.players[seat]
    cards, face_value = cargo(player), worth(player.hold)
    unload(player, player.pile)
    income = face_value + gain(state, seat, markup(cards, premium, player.ship[Card.BROKER]))
    player.report.income = income
    if premium < player.zone:
        announce(Events.COMPETITION, seat, player.zone)
    announce(Events.SALE, seat, cards, income)
