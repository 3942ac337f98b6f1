"""Steps 7 and 8: bills, ruin and the end of the game (MP-32 to MP-35)."""

from ...core import announce, rule
from ..components import HOMEWORLD, Card
from ..events import Events
from ..state import State
from .profit import pay, profit_deck, unload, wealth, worth


@rule
def settle(state: State, seat: int) -> None:
    """MP-32, MP-33."""
    player = state.players[seat]
    repairs = max(0, player.report.bill - player.ship[Card.ENGINEER])
    if repairs:
        announce(Events.REPAIRS, seat, repairs)
    owed = player.debt + repairs
    if not owed:
        return
    paid = min(owed, worth(player.pile))
    pay(state, seat, paid)
    player.debt = owed - paid
    announce(Events.SETTLE, seat, paid, player.debt)
    if player.debt >= state.options.ruin_debt:
        player.ruined_on, player.zone, player.raider = state.turn, HOMEWORLD, False
        unload(player, profit_deck(state, seat).cards)
        announce(Events.RUIN, seat)


@rule
def has_ended(state: State) -> bool:
    """MP-34."""
    left = 0
    for seat in range(state.seats):
        if wealth(state.players[seat]) >= state.options.target:
            return True
        left += not state.players[seat].ruined_on
    return left < 2 or state.turn == state.options.max_turns
