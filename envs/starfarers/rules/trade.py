"""Trade with the bank and between players (SF-23 to SF-27).

A deal is named aloud card by card: first those to give, then those to get.
"""

from ...core import Array, Mask, announce, assign, clear, has, mark, rule, seat_after, total
from ..actions import BANK_GETS, BANK_PAYS, Actions
from ..components import RESOURCES, Card, Resource
from ..events import Events
from ..state import Next, Phase, Player, State
from .players import ask, call_next, change_openly, covers, kinds, pay, receive, rivals_with_cards


@rule
def bank_rate(state: State, seat: int, resource: int) -> int:
    """The cards of a resource that buy one of another (SF-23, SF-48)."""
    merchant = has(state.players[seat].cards, Card.RATE + resource)
    if resource != Resource.GOODS:
        return 2 if merchant else 3
    return 1 if merchant and not (seat == state.active and state.turn.used_goods_rate) else 2


@rule
def allow_trade(state: State, mask: Mask) -> None:
    hand = state.players[state.active].hand
    for paid in range(RESOURCES):
        if hand[paid] >= bank_rate(state, state.active, paid):
            for pair in range(paid * (RESOURCES - 1), (paid + 1) * (RESOURCES - 1)):
                mask[Actions.BANK + pair] = state.bank[BANK_GETS[pair]] > 0
    if state.turn.offers < state.options.max_offers:
        mark(mask, Actions.OFFER, kinds(hand))


@rule
def trade_with_bank(state: State, pair: int) -> None:
    paid = BANK_PAYS[pair]
    rate = bank_rate(state, state.active, paid)
    if rate == 1:
        state.turn.used_goods_rate = True
    pay(state, state.players[state.active], paid, rate)
    announce(Events.BANK, state.active, paid, rate)
    receive(state, state.active, BANK_GETS[pair], 1)


@rule
def _same(cards: Array[int], others: Array[int]) -> bool:
    return covers(cards, others) and covers(others, cards)


@rule
def _echo(state: State) -> int:
    """The requests that would make a counter-offer's draft into the offer itself, as a set."""
    draft, offer = state.talks.deals[state.current], state.talks.deals[state.active]
    if state.phase != Phase.COUNTER or not _same(draft.gives, offer.gets):
        return 0
    lacking = 0
    for resource in range(RESOURCES):
        if draft.gets[resource] > offer.gives[resource]:
            return 0
        lacking |= (draft.gets[resource] < offer.gives[resource]) << resource
    return lacking if total(draft.gets) + 1 == total(offer.gives) else 0


@rule
def allow_drafting(state: State, mask: Mask) -> None:
    """A counter must differ from the offer, so its last card may not make the two the same."""
    draft, offer = state.talks.deals[state.current], state.talks.deals[state.active]
    hand, most = state.players[state.current].hand, state.options.max_trade_cards
    requested = total(draft.gets)
    may_add = not requested and total(draft.gives) < most
    barred = kinds(draft.gives) | (_echo(state) if requested == most - 1 else 0)
    for resource in range(RESOURCES):
        mask[Actions.OFFER + resource] = may_add and hand[resource] > draft.gives[resource]
        mask[Actions.REQUEST + resource] = not has(barred, resource)
    if requested:
        mask[Actions.PROPOSE] = not (
            _same(draft.gives, offer.gets) and _same(draft.gets, offer.gives)
        )


@rule
def _show(player: Player, cards: Array[int]) -> None:
    """To name cards is to show that one holds them."""
    for resource in range(RESOURCES):
        player.known[resource] = max(player.known[resource], cards[resource])


@rule
def offer_card(state: State, resource: int) -> int:
    if state.phase == Phase.MAIN:
        state.turn.offers += 1
    draft = state.talks.deals[state.current]
    draft.gives[resource] += 1
    _show(state.players[state.current], draft.gives)
    state.phase = Phase.OFFER if state.current == state.active else Phase.COUNTER
    return Next.ASK


@rule
def request_card(state: State, resource: int) -> int:
    draft = state.talks.deals[state.current]
    draft.gets[resource] += 1
    return propose(state) if total(draft.gets) == state.options.max_trade_cards else Next.ASK


@rule
def propose(state: State) -> int:
    deal = state.talks.deals[state.current]
    if state.current == state.active:
        announce(Events.OFFER, state.current, deal.gives, deal.gets)
        state.waiting = rivals_with_cards(state)
    else:
        announce(Events.COUNTER, state.current, deal.gives, deal.gets)
    return _hear_next(state)


@rule
def allow_replies(state: State, mask: Mask) -> None:
    player = state.players[state.current]
    mask[Actions.DECLINE] = 1
    mask[Actions.ACCEPT] = covers(player.hand, state.talks.deals[state.active].gets)
    mark(mask, Actions.OFFER, kinds(player.hand))


@rule
def reply(state: State, accepts: bool) -> int:
    if accepts:
        answer, offer = state.talks.deals[state.current], state.talks.deals[state.active]
        assign(answer.gives, offer.gets)
        assign(answer.gets, offer.gives)
        _show(state.players[state.current], answer.gives)
        announce(Events.ACCEPT, state.current, answer.gives, answer.gets)
    else:
        announce(Events.DECLINE, state.current)
    return _hear_next(state)


@rule
def _hear_next(state: State) -> int:
    if state.waiting:
        return ask(state, call_next(state), Phase.REPLY)
    for seat in range(state.seats):
        if seat != state.active and total(state.talks.deals[seat].gives):
            return ask(state, state.active, Phase.CLOSE)
    return break_off(state)


@rule
def allow_closing(state: State, mask: Mask) -> None:
    mask[Actions.DECLINE] = 1
    for rival in range(state.seats - 1):
        deal = state.talks.deals[seat_after(state, state.active, rival + 1)]
        if total(deal.gives):
            mask[Actions.CONFIRM + rival] = covers(state.players[state.active].hand, deal.gets)


@rule
def break_off(state: State) -> int:
    for resource in range(RESOURCES):
        state.turn.refused[resource] += state.talks.deals[state.active].gets[resource] > 0
    announce(Events.NO_DEAL, state.active)
    clear(state.talks)
    return Next.RESUME


@rule
def confirm(state: State, partner: int) -> int:
    deal = state.talks.deals[partner]
    for resource in range(RESOURCES):
        gain = deal.gives[resource] - deal.gets[resource]
        change_openly(state.players[state.active], resource, gain)
        change_openly(state.players[partner], resource, -gain)
    announce(Events.DEAL, state.active, partner, deal.gets, deal.gives)
    clear(state.talks)
    return Next.RESUME
