"""Legal actions in words that fit the position."""

from ...core import counted, total
from ..actions import BLOCK, Actions
from ..components import CARD_NAMES, HOMEWORLD, Card
from ..rules.departure import wear
from ..rules.homecoming import markup
from ..rules.profit import cargo, profit_deck, worth
from ..rules.trade import charter_income
from ..state import Order, State
from .words import EFFECTS, place_words


def explain(state: State, seat: int, action: int) -> str:
    kind, player, secrets = BLOCK[action], state.players[seat], state.secrets[seat]
    index = action - kind
    zone = index + 1
    if kind == Actions.BUY:
        return f"buy {CARD_NAMES[index]} for 1: {EFFECTS[index]}"
    if kind == Actions.DISCARD:
        return f"discard {CARD_NAMES[index]}"
    if kind == Actions.SWAP:
        return "swap: draw a card, then discard one"
    if kind == Actions.TRADE:
        costs = [f"fee {zone}", *_repairs_words(state, seat, Order.TRADE, zone)]
        gains = [f"charters pay {charter_income(secrets, zone)}", *_loading_words(state, seat)]
        return f"trade in zone {zone}: {', '.join(costs + gains)}"
    if kind == Actions.RAID:
        costs = _repairs_words(state, seat, Order.RAID, zone)
        return f"raid zone {zone}: {', '.join([*costs, 'attack the richest hold there'])}"
    if kind == Actions.HOME:
        extra = markup(cargo(player), player.zone, secrets.plan.ship[Card.BROKER])
        return "go home" + f" and sell for up to {worth(player.hold) + extra}" * bool(cargo(player))
    return _explain_stay(state, seat) if kind == Actions.STAY else "wait for the others"


def repairs(state: State, seat: int, order: Order, zone: int) -> int:
    """What an order's wear will cost, with the engineers of this plan (MP-21, MP-32)."""
    return max(wear(order, zone) - state.secrets[seat].plan.ship[Card.ENGINEER], 0)


def _repairs_words(state: State, seat: int, order: Order, zone: int) -> list[str]:
    return [f"repairs {cost}"] if (cost := repairs(state, seat, order, zone)) else []


def _loading_words(state: State, seat: int) -> list[str]:
    """The cargo that a seat would load, in words (MP-24)."""
    ship = state.secrets[seat].plan.ship
    room = ship[Card.CARGO_SPACE] - cargo(state.players[seat])
    cards = min(1 + ship[Card.DECKHAND], room, total(profit_deck(state, seat).cards))
    return [f"load {counted(cards, 'cargo card')}"] * bool(cards)


def _explain_stay(state: State, seat: int) -> str:
    player = state.players[seat]
    away = player.zone != HOMEWORLD
    earns = not (away and state.options.local_trade_home_only)
    gains = " and ".join(["earn 1"] * earns + _loading_words(state, seat) * away)
    return f"stay {place_words(player.zone)}: {gains or 'earn nothing'}"
