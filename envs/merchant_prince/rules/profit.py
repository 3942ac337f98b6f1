"""Handling profit cards (MP-6, MP-8 to MP-10)."""

from ...core import Array, rule
from ..components import VALUES
from ..state import Player, ProfitDeck, State


@rule
def worth(cards: Array[int]) -> int:
    return cards[0] + 2 * cards[1] + 3 * cards[2]


@rule
def cargo(player: Player) -> int:
    """The number of cards in the hold."""
    return player.hold[0] + player.hold[1] + player.hold[2]


@rule
def wealth(player: Player) -> int:
    return worth(player.pile) - player.debt


@rule
def profit_deck(state: State, seat: int) -> ProfitDeck:
    return state.profit_decks[0 if state.options.shared_profit_deck else seat]


@rule
def gain(state: State, seat: int, points: int) -> int:
    """Take the highest cards that fit, and return their worth: the rest is forfeited (MP-9)."""
    deck, pile, due = profit_deck(state, seat).cards, state.players[seat].pile, points
    for value in range(VALUES, 0, -1):
        cards = min(deck[value - 1], due // value)
        deck[value - 1] -= cards
        pile[value - 1] += cards
        due -= cards * value
    return points - due


@rule
def pay(state: State, seat: int, points: int) -> None:
    """Hand in the lowest cards first, then take change (MP-10)."""
    deck, pile, due = profit_deck(state, seat).cards, state.players[seat].pile, points
    for value in range(1, VALUES + 1):
        while due > 0 and pile[value - 1]:
            pile[value - 1] -= 1
            deck[value - 1] += 1
            due -= value
    if due < 0:
        gain(state, seat, -due)


@rule
def unload(player: Player, cards: Array[int]) -> None:
    """Empty the hold onto a pile or a profit deck."""
    for kind in range(VALUES):
        cards[kind] += player.hold[kind]
        player.hold[kind] = 0
