"""The piles and the deck, which are sets: no card has a place in an order (GT-12, GT-26)."""

from ...core import Stream, has, pick_member, rule
from ..cards import LEVEL_CARDS, LEVELS
from ..components import PILE_LEVELS, PILES
from ..state import State

ALL_PILES = 2**PILES - 1


@rule
def cards_in(state: State, piles: int) -> int:
    """The cards dealt to a set of piles."""
    cards = 0
    for pile in range(PILES):
        if has(piles, pile):
            cards |= state.piles[pile]
    return cards


@rule
def deck(state: State) -> int:
    """The cards of this round that are still to come."""
    return cards_in(state, ALL_PILES) & ~state.revealed


@rule
def foreseen(state: State, seat: int) -> int:
    """The cards that a seat knows are still to come (GT-15)."""
    return cards_in(state, state.players[seat].peeked) & ~state.revealed


@rule
def pile_share(state: State, level: int) -> int:
    """How many cards of a level, counted from 0, go in each pile (GT-5)."""
    return PILE_LEVELS[state.round_number - 1, level]


@rule
def deal(state: State, piles: int, cards: int, stream: Stream) -> None:
    """Fill a set of piles anew, at random, from a set of cards."""
    for pile in range(PILES):
        if has(piles, pile):
            state.piles[pile] = 0
            for level in range(LEVELS):
                for _ in range(pile_share(state, level)):
                    card = 1 << pick_member(stream, cards & LEVEL_CARDS[level])
                    state.piles[pile] |= card
                    cards &= ~card


@rule
def reveal(state: State) -> int:
    """Turn over a random card. The first is of the round's own level (GT-26)."""
    cards = deck(state)
    if not state.revealed:
        cards &= LEVEL_CARDS[state.round_number - 1]
    card = pick_member(state.luck.deck, cards)
    state.revealed |= 1 << card
    return card
