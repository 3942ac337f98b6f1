"""Step 2: swap, buy and give an order, unseen by the others (MP-14 to MP-19).

Nothing here is public, or writes outside the planner's own secrets and stream.
"""

from ...core import Mask, announce, assign, rule, total
from ..actions import Actions
from ..components import CATEGORIES, HOMEWORLD, ZONES, Card
from ..events import Events
from ..state import Order, Phase, State
from .preparation import draw_card
from .profit import cargo, worth


@rule
def phase_of(state: State, seat: int) -> int:
    plan = state.secrets[seat].plan
    if state.ended:
        return Phase.OVER
    if plan.order != Order.NONE or state.players[seat].ruined_on:
        return Phase.WAITING
    return Phase.DISCARDING if plan.discarding else Phase.PLANNING


@rule
def budget(state: State, seat: int) -> int:
    """The cash that purchases have left (MP-17)."""
    return worth(state.players[seat].pile) - state.secrets[seat].plan.spent


@rule
def can_draw(state: State, seat: int) -> bool:
    secrets = state.secrets[seat]
    return total(secrets.deck) > 0 or (
        state.options.recycle_discards and total(secrets.discards) > 0
    )


@rule
def may_swap(state: State, seat: int) -> bool:
    plan = state.secrets[seat].plan
    return state.turn > 1 and not (plan.swapped or plan.spent) and can_draw(state, seat)


@rule
def offer_cards(state: State, seat: int, first_action: int, mask: Mask) -> None:
    hand = state.secrets[seat].hand
    for card in range(CATEGORIES):
        mask[first_action + card] = hand[card] > 0


@rule
def offer_orders(state: State, seat: int, mask: Mask) -> None:
    """MP-18, MP-19."""
    player, ship = state.players[seat], state.secrets[seat].plan.ship
    mask[Actions.STAY] = not player.raider
    mask[Actions.HOME] = player.zone != HOMEWORLD
    reach, cash = 0 if cargo(player) else ship[Card.JUMP], budget(state, seat)
    for zone in range(1, ZONES + 1):
        mask[Actions.TRADE + zone - 1] = zone <= min(reach, cash)
        mask[Actions.RAID + zone - 1] = zone <= reach


@rule
def _draw(state: State, seat: int) -> None:
    """Draw a ship card if there is one, from the discards if need be and allowed (MP-15)."""
    secrets = state.secrets[seat]
    if not total(secrets.deck):
        if not can_draw(state, seat):
            return
        assign(secrets.deck, secrets.discards)
        secrets.discards[:] = 0
    card = draw_card(secrets.deck, secrets.hand, state.luck.ship_cards[seat])
    announce(Events.DRAW, seat, card)


@rule
def swap(state: State, seat: int) -> None:
    """MP-14."""
    plan = state.secrets[seat].plan
    plan.swapped = plan.discarding = True
    _draw(state, seat)


@rule
def discard(state: State, seat: int, card: int) -> None:
    secrets = state.secrets[seat]
    secrets.hand[card] -= 1
    secrets.discards[card] += 1
    secrets.plan.discarding = False


@rule
def buy(state: State, seat: int, card: int) -> None:
    """The card works at once, and its replacement may be bought too (MP-16)."""
    secrets = state.secrets[seat]
    secrets.hand[card] -= 1
    secrets.plan.ship[card] += 1
    secrets.plan.spent += 1
    _draw(state, seat)


@rule
def seal(state: State, seat: int, action: int) -> None:
    plan = state.secrets[seat].plan
    if action >= Actions.RAID:
        plan.order, plan.zone = Order.RAID, action - Actions.RAID + 1
    elif action >= Actions.TRADE:
        plan.order, plan.zone = Order.TRADE, action - Actions.TRADE + 1
    else:
        plan.order = Order.STAY if action == Actions.STAY else Order.HOME
