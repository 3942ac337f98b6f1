"""The end of a flight (GT-60 to GT-64)."""

from ...core import announce, clear, rule
from ..boards import LOSS_CAP
from ..components import ARRIVAL, NONE, PRETTIEST
from ..events import Events
from ..state import State
from .deck import ALL_PILES, cards_in, deck
from .goods import worth
from .track import flyers_ahead


@rule
def last_round(state: State) -> int:
    return state.options.first_round + state.options.rounds - 1


@rule
def is_prettiest(state: State, seat: int) -> bool:
    """Whether no flyer has fewer exposed connectors (GT-60)."""
    for other in range(state.seats):
        rival = state.players[other]
        if rival.flying and rival.ship.exposed < state.players[seat].ship.exposed:
            return False
    return True


@rule
def takings(state: State, seat: int) -> tuple[int, int, int, int]:
    """A seat's arrival reward, bonus, sales and losses, if the flight ended now."""
    player, row = state.players[seat], state.round_number - 1
    sales, losses = worth(player.ship.goods), min(player.lost, LOSS_CAP[state.board])
    if not player.flying:
        return 0, 0, (sales + 1) // 2, losses
    bonus = PRETTIEST[row] if is_prettiest(state, seat) else 0
    return ARRIVAL[row, flyers_ahead(state, seat)], bonus, sales, losses


@rule
def pay_out(state: State) -> None:
    """Pay everyone, and show the cards that never came (GT-12)."""
    if deck(state):
        announce(Events.UNPLAYED_CARDS, NONE, deck(state))
    for seat in range(state.seats):
        player = state.players[seat]
        arrival, bonus, sales, losses = takings(state, seat)
        player.credits = max(player.credits + arrival + bonus + sales - losses, 0)
        announce(Events.PAYOUT, seat, arrival, bonus, sales, losses, player.credits)
    state.used |= cards_in(state, ALL_PILES)
    state.revealed = 0
    state.piles[:] = 0
    clear(state.encounter)
