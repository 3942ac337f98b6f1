"""Picking friendship cards, and the two that are actions (SF-47, SF-50, SF-51)."""

from ...core import announce, count_bits, has, rule
from ..board import BASES
from ..components import CARDS_PER_RACE, Card, Resource
from ..events import Events
from ..state import Next, Phase, State
from .players import add_fame, ask, fame_left, pay, points, rivals_with_cards, steal

_ONE_RACE = (1 << CARDS_PER_RACE) - 1


@rule
def cards_held(state: State) -> int:
    held = 0
    for seat in range(state.seats):
        held |= state.players[seat].cards
    return held


@rule
def race_cards(base: int) -> int:
    return _ONE_RACE << (base * CARDS_PER_RACE)


@rule
def cards_on_offer(state: State) -> int:
    """The remaining cards of the race at whose base the active player has a card to pick."""
    player = state.players[state.active]
    for base in range(BASES):
        # A race has as many docks as cards, so one set picks out both.
        race = race_cards(base)
        if count_bits(player.docks & race) > count_bits(player.cards & race):
            return race & ~cards_held(state)
    return 0


@rule
def befriend(state: State, card: int) -> int:
    state.players[state.active].cards |= 1 << card
    announce(Events.BEFRIEND, state.active, card)
    return Next.RESUME


@rule
def is_fame_for_sale(state: State, seat: int) -> bool:
    cards = state.players[seat].cards
    if not (has(cards, Card.BUY_FAME) or has(cards, Card.BUY_FAME_TOO)):
        return False
    return fame_left(state) > 0 and not (seat == state.active and state.turn.bought_fame)


@rule
def can_buy_fame(state: State) -> bool:
    goods = state.players[state.active].hand[Resource.GOODS]
    return goods > 0 and is_fame_for_sale(state, state.active)


@rule
def buy_fame(state: State) -> int:
    pay(state, state.players[state.active], Resource.GOODS, 1)
    state.turn.bought_fame = True
    announce(Events.BUY_FAME, state.active)
    add_fame(state, state.active, 1)
    return Next.RESUME


@rule
def aid_givers(state: State) -> int:
    """The seats with more points and a card, that Aid has not yet taken from."""
    if not has(state.players[state.active].cards, Card.AID):
        return 0
    ahead = 0
    for seat in range(state.seats):
        if points(state, seat) > points(state, state.active):
            ahead |= 1 << seat
    return ahead & rivals_with_cards(state) & ~state.turn.aided


@rule
def take_aid(state: State, giver: int) -> int:
    announce(Events.AID, state.active)
    steal(state, giver)
    state.turn.aided |= 1 << giver
    if state.phase == Phase.MAIN and aid_givers(state):
        return ask(state, state.active, Phase.AID)
    return Next.RESUME
