"""Hidden information: the piles that a seat has not inspected."""

from ..core import Stream, count_bits, pick_member, rule
from .cards import LEVEL_CARDS, LEVELS
from .rules.deck import ALL_PILES, cards_in, deal, pile_share
from .state import Phase, State


@rule
def unseen_cards(state: State, seat: int, level: int) -> tuple[int, int]:
    """The cards of a level that may lie unseen in the deck, and how many of them do."""
    peeked = state.players[seat].peeked
    known = (cards_in(state, peeked) | state.revealed) & LEVEL_CARDS[level]
    dealt = count_bits(ALL_PILES) * pile_share(state, level)
    return LEVEL_CARDS[level] & ~known & ~state.used, dealt - count_bits(known)


@rule
def resample(state: State, seat: int, stream: Stream) -> None:
    """Deal the other piles again, with every revealed card that must have come from them."""
    if state.phase == Phase.OVER:
        return
    peeked = state.players[seat].peeked
    cards = state.revealed & ~cards_in(state, peeked)
    for level in range(LEVELS):
        candidates, count = unseen_cards(state, seat, level)
        for _ in range(count):
            cards |= 1 << pick_member(stream, candidates & ~cards)
    deal(state, ALL_PILES & ~peeked, cards, stream)
