"""Legal actions in words that fit the position."""

from ..actions import BLOCK, Actions
from ..components import CARD_NAMES, HOMEWORLD, Card
from ..rules.departure import wear
from ..rules.homecoming import markup
from ..rules.profit import cargo, worth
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
        costs = f"fee {zone}, wear {wear(Order.TRADE, zone)}"
        return f"trade in zone {zone}: {costs}, charters pay {charter_income(secrets, zone)}"
    if kind == Actions.RAID:
        return f"raid zone {zone}: wear {wear(Order.RAID, zone)}"
    if kind == Actions.HOME:
        extra = markup(cargo(player), player.zone, secrets.plan.ship[Card.BROKER])
        return "go home" + f" and sell for up to {worth(player.hold) + extra}" * bool(cargo(player))
    return _explain_stay(state, seat) if kind == Actions.STAY else "wait for the others"


def _explain_stay(state: State, seat: int) -> str:
    player = state.players[seat]
    away = player.zone != HOMEWORLD
    earns = not (away and state.options.local_trade_home_only)
    loads = away and cargo(player) < state.secrets[seat].plan.ship[Card.CARGO_SPACE]
    gains = " and ".join(["earn 1"] * earns + ["load cargo"] * loads)
    return f"stay {place_words(player.zone)}" + f": {gains}" * bool(gains)
